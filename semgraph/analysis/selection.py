"""From what was typed to the uses that it covers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from semgraph.corpus.cleaning.report import respelt
from semgraph.corpus.grammar.variants import standard
from semgraph.corpus.index.query import QUOTES, Query
from semgraph.corpus.index.sampling import sample_uses
from semgraph.errors import WordError
from semgraph.store.lookup.misspelling import near_spellings
from semgraph.store.lookup.remarks import spelling_change, spelt_alike
from semgraph.store.lookup.searching import search
from semgraph.store.texts import Texts

USE_COLUMNS = ("key", "word", "citation", "pos", "period", "sentence", "start", "end", "repeat")
HELD = 1_000_000  # uses that gather before those beyond a sample_size are let go
NOUN = r"^\p{Lu}"  # the name of a German noun


@dataclass(frozen=True)
class Selection:
    """A word, some forms, or a phrase.

    `key` selects it again when typed, and `name` is what it is called on screen. `word` is its id
    in the lexicon, which a phrase may lack. `forms` are the ids of the forms covered, or None for
    all of the word's. `found` holds the uses of what the index does not list.
    """

    key: str
    name: str
    word: int | None
    forms: tuple[int, ...] | None = None
    found: pl.DataFrame | None = field(default=None, compare=False)

    @property
    def citation(self) -> str:
        """The name without its part of speech."""
        return self.name if self.word is None else self.name.rsplit("/", 1)[0]


def whole_word(texts: Texts, word: int) -> Selection:
    return Selection(texts.names[word], texts.names[word], word)


def select(texts: Texts, typed: str) -> Selection:
    """Return what `typed` covers. An inflected form, such as `aids`, covers only itself.

    Raises `WordError`, with near spellings, if the texts do not have it.
    """
    query = Query.parse(typed, texts.language)
    head, _, tag = query.text.rpartition("/")
    if head and not query.pos and tag in texts.tags:
        query = replace(query, text=head, pos=tag)
    if texts.cleaning is not None and not (texts.forms["form"] == query.text).any():
        query = replace(query, text=respelt(texts.cleaning, query.text))
    capital = typed.strip(QUOTES)[:1].isupper()
    if chosen := _listed(texts, query, capital) or _searched(texts, query):
        return chosen
    if not query.exact and (word := _spelt_otherwise(texts, query.text, capital)) is not None:
        return _of_forms(texts, replace(query, text=texts.names[word]), _forms_of_word(texts, word))
    near = near_spellings(texts, query.text)
    hint = f" Near spellings: {', '.join(near)}." if near else ""
    raise WordError(f"{query.text!r} is not in this corpus.{hint}", near)


def _listed(texts: Texts, query: Query, capital: bool) -> Selection | None:
    """Return the word of that name, or else the form so spelt, whichever words it belongs to."""
    spelt = _in_case(texts, texts.forms.filter(pl.col("form") == query.text), capital)
    is_noun = bool(len(spelt)) and texts.names[spelt["word"][0]][0].isupper()
    if query.pos and not query.exact and (word := _named(texts, query.name, capital)) is not None:
        whole = replace(query, text=texts.names[word], pos=None)
        return _of_forms(texts, whole, _forms_of_word(texts, word))
    word = None if query.exact else _word_for(texts, query.text, spelt, capital)
    if word is not None and not (capital and is_noun and texts.names[word][0].islower()):
        forms = _forms_of_word(texts, word)
        # The word meeting is no verb, but the form is.
        if len(_with_pos(forms, query.pos)) or _with_pos(spelt, query.pos).is_empty():
            return _of_forms(texts, replace(query, text=texts.names[word]), forms)
    if spelt.is_empty():
        return None
    if query.excluded:
        raise WordError(f"{query.text!r} is one form, so there are no forms to exclude.")
    text = query.text.capitalize() if is_noun else query.text
    return _of_forms(texts, replace(query, text=text, exact=True), spelt)


def _word_for(texts: Texts, text: str, spelt: pl.DataFrame, capital: bool) -> int | None:
    """Return the word that `text` names, if only in another spelling or by an unused lemma."""
    if (word := _named(texts, text, capital)) is not None:
        return word
    if spelt.is_empty():
        return _named(texts, text, capital, "lemma") if " " not in text else None
    usual = spelt.sort(pl.col("uses").arr.sum(), "id").row(-1, named=True)
    name = _standard(texts, texts.names[usual["word"]].lower())
    return int(usual["word"]) if name == (usual["standard"] or text) else None


def _named(texts: Texts, text: str, capital: bool, column: str = "word") -> int | None:
    ids = pl.DataFrame({"word": (texts.lower_case[column] == text).arg_true()})
    return next(iter(_in_case(texts, ids, capital)["word"]), None)


def _spelt_otherwise(texts: Texts, text: str, capital: bool) -> int | None:
    same = texts.lower_case.select(
        standard(pl.col("lemma"), texts.language) == _standard(texts, text)
    )
    ids = pl.DataFrame({"word": same.to_series().arg_true()})
    return next(iter(_in_case(texts, ids, capital)["word"]), None)


def _standard(texts: Texts, text: str) -> str:
    return str(pl.select(standard(pl.lit(text), texts.language)).item())


def _in_case(texts: Texts, rows: pl.DataFrame, capital: bool) -> pl.DataFrame:
    """Where a capital tells a noun from a verb, as in German, the case typed decides."""
    fitting = rows.filter(texts.words["word"].gather(rows["word"]).str.contains(NOUN) == capital)
    return fitting if len(fitting) else rows


def _forms_of_word(texts: Texts, word: int) -> pl.DataFrame:
    return texts.forms.filter(pl.col("word") == word)


def _with_pos(forms: pl.DataFrame, pos: str | None) -> pl.DataFrame:
    if pos is None:
        return forms
    return forms.filter((pl.col("pos") == pos) | (pl.col("tag").str.to_lowercase() == pos))


def _of_forms(texts: Texts, query: Query, forms: pl.DataFrame) -> Selection:
    """Return the selection of `forms`, with those that `query` adds and less those it rules out."""
    form, own = pl.col("form"), forms["form"].unique().sort()
    kept = forms.filter(~form.is_in(query.excluded))
    if set(query.excluded) - set(own) or kept.is_empty():
        raise WordError(
            f"The forms of {query.text!r} are {', '.join(own)}. "
            "Exclude only forms from that list, and keep at least one."
        )
    more = texts.forms.filter(form.is_in(query.added))
    if lacking := sorted(set(query.added) - set(more["form"])):
        raise WordError(f"{lacking[0]!r} cannot be added: no word of this corpus has that form.")
    every = pl.concat([kept, more]).unique("id").sort("id")
    if (covered := _with_pos(every, query.pos)).is_empty():
        found = ", ".join(every["pos"].drop_nulls().unique().sort())
        raise WordError(
            f"No use of {query.text!r} has the part of speech {query.pos} (found: {found})."
            if found
            else f"This study does not know the part of speech of {query.text!r}. "
            f"Leave out /{query.pos}."
        )
    if len(covered) == len(every):
        query = replace(query, pos=None)
    word = (covered if query.exact else forms).sort(pl.col("uses").arr.sum(), "id")["word"][-1]
    if covered["id"].equals(_forms_of_word(texts, word)["id"]):
        return whole_word(texts, word)
    return Selection(str(query), query.name, word, tuple(covered["id"]))


def _searched(texts: Texts, query: Query) -> Selection | None:
    """Search the sentences. In a phrase, the name of a word stands for all of its forms."""
    parts = [{part} for part in query.text.split()]
    for part in parts if len(parts) > 1 and not query.exact else ():
        if (word := _named(texts, min(part), False)) is not None:
            part.update(_forms_of_word(texts, word)["form"])
    found = search(texts, parts, not query.exact, query.excluded)
    if found.is_empty():
        return None
    if query.pos or query.added:
        raise WordError(
            f"{query.text!r} is in the texts but not among the study's words, so it has no part "
            "of speech and takes no further forms. Type it on its own."
        )
    found = found.with_columns(
        key=pl.lit(str(query)), citation=pl.lit(query.text),
        word=pl.lit(None, pl.UInt32), pos=pl.lit(None, texts.forms["pos"].dtype),
    )  # fmt: skip
    return Selection(str(query), query.text, None, found=found)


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
    owners = texts.forms["word"]
    covered = [
        (s.key, word, s.word, s.citation, s.forms)
        for s in selections
        if s.found is None
        for word in ([s.word] if s.forms is None else owners.gather(s.forms).unique().sort())
    ]
    ids = {"word": pl.UInt32, "own": pl.UInt32}
    schema = {"key": str, **ids, "citation": str, "forms": pl.List(pl.UInt32)}
    wanted = pl.DataFrame(covered, schema, orient="row")  # type: ignore[arg-type]
    forms = pl.col("forms")
    for part in texts.use_parts(wanted["word"].to_list(), period):
        listed = part.join(wanted, on="word", maintain_order="left")
        listed = listed.filter(forms.is_null() | forms.list.contains(pl.col("form")))
        pos = texts.forms["pos"].gather(listed["form"])
        yield listed.with_columns(pos, word="own").select(USE_COLUMNS)
    for found in (chosen.found for chosen in selections if chosen.found is not None):
        yield (found if period is None else found.filter(period=period)).select(USE_COLUMNS)


def form_rows(texts: Texts, chosen: Selection) -> pl.DataFrame:
    """Return the rows of `Texts.forms` that are covered. What was searched for has none."""
    if chosen.word is None:
        return texts.forms.clear()
    if chosen.forms is None:
        return _forms_of_word(texts, chosen.word)
    return texts.forms[list(chosen.forms)]


def remarks_on(texts: Texts, chosen: Selection) -> tuple[str, ...]:
    """Return what a reader should know about the forms that are covered."""
    remarks = [spelling_change(form_rows(texts, chosen), texts.periods["period"].to_list())]
    if chosen.word is not None and chosen.forms is None:
        remarks.append(spelt_alike(texts, chosen.word))
    return tuple(filter(None, remarks))


def forms_of(texts: Texts, chosen: Selection) -> pl.DataFrame:
    """Return each `form` covered and its `uses` by period, commonest first."""
    forms = form_rows(texts, chosen)
    if chosen.found is not None:
        counts = np.bincount(chosen.found["period"], minlength=len(texts.periods))
        forms = pl.DataFrame({"form": [chosen.name], "uses": counts[None].astype(np.uint32)})
    # A form has a row for each part of speech.
    names, rows = np.unique(forms["form"].to_numpy(), return_inverse=True)
    uses = np.zeros((len(names), len(texts.periods)), np.uint32)
    np.add.at(uses, rows, forms["uses"].to_numpy())
    summed = pl.DataFrame({"form": names.tolist(), "uses": uses})
    return summed.sort(pl.col("uses").arr.sum(), "form", descending=True)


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
