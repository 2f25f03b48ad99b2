"""From what was typed to the uses that it covers."""

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from semgraph.corpus.cleaning.report import respelt
from semgraph.corpus.index.lexicon import is_content
from semgraph.corpus.index.query import Query
from semgraph.corpus.index.sampling import sample_uses
from semgraph.errors import WordError
from semgraph.store.texts import Texts

USE_COLUMNS = ("key", "word", "citation", "period", "sentence", "start", "end", "repeat")
HELD = 1_000_000  # uses that gather before those beyond a sample_size are let go


@dataclass(frozen=True)
class Selection:
    """A word, some of its forms, or a phrase.

    `key` selects it again when typed, and `name` is what it is called on screen. `word` is its id
    in the lexicon, which a phrase may lack. `forms` are the ids of the forms covered, or None for
    all. `found` holds the uses of a phrase that the index does not list.
    """

    key: str
    name: str
    word: int | None
    forms: tuple[int, ...] | None = None
    found: pl.DataFrame | None = field(default=None, compare=False)


def whole_word(texts: Texts, word: int) -> Selection:
    return Selection(texts.names[word], texts.names[word], word)


def select(texts: Texts, typed: str) -> Selection:
    """Return what `typed` covers. An inflected form, such as `aids`, covers only itself.

    Raises `WordError`, with near spellings, if the corpus does not have it.
    """
    query = Query.parse(typed)
    if texts.cleaning is not None and not (texts.forms["form"] == query.text).any():
        query = replace(query, text=respelt(texts.cleaning, query.text))
    word, spelt = _look_up(texts, query.text, typed.strip('="“”„ ')[0].isupper())
    if spelt is not None and (word is None or query.exact):
        if query.excluded:
            raise WordError(f"{query.text!r} is one form, so there are no forms to exclude.")
        form, word = spelt
        if (texts.forms["word"] == word).sum() == 1:
            return whole_word(texts, word)
        name = query.text.capitalize() if texts.names[word][0].isupper() else query.text
        return Selection(f"={name}", name, word, (form,))
    if word is None or query.exact:
        return _phrase(texts, query)
    if not query.excluded:
        return whole_word(texts, word)
    forms, name = texts.forms.filter(pl.col("word") == word), texts.names[word]
    kept = forms.filter(~pl.col("form").is_in(query.excluded))
    if set(query.excluded) - set(forms["form"]) or kept.is_empty():
        raise WordError(
            f"The forms of {name!r} are {', '.join(forms['form'])}. "
            "Exclude only forms from that list, and keep at least one."
        )
    return Selection(str(Query(name, False, query.excluded)), name, word, tuple(kept["id"]))


def _look_up(texts: Texts, text: str, capital: bool) -> tuple[int | None, tuple[int, int] | None]:
    """Return the word named `text`, and the ids of the form spelt so and of that form's word.

    Where a capital tells a noun from a verb, as in German, the case typed decides between them.
    """
    noun = pl.col("lemma").str.contains(r"^\p{Lu}")
    name = pl.col("word").str.to_lowercase()
    words, lower = texts.words.select("word", "lemma").with_row_index("id"), texts.lower_case
    named = words.filter((lower["word"] == text) | (lower["lemma"] == text))
    named = named.sort(noun == capital, name == text)
    spelt = texts.forms.filter(pl.col("form") == text)
    spelt = spelt.with_columns(words["lemma"].gather(spelt["word"]))
    spelt = spelt.sort(noun == capital, pl.col("uses").arr.sum(), "id")
    if capital and spelt.select(noun.any()).item():
        named = named.filter(noun)
    return (
        named["id"][-1] if len(named) else None,
        (spelt["id"][-1], spelt["word"][-1]) if len(spelt) else None,
    )


