"""From what was typed to the uses that it covers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from semgraph.corpus.cleaning.report import respelt
from semgraph.corpus.grammar.variants import standard
from semgraph.corpus.index.lexicon import CASED
from semgraph.corpus.index.query import QUOTES, Query
from semgraph.corpus.index.sampling import sample_uses
from semgraph.errors import WordError
from semgraph.store.lookup.forms import Form
from semgraph.store.lookup.misspelling import near_spellings
from semgraph.store.lookup.remarks import spelling_change, spelt_alike
from semgraph.store.lookup.searching import search
from semgraph.store.texts import Texts

USE_COLUMNS = ("key", "word", "citation", "pos", "period", "sentence", "start", "end", "repeat")
HELD = 1_000_000  # uses that gather before those beyond a sample_size are let go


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
    if texts.cleaning is not None and not texts.lexicon.spelt(query.text):
        query = replace(query, text=respelt(texts.cleaning, query.text))
    capital = typed.strip(QUOTES)[:1].isupper()
    if chosen := _listed(texts, query, capital) or _searched(texts, query):
        return chosen
    if not query.exact and (word := _by_lemma(texts, query.text, capital, True)) is not None:
        return _of_word(texts, query, word)
    near = near_spellings(texts, query.text)
    hint = f" Near spellings: {', '.join(near)}." if near else ""
    raise WordError(f"{query.text!r} is not in this corpus.{hint}", near)


def _listed(texts: Texts, query: Query, capital: bool) -> Selection | None:
    """Return the word of that name, or else the form so spelt, whichever words it belongs to."""
    spelt = texts.lexicon.spelt(query.text)
    spelt = [form for form in spelt if _is_noun(texts, form.word) == capital] or spelt
    is_noun = bool(spelt) and _is_noun(texts, spelt[0].word)
    if query.pos and not query.exact and (word := _named(texts, query.name, capital)) is not None:
        return _of_word(texts, replace(query, pos=None), word)
    word = None if query.exact else _word_for(texts, query.text, spelt, capital)
    if word is not None and not (capital and is_noun and not _is_noun(texts, word)):
        # The word building is no verb, but the form is.
        fits = query.pos is None or _with_pos(texts.lexicon.of_word(word), query.pos)
        if fits or not _with_pos(spelt, query.pos):
            return _of_word(texts, query, word)
    if not spelt:
        return None
    if query.excluded:
        raise WordError(f"{query.text!r} is one form, so there are no forms to exclude.")
    text = _capitalised(query.text, texts) if is_noun else query.text
    return _of_forms(texts, replace(query, text=text, exact=True), spelt)


def _is_noun(texts: Texts, word: int) -> bool:
    """In German a capital tells a noun from a verb, and so the case typed decides between them."""
    return texts.names[word][0].isupper()


def _capitalised(text: str, texts: Texts) -> str:
    return text.capitalize() if texts.language in CASED else text


def _named(texts: Texts, text: str, capital: bool) -> int | None:
    noun = _capitalised(text, texts)
    names = (noun, text) if capital else (text, noun)
    return next((texts.ids[name] for name in names if name in texts.ids), None)


def _word_for(texts: Texts, text: str, spelt: list[Form], capital: bool) -> int | None:
    """Return the word that `text` names, if only in another spelling or by an unused lemma."""
    if (word := _named(texts, text, capital)) is not None:
        return word
    if not spelt:
        return None if " " in text else _by_lemma(texts, text, capital, False)
    usual = max(spelt, key=lambda form: form.uses)
    name = texts.names[usual.word].lower()
    same = {name, *(form.standard for form in texts.lexicon.spelt(name))}
    return usual.word if usual.standard in same else None


def _by_lemma(texts: Texts, text: str, capital: bool, any_spelling: bool) -> int | None:
    lemma, typed = pl.col("lemma").str.to_lowercase(), pl.lit(text)
    if any_spelling:
        lemma, typed = standard(lemma, texts.language), standard(typed, texts.language)
    words = texts.words.select(lemma == typed).to_series().arg_true().to_list()
    return max(words, key=lambda word: _is_noun(texts, word) == capital, default=None)


def _with_pos(forms: list[Form], pos: str | None) -> list[Form]:
    return [form for form in forms if pos is None or pos in (form.pos, form.tag)]


def _of_word(texts: Texts, query: Query, word: int) -> Selection:
    return _of_forms(texts, replace(query, text=texts.names[word]), texts.lexicon.of_word(word))


def _of_forms(texts: Texts, query: Query, forms: list[Form]) -> Selection:
    """Return the selection of `forms`, with those that `query` adds and less those it rules out."""
    own = {form.text for form in forms}
    if not set(query.excluded) < own:
        raise WordError(
            f"The forms of {query.text!r} are {', '.join(sorted(own))}. "
            "Exclude only forms from that list, and keep at least one."
        )
    every = {form for form in forms if form.text not in query.excluded}
    for text in query.added:
        if not (more := texts.lexicon.spelt(text)):
            raise WordError(f"{text!r} cannot be added: no word of this corpus has that form.")
        every.update(more)
    if not (covered := _with_pos(sorted(every), query.pos)):
        found = ", ".join(sorted({form.pos for form in every if form.pos}))
        raise WordError(
            f"No use of {query.text!r} has the part of speech {query.pos} (found: {found})."
            if found
            else f"This study does not know the part of speech of {query.text!r}. "
            f"Leave out /{query.pos}."
        )
    if len(covered) == len(every):
        query = replace(query, pos=None)
    word = max(_with_pos(forms, query.pos) or forms, key=lambda form: form.uses).word
    # The one form of bound/noun may be bounds, and then opens as it was typed.
    if covered == texts.lexicon.of_word(word) and texts.names[word] in (query.text, query.name):
        return whole_word(texts, word)
    return Selection(str(query), query.name, word, tuple(form.id for form in covered))


def _searched(texts: Texts, query: Query) -> Selection | None:
    """Search the sentences. In a phrase, the name of a word stands for all of its forms."""
    parts = [{part} for part in query.text.split()]
    for part in parts if len(parts) > 1 and not query.exact else ():
        if (word := _named(texts, min(part), False)) is not None:
            part.update(form.text for form in texts.lexicon.of_word(word))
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
        for word in ([s.word] if s.forms is None else owners[list(s.forms)].unique().sort())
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
    return texts.forms[
        list(chosen.forms or (form.id for form in texts.lexicon.of_word(chosen.word)))
    ]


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
