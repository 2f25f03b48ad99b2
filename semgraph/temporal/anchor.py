"""The word that others are compared with, and its nearest neighbours."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from semgraph.analysis.selection import Selection, forms_of
from semgraph.errors import WordError
from semgraph.store.texts import Texts
from semgraph.temporal.periods import Space

TOP = 10  # neighbours a period, as in the paper


def find_term(space: Space, texts: Texts, chosen: Selection) -> int:
    """Return the term that stands for a selection. Raises `WordError` if no period has one."""
    if not space.by_form and chosen.forms is not None and chosen.word is not None:
        whole = texts.names[chosen.word]
        raise WordError(
            f"These vectors join all forms of a word, so {chosen.key!r} has none of its own. "
            f"Ask for {whole!r}."
        )
    forms = forms_of(texts, chosen)["form"].to_list() if space.by_form else [chosen.name]
    term = chosen.name.lower() if chosen.name.lower() in forms else forms[0]
    if term in space.ids:
        return space.ids[term]
    if chosen.found is not None:
        raise WordError(
            f"The phrase {term!r} has no vector in any period. A phrase gets one if its words "
            "mostly stand together, or, in the sequential vectors, if it is among the build's "
            "target words and has enough uses."
        )
    others = [form for form in forms if form in space.ids]
    hint = f" Of its forms, these have one: {', '.join(others)}." if others else ""
    raise WordError(f"{term!r} has too few uses of its own for a vector in any period.{hint}")


class Anchor:
    """One term of a space. `similarities[t, other]` is NaN where period t lacks either."""

    def __init__(self, space: Space, term: int) -> None:
        self.space, self.term = space, term
        self.name, self.periods = space.terms[term], space.periods
        self.present = space.present[:, term]
        self.similarities = space.similarities(term)
        self.similarities[self.present, term] = 1  # levelling magnifies rounding near the limit

    @cached_property
    def top_tens(self) -> list[np.ndarray]:
        """Each period's nearest terms, the nearest first."""
        # NaN sorts last, and the anchor itself is dropped.
        order = np.argsort(-self.similarities, axis=1, kind="stable")[:, : TOP + 1]
        return [
            best[(best != self.term) & (row[best] > 0)][:TOP]
            for best, row in zip(order, self.similarities, strict=True)
        ]

    def neighbours(self, most: int | None = None) -> list[int]:
        """Return the union of every period's top ten, with the periods taking turns to choose."""
        turns = (
            int(best[rank]) for rank in range(TOP) for best in self.top_tens if rank < len(best)
        )
        return list(dict.fromkeys(turns))[:most]

    def table(self, terms: Sequence[int]) -> pl.DataFrame:
        """Return `word`, `period` and `similarity` for each term and period. A gap is null."""
        columns = {
            "word": [self.space.terms[term] for term in terms for _ in self.periods],
            "period": self.periods * len(terms),
            "similarity": self.similarities[:, list(terms)].T.ravel().round(4),
        }
        schema = {"word": pl.String, "period": pl.String, "similarity": pl.Float64}
        return pl.DataFrame(columns, schema).fill_nan(None)
