"""One word, however it is written: post office, post-office and postoffice."""

from collections.abc import Iterable, Iterator

import polars as pl

from semgraph.corpus.grammar.variants import standard
from semgraph.corpus.index.lexicon import RARE

CLOSING = ("en",)  # languages in which two nouns side by side are a compound, as they are if closed
PARTS = range(3, 11)  # the letters that the first part of a closed compound may have
MOST_SPACED = 10  # uses for each solid one; beyond that the two words are only side by side


def solid_compounds(lexicon: pl.DataFrame, language: str) -> pl.DataFrame:
    """Return the readings that are two words without a space.

    Each has its `id`, `lemma`, `count`, the `pair` that it would be if spaced, the ids of its
    `first` and `second` part, and the `width` of the first if a hyphen follows it.
    """
    modern, head, tail = map(pl.col, ("modern", "head", "tail"))
    content = lexicon.filter(~pl.col("stop"))
    parts = content.sort("count", "id").unique("modern", keep="last")
    halves = modern.str.splitn("-", 2).struct.rename_fields(["head", "tail"]).struct.unnest()
    whole = content.select("id", "lemma", "count", "pos", modern)
    found = [whole.with_columns(halves).drop_nulls("tail").with_columns(width=head.str.len_chars())]
    if language in CLOSING:
        nouns, known = whole.filter(pos="noun"), parts.filter(pos="noun")
        singular = known.filter(modern == pl.col("lemma"))["modern"].implode()
        for at in PARTS:
            cut = nouns.with_columns(head=modern.str.head(at), tail=modern.str.slice(at))
            cut = cut.filter(head.is_in(singular), tail.str.len_chars() >= PARTS[0])
            found.append(cut.join(known, left_on=tail, right_on=modern, how="semi"))
    return (
        pl.concat(found, how="diagonal")
        .join(parts.select("left", head=modern, first="id"), "head")
        .join(parts.select("right", tail=modern, second="id"), "tail")
        .select(
            "id", "lemma", "count", "first", "second", "width", length=modern.str.len_chars(),
            pair=pl.col("left").cast(pl.UInt64) * 2**32 + pl.col("right"),
        )
    )  # fmt: skip


def also_spaced(solids: pl.DataFrame) -> pl.Series:
    """Return the pairs whose `spaced` uses are spellings of a compound."""
    spaced, solid = pl.col("spaced"), pl.col("count").sum().over("pair")
    fewest = pl.when(pl.col("width").is_null()).then(2).otherwise(1)  # car pet is chance
    return solids.filter(spaced >= fewest, spaced <= MOST_SPACED * solid)["pair"].unique()


def part_uses(uses: Iterable[pl.DataFrame], solids: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Yield the halves of the hyphenated compounds that are also `spaced`, as uses of their own.

    Otherwise post would seem to lose a sense while post office was written with a hyphen.
    """
    both = solids.drop_nulls("width").filter(
        pl.col("spaced") >= RARE * pl.col("count").sum().over("pair")
    )
    both = both.select("first", "second", "width", "length", spelling="id")
    start, end = pl.col("start"), pl.col("end")
    middle = (start + pl.col("width")).cast(pl.UInt16)
    for part in uses:
        found = part.join(both, "spelling").filter(end - start == pl.col("length"))
        first = found.select("sentence", "repeat", start, end=middle, spelling="first")
        second = found.select("sentence", "repeat", start=middle + 1, end=end, spelling="second")
        yield pl.concat([first, second])


def join_spellings(lexicon: pl.DataFrame, phrases: pl.DataFrame, language: str) -> pl.DataFrame:
    """Give all the spellings of a lemma the commonest of them.

    `phrases` has the `lemma` of each solid compound that is also spaced, and that of its `phrase`.
    """
    lemma, key, count = pl.col("lemma"), pl.col("key"), pl.col("count")
    keys = phrases.select(standard(lemma, language), standard(pl.col("phrase"), language))
    spaced = dict(keys.sort("phrase").iter_rows())
    lemmas = lexicon.group_by(lemma).agg(count.sum())
    lemmas = lemmas.with_columns(key=standard(lemma, language).replace(spaced))
    # A rare re-form beside a common reform has its hyphen to tell it from that word.
    again = lemma.str.starts_with("re-") & (count < RARE * count.max().over(key))
    commonest = lemma.sort_by(count, lemma).last().over(key)
    lemmas = lemmas.select(lemma, joined=pl.when(again).then(lemma).otherwise(commonest))
    joined = lexicon.join(lemmas, "lemma", maintain_order="left")
    return joined.with_columns(lemma="joined").drop("joined")
