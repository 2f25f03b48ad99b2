"""Sample words' uses, and sort them into senses."""

from collections.abc import Sequence

import polars as pl

from semgraph.analysis.defining import look_up
from semgraph.analysis.reading import Reader
from semgraph.analysis.recording import record, with_senses
from semgraph.analysis.selection import Selection, uses_of
from semgraph.corpus.index.sampling import sample_uses
from semgraph.models.hardware import one_thread
from semgraph.progress import Progress
from semgraph.store.entries import Part
from semgraph.store.texts import Texts


def sample(
    texts: Texts, words: Sequence[Selection], period: int, sample_size: int | None
) -> pl.DataFrame:
    """Return each word's sample of uses in one period, in the order of the text."""
    uses = uses_of(texts, words, period, sample_size).with_columns(
        sample_size=pl.lit(sample_size, pl.Int64)
    )
    return sample_uses(uses, texts.priority).sort("sentence", "start", "key")


def in_sentences(texts: Texts, uses: pl.DataFrame) -> pl.DataFrame:
    return uses.hstack(texts.sentences(uses["sentence"]))


def sort_words(
    reader: Reader, words: Sequence[Selection], seen: pl.DataFrame, progress: Progress
) -> Part:
    """Return the entries of words whose uses have a `vector`, and their sentences' columns."""
    by_key = seen.partition_by("key", as_dict=True)
    texts, settings = reader.texts, reader.settings.senses
    citations = {word.key: word.citation for word in words}
    listed = look_up(reader.dictionary, citations, reader.models.vectors)
    uses, changes = [], []
    with one_thread():
        for word in words:
            if (word.key,) in by_key:
                found, change = with_senses(
                    texts, word, by_key[word.key,], settings, listed.get(word.key)
                )
                uses.append(found)
                changes.append(change)
            progress.advance(1)
    if not uses:
        return Part.join([])
    table = pl.concat(uses)
    return record(table, table, changes)
