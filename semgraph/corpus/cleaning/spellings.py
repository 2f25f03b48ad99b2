"""The user's own lists: of spellings with what to read them as, and of stop words."""

import re
from pathlib import Path

import polars as pl

from semgraph.corpus.index.lexicon import fold
from semgraph.corpus.index.sentences import WORD
from semgraph.errors import CorpusError

SEPARATOR = re.compile(r"\s*(?:->|=>|[→=,;\t])\s*|\s+")
HEADERS = {("from", "to"), ("old", "new"), ("spelling", "replacement")}


def read_spellings(path: str | Path) -> tuple[tuple[str, str], ...]:
    """Return the pairs of a list, with chains followed to their end. "" removes a word."""
    path = Path(path).expanduser()
    pairs: dict[str, str] = {}
    lines = [
        (number, line.strip(" "))
        for number, line in enumerate(_text(path).splitlines(), 1)
        if line.strip() and not line.lstrip().startswith("#")
    ]
    for number, line in lines:
        cells = [fold(cell.strip('"')) for cell in SEPARATOR.split(line)]
        if number == lines[0][0] and tuple(cells) in HEADERS:
            continue
        if len(cells) < 2 or any(cells[2:]) or not cells[0] or not _are_words(cells):
            raise CorpusError(
                f"{path.name}, line {number}: {line[:60]!r} is not a pair of words. Give a "
                "spelling and its replacement on each line, such as Muth,Mut."
            )
        if pairs.setdefault(cells[0], cells[1]) != cells[1]:
            raise CorpusError(
                f"{path.name}, line {number}: {cells[0]!r} has two replacements. Keep one."
            )
    if not pairs:
        raise CorpusError(f"{path.name} lists no spellings. Give a pair a line, such as Muth,Mut.")
    return tuple((spelling, _follow(pairs, spelling, path)) for spelling in sorted(pairs))


def read_stop_words(path: str | Path) -> tuple[str, ...]:
    """Return the words of a list, which spaces, commas or lines divide. `#` starts a comment."""
    text = re.sub("#.*", "", _text(Path(path).expanduser()))
    return tuple(sorted(set(text.replace(",", " ").split())))


def _text(path: Path) -> str:
    try:
        data = path.read_bytes()
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except OSError as error:
        raise CorpusError(f"The list {path} cannot be read: {error.strerror}.") from None
    except UnicodeError:
        raise CorpusError(f"{path.name} is not UTF-8 text. Save it as CSV UTF-8.") from None


def _are_words(cells: list[str]) -> bool:
    # Letters alone are the usual case, and a list may have many thousands of lines.
    odd = [cell for cell in cells if cell and not cell.isalpha()]
    return not odd or bool(pl.Series(odd).str.contains(f"^{WORD}$").all())


def _follow(pairs: dict[str, str], spelling: str, path: Path) -> str:
    seen = [spelling]
    while (following := pairs.get(seen[-1], seen[-1])) != seen[-1]:
        if following in seen:
            raise CorpusError(
                f"{path.name} goes in a circle: {' -> '.join([*seen, following])}. "
                "Remove one of those lines."
            )
        seen.append(following)
    return seen[-1]
