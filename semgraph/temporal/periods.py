"""Every period's vectors from one kind of model, under one list of terms."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from semgraph.errors import SemgraphError, StudyError
from semgraph.store.contents import Contents
from semgraph.store.vectors import read_sequential
from semgraph.temporal.levelling import Levels, period_levels

KINDS = ("sequential", "independent")
# A sequential period inherits noise from the one before. Measured with dates shuffled.
SEQUENTIAL_ECHO = 0.2


class Space:
    """A term is a form if `by_form`, and otherwise a word with its inflections.

    `rows[t, term]` is the term's row in `vectors[t]`, or -1 if period t has no vector for it.
    `echo` is the correlation between one period's noise and the next one's.
    """

    def __init__(
        self,
        periods: Sequence[str],
        trained: Sequence[tuple[pl.DataFrame, np.ndarray]],
        by_form: bool = False,
        echo: float = 0,
    ) -> None:
        self.periods, self.by_form, self.echo = list(periods), by_form, echo
        self.vectors = [vectors for _, vectors in trained]
        terms = pl.concat(table["term"] for table, _ in trained).unique().sort()
        self.terms: list[str] = terms.to_list()
        self.ids = {term: number for number, term in enumerate(self.terms)}
        self.rows = np.full((len(periods), len(terms)), -1)
        self.uses = np.zeros(self.rows.shape, np.int64)
        for period, (table, _) in enumerate(trained):
            ids = terms.search_sorted(table["term"]).to_numpy()
            self.rows[period, ids] = np.arange(len(ids))
            self.uses[period, ids] = table["uses"].to_numpy()
        self.present = self.rows >= 0

    def of(self, period: int, terms: np.ndarray | int) -> np.ndarray:
        """Return the vectors of terms that the period has."""
        return np.asarray(self.vectors[period][self.rows[period, terms]])

    def cosines(self, term: int) -> np.ndarray:
        """Return a term's cosine with every term in every period: NaN where either is absent."""
        found = np.full(self.rows.shape, np.nan)
        for period in np.flatnonzero(self.present[:, term]).tolist():
            here = self.present[period]
            cosines = self.vectors[period] @ self.of(period, term)
            found[period, here] = cosines[self.rows[period, here]]
        return found

    def similarities(self, term: int) -> np.ndarray:
        """Return `cosines` on a scale that is the same in every period."""
        return self.levels.level(self.cosines(term))

    @cached_property
    def levels(self) -> Levels:
        return period_levels(self.vectors, self.rows, self.uses.sum(1), self.echo)

    @cached_property
    def aligned(self) -> list[np.ndarray]:
        """Each period's vectors, rotated onto those of the period with the most terms.

        Rotating each onto the one before would add up the errors, and that looks like drift.
        """
        from scipy.linalg import orthogonal_procrustes  # slow to import, and only the map needs it

        base = int(self.present.sum(1).argmax())
        rotated = []
        for period, vectors in enumerate(self.vectors):
            shared = np.flatnonzero(self.present[period] & self.present[base])
            rotation, _ = orthogonal_procrustes(self.of(period, shared), self.of(base, shared))
            rotated.append(vectors @ rotation)
        return rotated


def read_space(contents: Contents, kind: str) -> Space:
    """Return a study's `sequential` or `independent` vectors."""
    if kind not in KINDS:
        raise SemgraphError(f"The vectors cannot be {kind!r}. Choose {' or '.join(KINDS)}.")
    periods = range(len(contents.periods))
    if kind == "independent":
        texts, trained = contents.texts, []
        for period in periods:
            found = contents.vectors(period)
            terms, uses = texts.words["word"][found.words], texts.distinct[found.words, period]
            trained.append((pl.DataFrame({"term": terms, "uses": uses}), found.vectors))
        return Space(contents.periods, trained)
    if kind not in contents.manifest.stages:
        raise StudyError(
            "This study has no sequential vectors. Choose the independent ones, or run its build "
            "command again, which adds them."
        )
    trained = [read_sequential(contents.path(kind), period) for period in periods]
    return Space(contents.periods, trained, not contents.settings.lemmas, SEQUENTIAL_ECHO)
