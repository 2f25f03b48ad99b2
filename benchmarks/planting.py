"""Plant changes of meaning in a real corpus, by rewriting one noun as another."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from semgraph.corpus.documents import Documents
from semgraph.corpus.index.building import Index, index_documents

FINAL_SHARE = 0.6
FEWEST_HOST_USES = 10  # in every period
AFTER_DETERMINER = r"(?i)\b(the|an?|our|their|its|this|these|those|of) $"


@dataclass(frozen=True)
class Planting:
    """`places` holds the sentence and offset of each rewritten use."""

    corpus: pl.DataFrame
    pairs: list[tuple[str, str]]
    shares: dict[str, list[float]]
    places: set[tuple[str, int]]


def plant(documents: Documents, count: int, seed: int) -> Planting:
    """Rewrite a donor as its host, so that 0% to 60% of the host's uses mean the donor."""
    index = index_documents(documents.table, documents.periods, "en", phrases=False)
    sentences = index.sentences.with_columns(
        documents.table["period"].gather(index.sentences["document"])
    )
    uses = index.uses.filter(~pl.col("repeat"))
    uses = uses.hstack(sentences.select("text", "period")[uses["sentence"]])
    counts = index.words["distinct"].to_numpy().astype(int)
    wanted = np.linspace(0, FINAL_SHARE, len(documents.periods))
    rng = np.random.default_rng(seed)
    free = rng.permutation(_nouns(index, uses)).tolist()

    edits: dict[int, list[tuple[int, int, str]]] = {}
    pairs, shares = [], {}
    for host in list(free):
        needed = np.round(counts[host] * wanted / (1 - wanted)).astype(int)
        donor = next((d for d in free if d != host and (counts[d] >= needed).all()), None)
        if host not in free or counts[host].min() < FEWEST_HOST_USES or donor is None:
            continue
        free = [word for word in free if word not in (host, donor)]
        name, donated = index.words["word"][host], index.words["word"][donor]
        for period, number in enumerate(needed.tolist()):
            taken = uses.filter(word=donor, period=period).sample(number, seed=seed)
            for sentence, start, length, text in taken.select(
                "sentence", "start", "length", "text"
            ).rows():
                old = text[start : start + length]
                new = name + "s" * (old.lower() != donated)
                new = (
                    new.upper() if old.isupper() else new.capitalize() if old[0].isupper() else new
                )
                edits.setdefault(sentence, []).append((start, start + length, new))
        pairs.append((name, donated))
        shares[name] = (needed / (needed + counts[host])).tolist()
        if len(pairs) == count:
            break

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
    return Planting(corpus.drop("document"), pairs, shares, places)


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
