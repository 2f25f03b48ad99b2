"""What a reader should know about the forms that a word covers."""

import numpy as np
import polars as pl

from semgraph.settings import FEWEST_USES
from semgraph.store.texts import Texts

SHIFT = 0.3  # of the uses take another spelling, for that to be worth saying
ELSEWHERE = 0.05  # of the uses of a word's own name belong to another word, likewise


def spelling_change(forms: pl.DataFrame, periods: list[str]) -> str | None:
    """Say how the commonest form that changes its spelling does so. `forms` are `Texts.forms`.

    >>> forms = pl.DataFrame({"form": ["today", "to-day"], "standard": [None, "today"]})
    >>> forms = forms.with_columns(uses=pl.Series(np.array([[1, 20], [9, 0]])))
    >>> print(spelling_change(forms, ["1900", "2000"]))
    The spelling changes: “to-day” has 90% of the uses in 1900 and 0% in 2000, beside “today”. Both count as one word.
    """  # noqa: E501
    forms = forms.with_columns(
        standard=pl.coalesce("standard", "form"), all=pl.col("uses").arr.sum()
    )
    forms = forms.filter(pl.col("form").n_unique().over("standard") > 1)
    forms = forms.sort(pl.col("all").sum().over("standard"), "form", descending=True)
    for group in forms.partition_by("standard"):
        counts = {
            form: rows["uses"].to_numpy().sum(0)
            for (form,), rows in group.group_by("form", maintain_order=True)
        }
        total = np.sum(list(counts.values()), 0)
        if len(enough := np.flatnonzero(total >= FEWEST_USES)) < 2:
            continue
        shares = {form: uses[enough] / total[enough] for form, uses in counts.items()}
        fall = {form: share[0] - share[-1] for form, share in shares.items()}
        # Of two spellings that trade places, name first the one that fades.
        old = max(shares, key=lambda form: (round(np.ptp(shares[form]), 6), fall[form]))
        if np.ptp(shares[old]) >= SHIFT:
            first, last = sorted((shares[old].argmax(), shares[old].argmin()))
            new = max(sorted(set(counts) - {old}), key=lambda form: counts[form].sum())
            return (
                f"The spelling changes: “{old}” has {shares[old][first]:.0%} of the uses in "
                f"{periods[enough[first]]} and {shares[old][last]:.0%} in {periods[enough[last]]}, "
                f"beside “{new}”. Both count as one word."
            )
    return None


def spelt_alike(texts: Texts, word: int) -> str | None:
    """Say how many uses that are spelt as a word's name belong to another word."""
    name, uses = texts.names[word], pl.col("uses").arr.sum().sum()
    spelt = texts.forms.filter(pl.col("form") == name).group_by("word").agg(uses)
    # A German noun has a capital, so it is not spelt alike.
    others = spelt.filter(
        pl.col("word") != word, ~texts.words["word"].gather(spelt["word"]).str.contains(r"^\p{Lu}")
    ).sort("uses", "word")
    count = int(others["uses"].sum())
    if count < max(FEWEST_USES, ELSEWHERE * int(spelt["uses"].sum())):
        return None
    return (
        f"{count:,} more uses of “{name}” were read as another word, such as "
        f"“{texts.names[others['word'][-1]]}”. The exact form, ={name}, covers all uses so spelt."
    )
