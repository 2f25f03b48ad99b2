"""Read HTML: the text that a visitor reads, and the date that the page gives for it."""

import re

from lxml import etree, html

from semgraph.corpus.dates.evidence import Dated, Kind
from semgraph.corpus.dates.parsing import year_of
from semgraph.corpus.readers.files import UnusableFile
from semgraph.corpus.readers.text import Text

LEFT_OUT = (
    ".//head | .//script | .//style | .//noscript | .//template | .//nav | .//aside | .//footer"
    " | .//button | .//select | .//svg | .//*[@hidden or @role='navigation' or @class='pagenum']"
    " | .//header[not(ancestor::article or ancestor::main)]"
)
BLOCKS = (
    *("p", "div", "li", "dt", "dd", "tr", "blockquote", "pre", "hr", "section", "article"),
    *("figcaption", "caption", "header", "h1", "h2", "h3", "h4", "h5", "h6"),
)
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
    about = {
        (meta.get("property") or meta.get("name") or meta.get("itemprop") or "").lower(): content
        for meta in page.iter("meta")
        if year_of(content := meta.get("content", ""))
    }
    dates = [Dated(about[k], f"the meta tag {k}", Kind.PUBLISHED) for k in DATE_NAMES if k in about]
    title = page.findtext(".//title")
    for element in page.xpath(LEFT_OUT):
        element.drop_tree()
    for text in page.xpath("//text()[not(ancestor::pre)]"):
        setattr(text.getparent(), "tail" if text.is_tail else "text", re.sub(r"\s+", " ", text))
    for element in page.iter("br", "td", "th", *BLOCKS):
        edge = "\n\n" if element.tag in BLOCKS else "\n" if element.tag == "br" else " "
        element.text = edge * (element.tag != "br") + (element.text or "")
        element.tail = edge + (element.tail or "")
    main = (found[0] for tag in ("article", "main") if len(found := page.xpath(f"//{tag}")) == 1)
    lines = "\n".join(line.strip() for line in next(main, page).text_content().splitlines())
    return Text(name, re.sub(r"\n{3,}", "\n\n", lines).strip(), tuple(dates[:1]), {"title": title})
