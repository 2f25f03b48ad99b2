"""Lemmas and parts of speech against a treebank's.

    python -m benchmarks.tagging LANGUAGE FILE.conllu [even|odd|all]

The rules were chosen on the even sentences of the PUD treebanks, so report the odd ones.
"""

import sys
from pathlib import Path

import polars as pl

from semgraph.corpus.grammar.classes import class_of
from semgraph.corpus.index.building import index_documents

CONTENT = ("NOUN", "VERB", "ADJ", "ADV", "PROPN")
HALVES = {"even": slice(0, None, 2), "odd": slice(1, None, 2), "all": slice(None)}


def read_treebank(path: Path, half: str) -> tuple[list[str], pl.DataFrame]:
    """Return each sentence as plain text, and each content word with its place in it."""
    texts, rows = list[str](), []
    for block in path.read_text(encoding="utf-8").strip().split("\n\n")[HALVES[half]]:
        text = ""
        for number, form, lemma, pos, *rest in (
            line.split("\t") for line in block.split("\n") if line[0].isdigit()
        ):
            if not number.isdigit():
                continue
            if pos in CONTENT:
                rows.append((len(texts), len(text), form, lemma.lower(), class_of(pos)))
            # The treebank's words are scored, so those that it cuts at a hyphen stay apart.
            glued = "SpaceAfter=No" in rest[-1] and form != "-"
            text += form + " " * (not glued)
        texts.append(text.strip())
    return texts, pl.DataFrame(
        rows, ["document", "at", "spelling", "gold", "gold_pos"], orient="row"
    )


def compared(language: str, path: Path, half: str) -> pl.DataFrame:
    """Return the treebank's content words with our `lemma` and `pos`, from the plain text alone."""
    texts, gold = read_treebank(path, half)
    documents = pl.DataFrame({"text": texts}).with_columns(
        period=0, date=pl.lit("2000"), source=pl.lit(path.name), group=pl.lit(None, pl.String)
    )
    index = index_documents(documents, ["2000"], language, phrases=False)
    sentences, uses = index.sentences, index.uses
    offsets = pl.Series([texts[d].find(text) for d, text in sentences["document", "text"].rows()])
    ours = pl.DataFrame(
        {
            "document": sentences["document"][uses["sentence"]].cast(pl.Int64),
            "at": offsets[uses["sentence"]] + uses["start"],
            "lemma": index.words["lemma"][uses["word"]].str.to_lowercase(),
            "pos": index.forms["pos"][uses["form"]],
        }
    )
    # What the index leaves out, such as 45., is its own lemma and has no part of speech.
    return gold.join(ours, ["document", "at"], "left").with_columns(
        pl.col("lemma").fill_null(pl.col("spelling").str.to_lowercase()),
        pl.col("pos").fill_null(""),
    )


def main(language: str, path: str, half: str = "odd") -> None:
    words = compared(language, Path(path), half)
    lemmas, classes = (
        words.select(
            lemma=pl.col("lemma") == pl.col("gold"), pos=pl.col("pos") == pl.col("gold_pos")
        )
        .mean()
        .row(0)
    )
    print(f"{len(words):,} words: lemmas {lemmas:.1%}, parts of speech {classes:.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
