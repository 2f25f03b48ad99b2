"""Join the words that the end of a printed line broke in two."""

import re
from collections import Counter

HYPHENS = "-‐‑\u00ad¬⸗="
LINE_END = "\3"  # a marker that XML cannot hold
PARAGRAPH = "\2"
# A quotation may repeat its mark at the start of every line.
BROKEN = re.compile(
    rf"(?<![\w\u0300-\u036f])([^\W\d_][\w\u0300-\u036f]*+)[{HYPHENS}][ {PARAGRAPH}]*+{LINE_END}"
    rf"[ {PARAGRAPH}{LINE_END}]*+„?(?=([^\W\d_]\w*))"
)
WORD = re.compile(r"\w+(?:-\w+)?")
CONJUNCTIONS = {"und", "oder", "bis", "sowie", "vnd", "vnnd", "and", "or", "och", "og", "eller"}


def rejoin(text: str) -> str:
    """Return a text without its `LINE_END`s. Its other words show which hyphens belong.

    >>> rejoin("Geſell-\\3ſchaft, Nord-\\3See, Ein-\\3und Aus,\\3well-\\3known and well-known")
    'Geſellſchaft, Nord-See, Ein- und Aus, well-known and well-known'
    """
    counts = Counter[str]()

    def joined(match: re.Match[str]) -> str:
        if not counts:
            counts.update(WORD.findall(text.lower()))
        left, right = match[1], match[2]
        whole, compound = (counts[f"{left}{hyphen}{right}".lower()] for hyphen in ("", "-"))
        if whole > compound:
            return ""
        if right in CONJUNCTIONS:
            return "- "
        return "-" if compound or (right[0].isupper() and not left.isupper()) else ""

    return BROKEN.sub(lambda match: match[1] + joined(match), text).replace(LINE_END, " ")
