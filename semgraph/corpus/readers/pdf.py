"""Read the text layer of a PDF."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import closing

from semgraph.corpus.readers.files import File, UnusableFile
from semgraph.corpus.readers.hyphens import HYPHENS, LINE_END, rejoin
from semgraph.corpus.readers.published import nexis

# A hyphen at the end of a line. The first two are PDFium's marks for one.
BROKEN = re.compile(rf"[\2\ufffe]\s*|[{HYPHENS.removesuffix('=')}] *(?:\r?\n|$)")
LEAST_REPEATS = 3  # pages with the same first or last line, for that to be a running head
HEAD_LINES = 3  # at most, at either end of a page
PAGE_WORDS = {"", "Page", "Pageof", "Seite", "Seitevon"}


def read_pdf(file: File, remarks: list[str]) -> str:
    """Return the text of all pages, without their numbers and running heads."""
    import pypdfium2

    try:
        with closing(pypdfium2.PdfDocument(file.read())) as document:
            pages = [page.get_textpage().get_text_range() for page in document]
    except pypdfium2.PdfiumError:
        raise UnusableFile(
            file.name, "is not a readable PDF: it is damaged, incomplete or has a password."
        ) from None
    pages = [BROKEN.sub("-\n", page) for page in pages]
    # In a Nexis download, the lines below the first recur too, and tell its articles apart.
    for _ in range(1 if nexis.is_nexis("\n".join(pages)) else HEAD_LINES):
        pages = _without_heads([page.splitlines() for page in pages])
    blank = sum(not re.search(r"[^\W\d]", page) for page in pages)
    if blank == len(pages):
        raise UnusableFile(
            file.name, "is a scan without text. Run text recognition (OCR) on it first."
        )
    if blank > len(pages) / 4:
        remarks.append("many pages have no text, and may be scans that need text recognition.")
    return rejoin("\n".join(pages).replace("-\n", f"-{LINE_END}"))


def _without_heads(pages: Sequence[list[str]]) -> list[str]:
    def shape(line: str) -> str:
        return re.sub(r"[\W\d]", "", line)

    pages = [[line for line in page if line.strip()] for page in pages]
    ends = Counter(end for page in pages if page for end in {shape(page[0]), shape(page[-1])})
    numbered = Counter(shape(p[0]) for p in pages if p and re.search(r"^\d+ | \d+$", p[0]))
    heads = PAGE_WORDS | {end for end, count in ends.items() if count >= LEAST_REPEATS}
    heads |= {head for head, count in numbered.items() if count > 1}  # that of a short chapter
    heads.discard(shape(nexis.ENDS))  # it ends many pages, but divides the articles
    return [
        "\n".join(line for n, line in enumerate(p, 1) if 1 < n < len(p) or shape(line) not in heads)
        for p in pages
    ]
