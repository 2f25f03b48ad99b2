"""Downloads from LexisNexis and Nexis Uni: many articles in a file, each with its fields."""

import re
from collections.abc import Iterable, Iterator, Sequence

from semgraph.corpus.dates.evidence import Dated, Kind
from semgraph.corpus.dates.parsing import parse_date
from semgraph.corpus.readers.tagged import lines_of
from semgraph.corpus.readers.text import Text

STARTS = re.compile(
    r"\s*(?:(?:FOCUS - )?\d+ of \d+ DOCUMENTS?|Do[ck]ument \d+ (?:von|de|of) \d+)\s*", re.I
)
ENDS = "End of Document"  # in Nexis Uni, where a line "Body" comes before the text
BEFORE = (
    "BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|SOURCE|HEADLINE|SHOW|EDITION|DISTRIBUTION|"
    "ANCHORS|GUESTS|REPORTERS|AUTOR|RUBRIK|LÄNGE"
)
AFTER = (
    "LOAD-DATE|LANGUAGE|GRAPHIC|PUBLICATION-TYPE|DOCUMENT-TYPE|JOURNAL-CODE|URL|SUBJECT|PERSON|"
    "COMPANY|ORGANIZATION|GEOGRAPHIC|INDUSTRY|COUNTRY|CORRECTION|CORRECTION-DATE|TYPE|NOTES|"
    "TICKER|ACC-NO|PUB-TYPE|"
    "UPDATE|SPRACHE|GRAFIK|PUBLICATION-TYP"
)
FIELD = re.compile(rf"({BEFORE}|{AFTER}): *(.*)", re.DOTALL)
UNI_FIELD = re.compile(rf"({BEFORE}|LOAD-DATE): *(.*)", re.IGNORECASE)
UNI_AFTER = re.compile(r"Graphic|Classification|Notes|Correction|Load-Date:.*|Copyright \d{4} .*")
COPYRIGHT = re.compile(r"(Copyright|©) .{0,12}\d{4}")
PART_OF_A_YEAR = re.compile(r"(\b\d\d?\.? \D{3,16}|^(Spring|Summer|Fall|Autumn|Winter),?) \d{4}\b")
PAGE = re.compile(r"Page \d+ of \d+")


def is_nexis(head: str) -> bool:
    lines = [line.strip() for line in head[:200_000].splitlines()]
    if "Body" in lines and ENDS in lines:
        return True
    return any(map(STARTS.fullmatch, lines)) and any(map(FIELD.match, lines))


def read_nexis(name: str, blocks: Iterable[str]) -> Iterator[Text]:
    """Yield each article's headline and body. The file's name has only the download's date."""
    lines, started = list[str](), False
    for line in map(str.strip, lines_of(name, blocks)):
        if line == ENDS:
            yield _uni(name, [line for line in lines if not PAGE.fullmatch(line)])
            lines, started = [], False
        elif STARTS.fullmatch(line):
            if started:
                yield _classic(name, lines)
            lines, started = [], True
        else:
            lines.append(line)
    if started:
        yield _classic(name, lines)


def _classic(name: str, lines: Sequence[str]) -> Text:
    """The publication, the date, the headline, fields, the body, and more fields."""
    paragraphs = [part.strip() for part in "\n".join(lines).split("\n\n") if part.strip()]
    dated = next((n for n, p in enumerate(paragraphs[:5]) if _is_date(p.partition("\n")[0])), None)
    fields, body, is_over = {"publication": "".join(paragraphs[:1])}, list[str](), False
    for paragraph in paragraphs[(dated or 0) + 1 :]:
        if field := FIELD.match(paragraph):
            fields[field[1].lower()] = " ".join(field[2].split())
            is_over = is_over or (len(body) > 1 and field[1] in AFTER.split("|"))
        elif not is_over and not COPYRIGHT.match(paragraph):
            body.append(paragraph)
    date = None if dated is None else paragraphs[dated].partition("\n")[0]
    return _article(name, [fields.pop("headline", ""), *body], date, fields)


def _uni(name: str, lines: Sequence[str]) -> Text:
    """The headline, the publication, the date, fields, "Body", the body, and more fields."""
    start = lines.index("Body") if "Body" in lines else len(lines)
    head, rest = [line for line in lines[:start] if line], lines[start + 1 :]
    end = next((n for n, line in enumerate(rest) if UNI_AFTER.fullmatch(line)), len(rest))
    fields = {f[1].lower(): f[2] for f in map(UNI_FIELD.match, [*head, *rest[end:]]) if f}
    # A list of the articles, with their dates, may stand before the first.
    stop = max((n for n, line in enumerate(head) if COPYRIGHT.match(line)), default=len(head))
    dated = [n for n, line in enumerate(head[:stop]) if n > 1 and _is_date(line)]
    headline, publication, date = head[dated[-1] - 2 : dated[-1] + 1] if dated else ("", "", "")
    body = "\n".join(rest[:end]).strip()
    return _article(name, [headline, body], date, {"publication": publication, **fields})


def _is_date(line: str) -> bool:
    """A year may be part of a title, unless it follows a day or a season: "2 mai 2010"."""
    date = None if ": " in line else parse_date(line)
    return bool(date and (len(date) > 4 or PART_OF_A_YEAR.search(line)))


def _article(name: str, body: Sequence[str], date: str | None, fields: dict[str, str]) -> Text:
    dates = [Dated(date)] if date else []
    if loaded := fields.get("load-date"):
        dates.append(Dated(loaded, "the day of loading into Nexis", Kind.PUBLISHED))
    details = {key: fields.get(key) for key in ("publication", "byline", "section")}
    return Text(name, "\n\n".join(body).strip(), tuple(dates), details, dating_name="")