def _phrase(texts: Texts, query: Query) -> Selection:
    """Search the sentences that have all of the phrase's content words."""
    parts = query.text.split()
    content = [part for part in parts if is_content(part, texts.language)]
    if not content:
        raise WordError(f"{query.text!r} is not indexed: stop words and numerals are left out.")
    if len(parts) == 1:
        raise _unknown(texts, query.text)
    words = {part: select(texts, "=" * query.exact + part) for part in content}
    spellings = {part: forms_of(texts, word)["form"] for part, word in words.items()}
    choices = ("|".join(map(re.escape, spellings.get(part, [part]))) for part in parts)
    pattern = " ".join(f"(?:{choice})" for choice in choices).replace("'", "['’]")
    search = re.compile(rf"(?<![\w-]){pattern}(?![\w-])", re.IGNORECASE)
    rarest, *others = sorted(words.values(), key=lambda word: counts_of(texts, word).sum())
    near = uses_of(texts, [rarest]).unique("sentence").sort("sentence")
    for other in others:
        near = near.join(uses_of(texts, [other]), "sentence", "semi", maintain_order="left")
    rows = [
        (row, *match.span())
        for row, text in enumerate(texts.sentences(near["sentence"])["text"])
        for match in search.finditer(text)
        if " ".join(match.group().lower().split()) not in query.excluded
    ]
    if not rows:
        raise WordError(f"The phrase {query.text!r} is not in this corpus.")
    places, starts, ends = zip(*rows, strict=True)
    found = near[list(places)].with_columns(
        pl.Series("start", starts, pl.UInt16),
        pl.Series("end", ends, pl.UInt16),
        key=pl.lit(str(query)),
        citation=pl.lit(query.text),
    )
    return Selection(str(query), query.text, None, found=found)


def _unknown(texts: Texts, text: str) -> WordError:
    alike = pl.col("word").str.len_chars().cast(pl.Int64).is_between(len(text) - 2, len(text) + 2)
    known = texts.words.filter(alike).top_k(20_000, by=pl.col("uses").arr.sum())["word"]
    near = tuple(difflib.get_close_matches(text, known.to_list(), 5, 0.7))
    hint = f" Near spellings: {', '.join(near)}." if near else ""
    return WordError(f"{text!r} is not in this corpus.{hint}", near)


def uses_of(
    texts: Texts,
    selections: Sequence[Selection],
    period: int | None = None,
    sample_size: int | None = None,
) -> pl.DataFrame:
    """Return the uses of several selections, with each one's `key` and `citation` form.

    With a `sample_size`, uses that `sample_uses` would not keep may be left out, to save memory.
    """
    held, size = list[pl.DataFrame](), 0
    for part in _use_parts(texts, selections, period):
        held.append(part)
        size += len(part)
        if sample_size is not None and size > HELD:
            kept = sample_uses(
                pl.concat(held).with_columns(sample_size=sample_size), texts.priority
            )
            held, size = [kept.with_columns(repeat=False)], 0
    return pl.concat(held, rechunk=True)


def _use_parts(
    texts: Texts, selections: Sequence[Selection], period: int | None
) -> Iterator[pl.DataFrame]:
    covered = [(s.key, s.word, s.name, s.forms) for s in selections if s.found is None]
    schema = {"key": str, "word": pl.UInt32, "citation": str, "forms": pl.List(pl.UInt32)}
    wanted = pl.DataFrame(covered, schema, orient="row")  # type: ignore[arg-type]
    forms = pl.col("forms")
    for part in texts.use_parts(wanted["word"].to_list(), period):
        listed = part.join(wanted, on="word", maintain_order="left")
        yield listed.filter(forms.is_null() | forms.list.contains(pl.col("form"))).select(
            USE_COLUMNS
        )
    for found in (chosen.found for chosen in selections if chosen.found is not None):
        yield (found if period is None else found.filter(period=period)).select(USE_COLUMNS)


def forms_of(texts: Texts, chosen: Selection) -> pl.DataFrame:
    """Return each `form` covered and its `uses` by period, commonest first."""
    if chosen.forms is not None:
        forms = texts.forms[list(chosen.forms)]
    elif chosen.found is None:
        forms = texts.forms.filter(pl.col("word") == chosen.word)
    else:
        counts = np.bincount(chosen.found["period"], minlength=len(texts.periods))
        forms = pl.DataFrame({"form": [chosen.name], "uses": counts[None].astype(np.uint32)})
    return forms.select("form", "uses").sort(pl.col("uses").arr.sum(), "form", descending=True)


def counts_of(texts: Texts, chosen: Selection) -> np.ndarray:
    """Return the number of uses in each period."""
    if chosen.forms is None and chosen.word is not None:
        return texts.words["uses"][chosen.word].to_numpy().astype(np.int64)
    return forms_of(texts, chosen)["uses"].to_numpy().sum(0, dtype=np.int64)


def frequency_of(texts: Texts, chosen: Selection) -> pl.DataFrame:
    """Return `word`, `period`, `uses` and `per_million`."""
    uses = pl.Series(counts_of(texts, chosen))
    return texts.periods.select(
        word=pl.lit(chosen.key),
        period="period",
        uses=uses,
        per_million=1e6 * uses / pl.col("words"),
    )
