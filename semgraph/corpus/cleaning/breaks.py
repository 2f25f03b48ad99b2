"""Find the words that the end of a line broke in two."""

import polars as pl

from semgraph.corpus.cleaning.misreadings import Speller
from semgraph.corpus.index.lexicon import LONGEST_WORD, fold
from semgraph.corpus.index.stopwords import stopwords

HYPHEN = "[-‐‑\u00ad¬⸗]"
ATTESTED = 3  # uses of a whole word that outweigh its halves being words too


def close_up(texts: pl.Expr) -> pl.Expr:
    """Drop the blank lines inside a broken word, at which its sentence would be cut."""
    return texts.str.replace_all(rf"(\p{{L}}{HYPHEN})[ \t\r]*\n\s*(\p{{Ll}})", "${1}\n${2}")


def broken_words(
    texts: pl.Series, sentences: pl.Series, uses: pl.DataFrame, speller: Speller
) -> pl.DataFrame:
    """Return the `row` of each first half in `uses`, both halves as `scanned`, and the `whole`.

    `uses` is in text order, with `sentence`, `start`, `end`, `joined` and the spelling as `text`.
    """
    row, left, right = pl.col("row"), pl.col("left"), pl.col("right")
    pairs = uses.with_row_index("row").select(
        row, "sentence", "end", left="text", right=pl.col("text").shift(-1),
        width=pl.col("start").shift(-1).cast(pl.Int32) - pl.col("end"),
        spaced=pl.col("joined").shift(-1),
        together=pl.col("sentence").shift(-1) == pl.col("sentence"),
    ).filter("together", pl.col("width") <= 2)  # fmt: skip

    marked = pairs.filter(~pl.col("spaced"))
    gap = pl.lit(sentences[marked["sentence"]]).str.slice(pl.col("end"), pl.col("width"))
    marked = marked.with_columns(gap=gap).filter(pl.col("gap").str.contains(f"^{HYPHEN} ?$"))

    # Sentences keep no line ends, so those without a hyphen are looked for in the documents.
    # A pair that also stands in the middle of a line is two words.
    lines = texts.str.split("\n").explode().str.strip_chars()
    last, first = lines.str.extract(r"(\p{L}+)$"), lines.str.extract(r"^(\p{Ll}+)")
    halves = pl.DataFrame({"left": last, "right": first.shift(-1)})
    bare = (
        pairs.filter("spaced")
        .join(halves.group_by(left, right).len("ends"), on=["left", "right"])
        .filter(pl.len().over(left, right) <= pl.col("ends"))
        .with_columns(gap=pl.lit(" "))
    )

    found = pl.concat(table.select(row, left, "gap", right) for table in (marked, bare))
    kinds = found.drop("row").unique()
    joined = pl.Series("whole", [_join(speller, *kind) for kind in kinds.iter_rows()], pl.String)
    found = found.join(kinds.with_columns(joined).drop_nulls(), on=kinds.columns)
    # A piece can belong to one word only, and a hyphen is the better sign of which.
    hyphens = row.filter(pl.col("gap") != " ").implode()
    found = found.filter((pl.col("gap") != " ") | ~(row + 1).is_in(hyphens))
    found = found.filter(~row.is_in((row + 1).implode())).sort(row)
    return found.select(row, "whole", scanned=left + pl.col("gap") + right)


def _join(speller: Speller, left: str, gap: str, right: str) -> str | None:
    """Return two pieces as one word, with its hyphen if it has one, or None if they are two."""
    if not (left[-1].isalpha() and right[0].isalpha()) or len(left + right) > LONGEST_WORD:
        return None
    first, second = speller.repair(fold(left)), speller.repair(fold(right))
    whole, counts = speller.repair(fold(left + right)), speller.counts
    both_words = speller.listed(first) and speller.listed(second)
    if gap == " ":
        if min(len(left), len(right)) < 2:
            return None
        if both_words:
            likelier = counts[whole] >= max(ATTESTED, min(counts[first], counts[second]))
            return left + right if likelier else None
        return left + right if speller.listed(whole) or counts[whole] >= ATTESTED else None
    if counts[f"{first}-{second}"] > counts[whole]:
        return f"{left}-{right}"
    if speller.is_word(whole):
        return left + right
    if second in stopwords(speller.language):
        return None  # pre- and post-war
    compound = both_words and min(len(left), len(right)) > 2
    return f"{left}-{right}" if compound or right.istitle() else left + right
