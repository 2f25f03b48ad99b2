"""The corpus as a study keeps it: sentences, words, forms and the index of uses."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
import pyarrow.parquet as pq

from semgraph.corpus.chunks import Chunks, in_rows, parts_of
from semgraph.corpus.index.lexicon import CASED
from semgraph.corpus.index.sampling import identities, priority
from semgraph.corpus.index.stopwords import stopwords
from semgraph.store.lookup.forms import Forms
from semgraph.store.lookup.respelling import usual_spellings
from semgraph.store.manifest import intact, read_table
from semgraph.store.sentences import PLACES, read_blocks, write_blocks
from semgraph.store.vectors import write_array

if TYPE_CHECKING:
    from semgraph.corpus.index.building import Index

CASE_TRIAL = 200  # sentences that show whether a corpus is in Title Case
IN_MEMORY = 200_000  # sentences; a corpus up to this size is read once and kept
IDENTITIES = "identities.npy"
OWN = "column:"  # before the name of each of a corpus's own columns
GROUPS_AT_ONCE = 8  # row groups of uses
# Small row groups, so that a look-up decodes little more than it needs.
ROWS = {"sentences": 2048, "uses": 32768, "documents": 65536, "tagged": 64}


def write_texts(folder: Path, index: "Index", documents: pl.DataFrame | Chunks) -> None:
    """Write the index, and the documents' own further columns."""
    for name in ("periods", "words", "forms", "cleaning"):
        if (table := getattr(index, name)) is not None:
            table.rechunk().write_parquet(folder / f"{name}.parquet", compression_level=7)
    own = (part.select("source", pl.col(f"^{OWN}.*$")) for part in parts_of(documents))
    write_parts(folder, "documents", own)
    write_parts(folder, "sentences", index.sentence_parts())
    found = [identities(part["text"]) for part in index.sentence_parts()]
    write_array(folder / IDENTITIES, np.concatenate(found))
    write_parts(folder, "uses", index.use_parts())
    if index.periods["sentences"].sum() > IN_MEMORY:
        write_blocks(folder, index.sentence_parts())


def write_parts(folder: Path, name: str, parts: Iterable[pl.DataFrame]) -> None:
    tables = (part.to_arrow() for part in in_rows(parts, ROWS[name]))
    first = next(tables)
    rising = {c: "DELTA_BINARY_PACKED" for c in ("word", "sentence", "document", "unit")}
    encodings = rising | dict.fromkeys(("form", "start", "length"), "BYTE_STREAM_SPLIT")
    with pq.ParquetWriter(
        folder / f"{name}.parquet", first.schema, compression="zstd", compression_level=3,
        use_dictionary=[c for c in first.column_names if c not in (*encodings, "text")],
        column_encoding=encodings, write_statistics=["word", "sentence"],
    ) as writer:  # fmt: skip
        for table in chain([first], tables):
            writer.write_table(table, ROWS[name])


