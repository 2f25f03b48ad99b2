"""Read Word files (.docx)."""

import io
import zlib
from zipfile import BadZipFile

from semgraph.corpus.readers.files import File, UnusableFile

# Tracked changes count as accepted. Word keeps each text box twice, outside the running text.
PARAGRAPHS = ".//w:p[not(ancestor::w:txbxContent)]"
RUNS = (
    ".//w:r[not(ancestor::w:txbxContent or ancestor::w:del or ancestor::w:moveFrom"
    " or w:rPr/w:vanish[not(@w:val='0' or @w:val='false')])]"
)


def read_word(file: File) -> str:
    """Return the paragraphs, with those in tables, and without notes, headers and comments."""
    import docx

    data = io.BytesIO(file.read_package())
    try:
        body = docx.Document(data).element.body
    except (BadZipFile, zlib.error, KeyError, ValueError, SyntaxError, RuntimeError, EOFError):
        raise UnusableFile(
            file.name, "is not a readable Word file. Save it again as .docx, without a password."
        ) from None
    for mark in body.xpath(".//w:br"):
        mark.attrib.clear()  # or the words on either side of a page break would be joined
    paragraphs = ("".join(run.text for run in p.xpath(RUNS)) for p in body.xpath(PARAGRAPHS))
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph.strip())
