"""Undo the spaces that a tokeniser put into running text."""

import re

from semgraph.corpus.readers.tagged import CLOSES, OPENS

LOOSE = re.compile(rf"(?i) +(?=(?:{CLOSES.pattern})(?!\S))|(?<=[{re.escape(OPENS)}]) +")


def closed_up(text: str) -> str:
    """
    >>> closed_up("We ca n't go ( yet ) , it 's late .")
    "We can't go (yet), it's late."
    """
    return re.sub(r" *\n *", "\n", LOOSE.sub("", text))
