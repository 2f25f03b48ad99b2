"""The Corpus of Late Modern English Texts: a header of tags, then `<text>`."""

import re
from collections.abc import Iterator
from dataclasses import replace

from semgraph.corpus.dates.evidence import Dated
from semgraph.corpus.readers.published.spacing import closed_up
from semgraph.corpus.readers.published.suffixed import has_suffixes, tokens_of
from semgraph.corpus.readers.tagged import tagged_texts
from semgraph.corpus.readers.text import Text

FIELD = re.compile(r"<(\w+)>([^<]*)</\1>")
TAG = re.compile(r"</?[a-zA-Z][^<>\n]{0,200}>")
DETAILS = ("title", "author", "gender", "genre", "subgenre", "period")


def is_clmet(head: str) -> bool:
    return bool(FIELD.match(head.lstrip())) and "<text>" in head[:20_000]


def read_clmet(whole: Text) -> Iterator[Text]:
    """Yield the body, plain or with its parts of speech, under the header's year."""
    header, _, body = whole.text.partition("<text>")
    fields = dict(FIELD.findall(header))
    # The year may be a span, such as 1773-4.
    years = re.findall(
        r"\d{4}", " ".join(fields.get(key, "") for key in ("year", "date", "decade"))
    )
    dates = tuple(Dated(year, "the header's year") for year in years[:1])
    about = replace(whole, dates=dates, details={k: fields[k] for k in DETAILS if k in fields})
    body = TAG.sub("", re.sub(r"\s*</?p>\s*", "\n\n", body.partition("</text>")[0]))
    if has_suffixes(body):
        yield from tagged_texts(about, map(tokens_of, body.splitlines()))
    else:
        yield replace(about, text=closed_up(re.sub(r"\n{3,}", "\n\n", body)))
