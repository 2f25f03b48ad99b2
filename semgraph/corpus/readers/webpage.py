"""Read HTML: the text that a visitor reads, and the date that the page gives for it."""

import re

from lxml import etree, html

from semgraph.corpus.dates.evidence import Dated, Kind
from semgraph.corpus.dates.parsing import year_of
from semgraph.corpus.readers.files import UnusableFile
from semgraph.corpus.readers.text import Text

LEFT_OUT = etree.XPath(
    ".//head | .//script | .//style | .//noscript | .//template | .//nav | .//aside | .//button"
    " | .//select | .//textarea | .//iframe | .//svg | .//*[@hidden or @role='navigation']"
    # Project Gutenberg's header and footer say where its books begin and end.
    " | (.//footer | .//header[not(ancestor::article | ancestor::main)])"
    "[not(starts-with(@id, 'pg-'))]"
    " | .//body//*[@style][contains(translate(@style, ' ', ''), 'display:none')]"
    " | .//body//*[@class][re:test(@class, '(^| )(pagenum|pageno|fnanchor)( |$)')]"
    " | .//body//*[@class | @id][.//a][not(.//p)]"
    "[re:test(concat(@class, ' ', @id), '(^|[ _-])(nav|navbar|navigation|menu|breadcrumbs?)( |$)')]"
    " | .//sup[a or parent::a]",  # the mark of a note
    namespaces={"re": "http://exslt.org/regular-expressions"},
)
BLOCKS = (
    *("p", "div", "li", "dt", "dd", "tr", "blockquote", "pre", "hr", "section", "article"),
    *("figcaption", "caption", "header", "footer", "center", "address", "ul", "ol", "table"),
    *("h1", "h2", "h3", "h4", "h5", "h6"),
)
LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]+)"')  # in schema.org's JSON-LD
LEAST_MAIN = 0.25  # of a page's text; a smaller `article` is the teaser of another page
DATE_NAMES = (
    *("dc.date.created", "article:published_time", "datepublished", "citation_publication_date"),
    *("dc.date.issued", "dcterms.issued", "dc.date", "dcterms.date", "pubdate", "date"),
)


def read_webpage(name: str, markup: str) -> Text:
    """Return a page's one `article` or `main` if it has such, or else its body."""
    try:
        page = html.document_fromstring(
            markup.encode(), html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
        )
    except etree.LxmlError:
        raise UnusableFile(name, "is not readable HTML.") from None
    dates = _dates(page)
    title = page.findtext(".//title")
    for element in LEFT_OUT(page):
        element.drop_tree()
    for text in page.xpath("//text()[not(ancestor::pre)]"):
        setattr(text.getparent(), "tail" if text.is_tail else "text", re.sub(r"\s+", " ", text))
    for element in page.iter("br", "td", "th", *BLOCKS):
        edge = "\n\n" if element.tag in BLOCKS else "\n" if element.tag == "br" else " "
        element.text = edge * (element.tag != "br") + (element.text or "")
        element.tail = edge + (element.tail or "")
    main = (found[0] for tag in ("article", "main") if len(found := page.xpath(f"//{tag}")) == 1)
    whole = page.text_content()
    texts = (part.text_content() for part in main)
    text = next((t for t in texts if len(t.split()) >= LEAST_MAIN * len(whole.split())), whole)
    lines = "\n".join(line.strip() for line in text.splitlines())
    return Text(name, re.sub(r"\n{3,}", "\n\n", lines).strip(), tuple(dates[:1]), {"title": title})


def _dates(page: html.HtmlElement) -> list[Dated]:
    about = {
        (meta.get("property") or meta.get("name") or meta.get("itemprop") or "").lower(): content
        for meta in page.iter("meta")
        if (content := meta.get("content"))
    }
    linked = "".join(page.xpath("//script[@type='application/ld+json']/text()"))
    times = page.xpath(
        "//time[@pubdate or @itemprop='datePublished']/@datetime"
        " | //article[count(//article) = 1]//header//time/@datetime"
    )
    found = [
        *((about[name], f"the meta tag {name}") for name in DATE_NAMES if name in about),
        *((date, "its datePublished") for date in LINKED_DATE.findall(linked)),
        *((str(date), "the time element of its article") for date in times),
    ]
    return [Dated(date, source, Kind.PUBLISHED) for date, source in found if year_of(date)]
