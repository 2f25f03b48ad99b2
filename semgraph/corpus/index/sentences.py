"""Documents to sentences, and sentences to words with their places."""

import re
import textwrap

import polars as pl
import sentencex

LONGEST = 2000  # characters; text without full stops is cut into pieces of this length
LETTER = r"[\p{L}\p{M}\p{N}]"
WORD = rf"{LETTER}+(?:[-'’\u00ad]{LETTER}+)*"
BETWEEN = r"[^\p{L}\p{M}\p{N}]*"
BLANK_LINE = re.compile(r"\n[ \t]+\n")  # ends a paragraph, as an empty one does
MARK = r"[:;|—]| [-–]+ |--"  # what may end a heading
FIELD = "\x1f"  # divides a word from its lemma and its part of speech
# What an apostrophe joins to a word without being part of it: Trump's, l'homme.
CLITICS = {"en": r"(?i)['’](s|d|ll|re|ve|m)$", "de": r"['’]s$"}
ELISIONS = r"(?i)^(\p{L}{1,2}|[dns]ell|all|dall|\p{L}*qu)['’]"
ELIDING = ("fr", "it", "ca")


def split_sentences(documents: pl.DataFrame, language: str) -> pl.DataFrame:
    """Return `sentence` (a running number), `document` (its row in `documents`), `text` and `tags`.

    A document that has `tags` is in sentences already, one on each line.

    >>> split_sentences(pl.DataFrame({"text": ["Mr. Li left. He\\nran."]}), "en")["text"].to_list()
    ['Mr. Li left.', 'He ran.']
    """
    rows: list[int] = []
    texts: list[str] = []
    tags: dict[int, str] = {}
    tagged = documents.get_column("tags", default=pl.repeat(None, len(documents), eager=True))
    for row, (document, own) in enumerate(zip(documents["text"], tagged, strict=True)):
        if own is not None:
            tags |= enumerate(own.split("\n"), len(texts))
            texts += document.split("\n")
            rows += [row] * (len(texts) - len(rows))
            continue
        for raw in sentencex.segment(language, BLANK_LINE.sub("\n\n", document)):
            text = " ".join(raw.split())
            if len(text) > LONGEST:
                pieces = textwrap.wrap(text, LONGEST, break_on_hyphens=False)
                texts += pieces
                rows += [row] * len(pieces)
            elif text:
                texts.append(text)
                rows.append(row)
    schema = {"document": pl.UInt32, "text": pl.String}
    table = pl.DataFrame({"document": rows, "text": texts}, schema).with_row_index("sentence")
    own = pl.col("sentence").replace_strict(tags, default=None, return_dtype=pl.String)
    return table.with_columns(tags=own)


def split_words(sentences: pl.DataFrame, language: str) -> pl.DataFrame:
    """Return `sentence`, `start`, `end` and `spelling` for each word, in order.

    `joined` says that only a space parts the word from the one before, and `marked` that a colon,
    a bar or a dash does. Hyphens stay inside words.

    >>> text = pl.DataFrame({"sentence": [0], "text": ["Li's post-war job."]})
    >>> split_words(text, "en").select("spelling", "start", "end").rows()
    [('Li', 0, 2), ('post-war', 5, 13), ('job', 14, 17)]
    """
    # Matching each word together with what precedes it makes places a running sum of lengths.
    piece, spelling, sentence = pl.col("piece"), pl.col("spelling"), pl.col("sentence")
    length = piece.str.len_chars().cast(pl.Int64)
    before = length.cum_sum() - length
    first = sentence.ne_missing(sentence.shift())
    pieces = (
        sentences.select(sentence, piece=pl.col("text").str.extract_all(BETWEEN + WORD))
        .explode("piece")
        .drop_nulls()
        .with_columns(at=before - pl.when(first).then(before).forward_fill())
    )
    bare = piece.str.replace(f"^{BETWEEN}", "")
    if language in ELIDING:
        bare = bare.str.replace(ELISIONS, "")
    shapes = pieces.select(piece.unique()).with_columns(
        lead=length - bare.str.len_chars(),
        marked=piece.str.contains(MARK),
        spaced=piece.str.starts_with(" "),
        spelling=bare.str.replace(CLITICS[language], "") if language in CLITICS else bare,
    )
    start = pl.col("at") + pl.col("lead")
    return pieces.join(shapes, on="piece", how="left", maintain_order="left").select(
        sentence,
        spelling,
        start=start.cast(pl.UInt16),
        end=(start + spelling.str.len_chars()).cast(pl.UInt16),
        joined=(pl.col("lead") == 1) & pl.col("spaced"),
        marked="marked",
    )
