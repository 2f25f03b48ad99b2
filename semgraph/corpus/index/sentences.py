"""Documents to sentences, and sentences to words with their places."""

import re
import textwrap

import polars as pl
import sentencex

from semgraph.corpus.grammar.segmenting import SEGMENTERS

LONGEST = 2000  # characters; text without full stops is cut into pieces of this length
LETTER = r"[\p{L}\p{M}\p{N}]"
WORD = rf"(?:(?:[A-Za-z]\.){{2,}}|{LETTER}+(?:[-‐‑'’\u00ad]{LETTER}+)*)"  # U.S., or post-war
BETWEEN = r"[^\p{L}\p{M}\p{N}]*"
BLANK_LINE = re.compile(r"\n[ \t]+\n")  # ends a paragraph, as an empty one does
# In Chinese or Japanese, a space comes from the end of a line or from the typesetter.
STRAY_SPACE = re.compile("(?<=[\u3001-\u9fff]) (?=[\u3001-\u9fff])")
MARK = r"[:;|—]| [-–]+ |--"  # what may end a heading
FIELD = "\x1f"  # divides a word from its lemma and its part of speech
# What is joined to a word without being part of it: Trump's, dit-il, l'homme. The 'd of lou'd is.
CLITICS = {
    "en": r"(?i)^(?:(i|you|ye|s?he|it|we|they|who|that|there|what|how|where)['’]d"
    r"|(.*)['’](?:s|ll|re|ve|m))$",
    "de": r"^(.*)['’]s$",
    "fr": r"(?i)^(.*?)(?:-t)?-(?:je|tu|on|nous|ils?|elles?)$",
    "tr": r"^(.*?)['’].*",
}  # fmt: skip
# What the tagger needs to know of punctuation and clitics, each with the pattern that shows it.
PUNCTUATION = {
    ",": r"[,;–—]|--| - ",
    ":": r"[:.!?|]",
    "(": r"[(\[]",
    ")": r"[)\]]",
    '"': r"[\"“”„«»‘`]| '",
}
SIGNS = ("", *PUNCTUATION, ".", "'s", "'d", "'ll", "'re", "'ve", "'m")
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
            if language in SEGMENTERS:
                text = STRAY_SPACE.sub("", text)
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
    a bar or a dash does. `sign` and `clitic` are the places in `SIGNS` of what precedes and follows
    it, or 0. Hyphens stay inside words.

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
    shapes = pieces.select(piece.unique()).with_columns(bare=bare)
    bare, gap = pl.col("bare"), piece.str.head(pl.col("lead"))
    shapes = shapes.with_columns(
        lead=length - bare.str.len_chars(),
        spelling=bare.str.replace(CLITICS[language], "$1$2") if language in CLITICS else bare,
    )
    clitic = bare.str.slice(spelling.str.len_chars()).str.to_lowercase().str.replace("’", "'")
    signs = [pl.when(gap.str.contains(p)).then(SIGNS.index(s)) for s, p in PUNCTUATION.items()]
    shapes = shapes.select(
        piece, spelling, "lead",
        marked=piece.str.contains(MARK),
        spaced=piece.str.starts_with(" "),
        sign=pl.coalesce(*signs, 0).cast(pl.UInt8),
        clitic=clitic.replace_strict(SIGNS, range(len(SIGNS)), default=0, return_dtype=pl.UInt8),
    )  # fmt: skip
    start = pl.col("at") + pl.col("lead")
    return pieces.join(shapes, on="piece", how="left", maintain_order="left").select(
        sentence,
        spelling,
        start=start.cast(pl.UInt16),
        end=(start + spelling.str.len_chars()).cast(pl.UInt16),
        joined=(pl.col("lead") == 1) & pl.col("spaced"),
        marked="marked",
        sign="sign",
        clitic="clitic",
    )
