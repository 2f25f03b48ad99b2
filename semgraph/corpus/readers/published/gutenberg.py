"""Project Gutenberg's books, without the licence around them."""

import re
from dataclasses import replace

from semgraph.corpus.dates.evidence import Dated
from semgraph.corpus.readers.text import Text

START = re.compile(
    r"\*\*\* ?START OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"(?:(?:.+\n){0,3}?.*?\*{3,}|.*)"
    r"|\*END\*? ?THE SMALL PRINT!.*",
    re.IGNORECASE,
)
END = re.compile(
    r"^[ *]*(?:This is the |The )?End of (?:the |this )?(?:Copyrighted )?Project Gutenberg",
    re.IGNORECASE | re.MULTILINE,
)
LONGEST_LICENCE = 30_000  # characters
CREDIT = re.compile(
    r"\A\s*(?:Produced|Transcribed|(?:This )?E-?(?:text|book) (?:was )?(?:prepared|produced))"
    r" (?:by|from)\b(?:.+\n){1,8}\n",
    re.IGNORECASE,
)
ADDED = re.compile(r"\[(?:Illustration|Transcriber['’]s [Nn]ote)[^\]]{0,1000}\]")
FIELD = re.compile(r"^(Title|Author|Original publication): *(.+)", re.IGNORECASE | re.MULTILINE)
NUMBER = re.compile(r"\[E-?(?:Book|text) #(\d+)\]", re.IGNORECASE)
NAMED = re.compile(r"(?:^|/)(?:pg)?(\d+)(?:-[08h]|-images(?:-\d)?)?(?:\.\w+)+$", re.IGNORECASE)


def is_gutenberg(text: str) -> bool:
    return bool(START.search(text, 0, LONGEST_LICENCE) or END.search(text[-LONGEST_LICENCE:]))


def read_gutenberg(whole: Text) -> Text:
    """Return the book. Neither its number nor the day of its release is its date."""
    header, body = ["", *START.split(whole.text, maxsplit=1)][-2:]
    body = ADDED.sub("", CREDIT.sub("", END.split(body, maxsplit=1)[0]))
    fields = {key.lower(): value.strip() for key, value in FIELD.findall(header)}
    years = re.findall(r"\b\d{4}\b", fields.pop("original publication", ""))
    number = NUMBER.search(header) or NAMED.search(whole.file)
    return replace(
        whole,
        text=body,
        dates=tuple(Dated(year, "the header's “Original publication”") for year in years[-1:]),
        details=dict(fields),
        dating_name=re.sub(rf"(?<!\d){number[1]}(?!\d)", "", whole.file) if number else None,
    )