class Texts:
    """Reads a corpus stage. A word's or a form's id is its row in `words` or `forms`."""

    def __init__(self, folder: Path, language: str, seed: int) -> None:
        self.folder, self.language, self.seed = folder, language, seed

    def _table(self, name: str, where: pl.Expr | None = None) -> pl.DataFrame:
        return read_table(self.folder / f"{name}.parquet", where)

    @cached_property
    def periods(self) -> pl.DataFrame:
        return self._table("periods")

    @cached_property
    def words(self) -> pl.DataFrame:
        """Formats 1 and 2 left stop words out."""
        table = self._table("words").rechunk()
        return table if "stop" in table.columns else table.with_columns(stop=False)

    @cached_property
    def forms(self) -> pl.DataFrame:
        """A row for each form of a word in each `pos` and `tag`, which formats 1 and 2 lack."""
        table = self._table("forms").rechunk().with_row_index("id")
        lacking = [name for name in ("pos", "tag", "standard") if name not in table.columns]
        return table.with_columns(pl.lit(None, pl.String).alias(name) for name in lacking)

    @cached_property
    def _usual_words(self) -> pl.DataFrame:
        """Each `form`, the `word` that it most often belongs to, and whether that is `stop`."""
        uses = self.forms.group_by("form", "word").agg(pl.col("uses").arr.sum().sum())
        usual = uses.sort("uses", "word").unique("form", keep="last").select("form", "word")
        return usual.with_columns(self.words["stop"].gather(usual["word"]))

    @cached_property
    def content_forms(self) -> pl.DataFrame:
        """Each `form` that is no stop word, and the `word` that it most often belongs to."""
        return self._usual_words.filter(~pl.col("stop")).drop("stop")

    @cached_property
    def stop_forms(self) -> frozenset[str]:
        if not self.words["stop"].any():
            return stopwords(self.language)
        return frozenset(self._usual_words.filter("stop")["form"])

    @cached_property
    def usual_spellings(self) -> dict[str, str]:
        return usual_spellings(self.forms, self.language)

    @cached_property
    def tags(self) -> frozenset[str]:
        """The parts of speech that tagged files gave, in their own tag set and in lower case."""
        return frozenset(self.forms["tag"].drop_nulls().unique().str.to_lowercase())

    @cached_property
    def names(self) -> list[str]:
        return self.words["word"].to_list()

    @cached_property
    def ids(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    @cached_property
    def lexicon(self) -> Forms:
        return Forms(self.forms)

    @cached_property
    def distinct(self) -> np.ndarray:
        """For each word and period, its uses in sentences that are not repeats.

        A stop word has none, which keeps it out of all that is chosen by frequency.
        """
        return np.asarray(
            self.words["distinct"].to_numpy() * ~self.words["stop"].to_numpy()[:, None]
        )

    @cached_property
    def rarity(self) -> np.ndarray:
        """For each word, the logarithm of how many words of the corpus come to one use of it."""
        return np.asarray(np.log(1 + self.distinct.sum() / self.distinct.sum(1).clip(1)))

    @cached_property
    def bounds(self) -> np.ndarray:
        """Period t has the sentences from `bounds[t]` up to `bounds[t + 1]`."""
        return np.concatenate([[0], self.periods["sentences"].cum_sum().to_numpy()])

    @cached_property
    def _all_sentences(self) -> pl.DataFrame:
        return self._table("sentences").rechunk()

    @cached_property
    def _identities(self) -> np.ndarray | None:
        if not (path := self.folder / IDENTITIES).exists():
            return None  # formats 1 and 2 drew their samples by the sentences' numbers
        with intact(path):
            return np.asarray(np.load(path, allow_pickle=False))

    def priority(self, sentences: np.ndarray) -> np.ndarray:
        """Return the sentences' places in the seeded order from which all samples are taken."""
        known = self._identities
        return priority(sentences if known is None else known[sentences], self.seed)

    def period_of(self, sentences: pl.Series) -> pl.Series:
        periods = np.searchsorted(self.bounds, sentences.to_numpy(), "right") - 1
        return pl.Series("period", periods, pl.UInt16)

    def sentences(self, ids: pl.Series) -> pl.DataFrame:
        """Return a row of the sentences' table for each id."""
        if self.bounds[-1] <= IN_MEMORY:
            return self._all_sentences[ids].drop("sentence")
        if (self.folder / PLACES).exists():
            return read_blocks(self.folder, ids)
        found = self._table("sentences", pl.col("sentence").is_in(ids.unique().implode()))
        return found[found["sentence"].search_sorted(ids)].drop("sentence")

    def sentences_matching(self, pattern: str) -> pl.DataFrame:
        """Return the rows of the sentences' table whose text has a match."""
        matches = pl.col("text").str.contains(pattern)
        if self.bounds[-1] <= IN_MEMORY:
            return self._all_sentences.filter(matches)
        return self._table("sentences", matches)

    @cached_property
    def _in_title_case(self) -> bool:
        spread = np.linspace(0, self.bounds[-1] - 1, CASE_TRIAL).astype(np.uint32)
        texts = self.sentences(pl.Series(spread))["text"]
        upper, lower = (
            texts.str.count_matches(rf" \p{{{case}}}\p{{L}}{{3}}") for case in ("Lu", "Ll")
        )
        return self.language not in CASED and bool((upper > 4 * lower).sum() > CASE_TRIAL / 4)

    def for_models(self, ids: pl.Series) -> pl.Series:
        """Return sentences as the models read them: as written, unless the corpus is in capitals.

        A model knows few words in Title Case, and offers only the commonest of them. So a corpus
        of headlines is read in lower case, all of it, to keep its periods alike.
        """
        texts = self.sentences(ids)["text"]
        if not self._in_title_case:
            return texts
        # The one letter whose lower case is longer would move the uses after it.
        return texts.str.replace_all("İ", "i").str.to_lowercase()

    @cached_property
    def _use_groups(self) -> tuple[pq.FileMetaData, np.ndarray]:
        """The footer of the table of uses, and the row at which each of its row groups ends."""
        with intact(path := self.folder / "uses.parquet"):
            about = pq.read_metadata(path)
        return about, np.cumsum([about.row_group(n).num_rows for n in range(about.num_row_groups)])

    @cached_property
    def _counts(self) -> tuple[np.ndarray, np.ndarray]:
        """Each word's uses by period, and the row of its first use."""
        counts = self.words["uses"].to_numpy()
        totals = counts.sum(1, dtype=np.int64)
        return counts, totals.cumsum() - totals

    def _groups_with(self, words: Sequence[int] | None, period: int | None) -> np.ndarray:
        """Uses are sorted by word and then by sentence, so counting them says where they are."""
        chosen = slice(None) if words is None else np.array(words, np.int64)
        counts, firsts = (table[chosen] for table in self._counts)
        if period is not None:
            firsts = firsts + counts[:, :period].sum(1, dtype=np.int64)
        sizes = counts.sum(1, dtype=np.int64) if period is None else counts[:, period]
        firsts, lasts, ends = (
            firsts[sizes > 0],
            (firsts + sizes - 1)[sizes > 0],
            self._use_groups[1],
        )
        opened, closed = (
            np.bincount(np.searchsorted(ends, rows, "right") + after, minlength=len(ends) + 1)
            for rows, after in ((firsts, 0), (lasts, 1))
        )
        return np.flatnonzero((opened - closed).cumsum())

    def use_parts(
        self, words: Sequence[int] | None = None, period: int | None = None
    ) -> Iterator[pl.DataFrame]:
        """Yield what `uses` returns, in one small part or more, reading little else."""
        if words is None:
            where = ~pl.lit(self.words["stop"]).gather(pl.col("word"))
        else:
            where = pl.col("word").is_in(pl.Series(words, dtype=pl.UInt32).implode())
        if period is not None:
            first, stop = map(int, self.bounds[period : period + 2])
            where &= pl.col("sentence").is_between(first, stop, "left")
        groups, path = self._groups_with(words, period).tolist(), self.folder / "uses.parquet"
        end = pl.col("start") + pl.col("length")
        for at in range(0, len(groups) or 1, GROUPS_AT_ONCE):
            with intact(path), pq.ParquetFile(path, metadata=self._use_groups[0]) as file:
                table = file.read_row_groups(groups[at : at + GROUPS_AT_ONCE], use_threads=False)
                uses = pl.DataFrame(table).filter(where)
            yield uses.with_columns(self.period_of(uses["sentence"]), end=end).drop("length")

    def uses(self, words: Sequence[int] | None = None, period: int | None = None) -> pl.DataFrame:
        """Return `word`, `form`, `sentence`, `start`, `end`, `repeat` and `period`.

        Without `words`, these are the uses of all but the stop words.
        """
        return pl.concat(self.use_parts(words, period), rechunk=True)

    @cached_property
    def cleaning(self) -> pl.DataFrame | None:
        """What cleaning changed, or None if the corpus was not cleaned."""
        return self._table("cleaning") if (self.folder / "cleaning.parquet").exists() else None

    def own_columns(self, documents: pl.Series | None = None) -> pl.DataFrame:
        """Return only the `column:NAME`s, for the given documents or for all."""
        path = self.folder / "documents.parquet"
        with intact(path):
            table = pl.scan_parquet(path, glob=False).drop("source")
            if not table.collect_schema():
                return pl.DataFrame(height=0 if documents is None else len(documents))
            if documents is None:
                return table.collect()
            rows = table.with_row_index("*row")
            found = rows.filter(pl.col("*row").is_in(documents.implode())).collect()
        return found[found["*row"].search_sorted(documents)].drop("*row")
