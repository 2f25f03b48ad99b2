"""Plant changes of meaning in a real corpus, by rewriting one noun as another."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from semgraph.corpus.documents import Documents
from semgraph.corpus.index.building import Index, index_documents

FINAL_SHARE = 0.6
FEWEST_HOST_USES = 10  # in every period
WELL_ATTESTED = 50  # uses in every period
AFTER_DETERMINER = r"(?i)\b(the|an?|our|their|its|this|these|those|of) $"


@dataclass(frozen=True)
class Planting:
    """`places` holds the sentence and offset of each rewritten use.

    `years` has the year from which each host was planted, if it has one.
    """

    corpus: pl.DataFrame
    pairs: list[tuple[str, str]]
    shares: dict[str, list[float]]
    places: set[tuple[str, int]]
    years: dict[str, int] = field(default_factory=dict)


def plant(documents: Documents, count: int, seed: int, final: float = FINAL_SHARE) -> Planting:
    """Rewrite a donor as its host, so that a share from 0 to `final` of its uses mean the donor."""
    index, uses = _indexed(documents)
    counts = index.words["distinct"].to_numpy().astype(int)
    wanted = np.linspace(0, final, len(documents.periods))
    free = np.random.default_rng(seed).permutation(_nouns(index, uses)).tolist()
    taken, shares = {}, {}
    for host in list(free):
        needed = np.round(counts[host] * wanted / (1 - wanted)).astype(int)
        donor = next((d for d in free if d != host and (counts[d] >= needed).all()), None)
        if host not in free or counts[host].min() < FEWEST_HOST_USES or donor is None:
            continue
        free = [word for word in free if word not in (host, donor)]
        taken[host, donor] = pl.concat(
            uses.filter(word=donor, period=period).sample(number, seed=seed)
            for period, number in enumerate(needed.tolist())
        )
        shares[index.words["word"][host]] = (needed / (needed + counts[host])).tolist()
        if len(taken) == count:
            break
    return _rewritten(index, taken, shares, {})


def plant_from_years(documents: Documents, count: int, seed: int, share: float) -> Planting:
    """Give well-attested hosts a `share` of a donor's uses, each from a year of its own."""
    index, uses = _indexed(documents)
    uses = uses.with_columns(year=index.sentences["date"].str.head(4).cast(int)[uses["sentence"]])
    counts, rng = index.words["distinct"].to_numpy(), np.random.default_rng(seed)
    free = rng.permutation(_nouns(index, uses)).tolist()
    first, last = np.quantile(uses["year"].to_numpy(), [0.25, 0.75])
    taken, years = {}, {}
    for host in [word for word in free if counts[word].min() >= WELL_ATTESTED]:
        year = int(rng.integers(first, last))
        later = uses.filter(pl.col("year") >= year)
        available = np.bincount(later["word"], minlength=len(counts))
        needed = round(available[host] * share / (1 - share))
        donor = next((d for d in free if d != host and available[d] >= needed), None)
        if host not in free or donor is None:
            continue
        free = [word for word in free if word not in (host, donor)]
        taken[host, donor] = later.filter(word=donor).sample(needed, seed=seed)
        years[index.words["word"][host]] = year
        if len(taken) == count:
            break
    return _rewritten(index, taken, {}, years)


def _indexed(documents: Documents) -> tuple[Index, pl.DataFrame]:
    index = index_documents(documents.table, documents.periods, "en", phrases=False)
    sentences = index.sentences.with_columns(
        documents.table["period"].gather(index.sentences["document"])
    )
    uses = index.uses.filter(~pl.col("repeat"))
    return index, uses.hstack(sentences.select("text", "period")[uses["sentence"]])


def _rewritten(
    index: Index,
    taken: dict[tuple[int, int], pl.DataFrame],
    shares: dict[str, list[float]],
    years: dict[str, int],
) -> Planting:
    """`taken` has the uses to rewrite, for each host and donor."""
    sentences, names = index.sentences, index.words["word"]
    pairs = [(names[host], names[donor]) for host, donor in taken]
    edits: dict[int, list[tuple[int, int, str]]] = {}
    for (name, donated), uses in zip(pairs, taken.values(), strict=True):
        for sentence, start, length, text in uses["sentence", "start", "length", "text"].rows():
            old = text[start : start + length]
            new = name + "s" * (old.lower() != donated)
            new = new.upper() if old.isupper() else new.capitalize() if old[0].isupper() else new
            edits.setdefault(sentence, []).append((start, start + length, new))

    texts, places = sentences["text"].to_list(), set()
    for sentence, changes in edits.items():
        old, new, at, starts = texts[sentence], "", 0, []
        for start, end, word in sorted(changes):
            new += old[at:start]
            starts.append(len(new))
            new, at = new + word, end
        texts[sentence] = new + old[at:]
        places |= {(texts[sentence], start) for start in starts}
    corpus = (
        sentences.with_columns(text=pl.Series(texts))
        .group_by("document", maintain_order=True)
        .agg(pl.col("date").first(), pl.col("text").str.join("\n\n"))
    )
    return Planting(corpus.drop("document"), pairs, shares, places, years)


def _nouns(index: Index, uses: pl.DataFrame) -> list[int]:
    """Common words whose only inflection is -s, and which often follow a determiner."""
    form = pl.col("form")
    regular = (
        index.forms.with_columns(base=index.words["word"].gather(index.forms["word"]))
        .group_by("word")
        .agg(
            fits=(pl.len() == 2) & ((form == pl.col("base")) | (form == pl.col("base") + "s")).all()
        )
        .filter("fits")
    )
    before = pl.col("text").str.slice(0, pl.col("start")).str.contains(AFTER_DETERMINER)
    nouns = uses.join(regular, on="word", how="semi").group_by("word").agg(before.mean())
    found = nouns.filter(pl.col("text") >= 0.25)["word"].sort()
    return found.filter(~index.words["name"].gather(found)).to_list()
