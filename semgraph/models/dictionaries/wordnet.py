"""Princeton's WordNet, as NLTK distributes it.

NLTK's own reader takes seconds to start, and needs a second download. This one reads a line of
the database when it is asked for.
"""

import io
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from tempfile import NamedTemporaryFile
from urllib.request import urlopen

from semgraph.errors import ModelError
from semgraph.models.dictionaries.entries import Entry, find_word
from semgraph.paths import home

ADDRESS = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip"
PATIENCE = 15  # seconds of silence
FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
PARTS = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}


@dataclass(frozen=True)
class Synset:
    """`field` is a broad class, such as foods. `links` has each pointer's symbol and target."""

    words: tuple[str, ...]
    definition: str
    examples: tuple[str, ...]
    field: int
    links: tuple[tuple[str, str], ...]


class WordNet:
    """A `Dictionary`. A synset's key is its part of speech and offset, such as `n00169305`."""

    def __init__(self, read: Callable[[str], bytes]) -> None:
        """`read` returns one of the database's files."""
        self.read = read
        self._data = {part: read(f"data.{file}") for part, file in FILES.items()}
        self._index = {
            part: dict(
                line.split(" ", 1)
                for line in read(f"index.{file}").decode().splitlines()
                if not line.startswith(" ")
            )
            for part, file in FILES.items()
        }

    def keys(self, word: str) -> list[str]:
        """Return the synsets of a word, in every part of speech."""
        keys = []
        for part, index in self._index.items():
            if cells := index.get(word.lower().replace(" ", "_"), "").split():
                keys += [part + offset for offset in cells[-int(cells[1]) :]]
        return keys

    def every_key(self) -> Iterator[str]:
        for part, data in self._data.items():
            yield from (part + at.decode() for at in re.findall(rb"(?m)^\d{8}", data))

    def synset(self, key: str) -> Synset:
        data, at = self._data[key[0]], int(key[1:])
        head, gloss = data[at : data.index(b"\n", at)].decode().split(" | ", 1)
        cells = head.split()
        end = 4 + 2 * int(cells[3], 16)
        links = (cells[end + 1 + 4 * n :] for n in range(int(cells[end])))
        return Synset(
            tuple(re.sub(r"\(\w+\)", "", word).replace("_", " ") for word in cells[4:end:2]),
            gloss.split('"')[0].strip(" ;:"),
            tuple(re.findall(r'"([^"]+)"', gloss)),
            int(cells[1]),
            tuple((link[0], link[2].replace("s", "a") + link[1]) for link in links),
        )

    def _commonest(self, word: str, part: str) -> str | None:
        return next((key for key in self.keys(word) if key[0] == part), None)

    def entries(self, word: str) -> list[Entry]:
        entries = []
        for key in self.keys(word):
            synset = self.synset(key)
            example = next((text for text in synset.examples if find_word(word, text)), "")
            others = tuple(
                other
                for other in synset.words
                if other.lower() != word.lower() and self._commonest(other, key[0]) == key
            )
            entries.append(Entry(word, synset.definition, example, others, PARTS[key[0]]))
        return entries


def load_wordnet() -> WordNet:
    """Return WordNet from `NLTK_DATA`, `~/nltk_data` or semgraph's home, to which it is fetched.

    `SEMGRAPH_WORDNET_URL` names a mirror, and if it is empty nothing is fetched.
    Raises `ModelError` if WordNet cannot be had.
    """
    own = home() / "nltk_data"
    named = filter(None, os.environ.get("NLTK_DATA", "").split(os.pathsep))
    for root in (*map(Path, named), Path("~/nltk_data"), own):
        for name in ("wordnet", "wordnet.zip"):
            if (path := root.expanduser() / "corpora" / name).exists():
                try:
                    return _opened(path if path.is_dir() else path.read_bytes())
                except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
                    raise ModelError(f"WordNet in {path} is damaged. Delete it.") from error
    return _fetched(own / "corpora" / "wordnet.zip")


def _opened(source: Path | bytes) -> WordNet:
    if isinstance(source, Path):
        return WordNet(lambda name: (source / name).read_bytes())
    archive = zipfile.ZipFile(io.BytesIO(source))
    return WordNet(lambda name: archive.read(f"wordnet/{name}"))


def _fetched(path: Path) -> WordNet:
    try:
        with urlopen(os.environ.get("SEMGRAPH_WORDNET_URL", ADDRESS), timeout=PATIENCE) as answer:
            data = answer.read()
        wordnet = _opened(data)
        path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(data)
        Path(file.name).replace(path)
    except (OSError, HTTPException, KeyError, ValueError, zipfile.BadZipFile) as error:
        raise ModelError(
            "WordNet could not be downloaded. Set NLTK_DATA to a folder that holds "
            "corpora/wordnet.zip, or try again with a connection."
        ) from error
    return wordnet
