"""A stand-in for a linguist who tells the demo's railway cars from its automobiles."""

import re
from functools import cache

import semgraph

RAILWAY = r"(?i)rail(way|road)|freight|postal|couplers|train"


@cache
def _dates():
    return dict(semgraph.open().concordance("car").select("text", "date").iter_rows())


def sense_of_car(text):
    """No address means an automobile before 1925. None is “can't tell”."""
    if re.search(RAILWAY, text):
        return "railway" if _dates()[text] < "1960" else None
    return "railway" if _dates()[text] < "1925" else "automobile"
