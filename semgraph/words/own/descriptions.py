"""What senses are called and what they mean, once the user has had a say."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from semgraph.analysis.descriptions import Description, sense_id
from semgraph.words.own.placing import Placed

STORED = {"labels": None, "definitions": None, "unlisted": False, "named": False}


def still_stored(
    placed: Placed, stored: Mapping[str, Any], origins: Mapping[int, list[int]]
) -> dict[str, list[Any]]:
    """Return what the build said of the senses that are still its own, under their numbers now."""
    same = {sense: found[0] for sense, found in origins.items() if len(found) == 1}
    numbers = range(max(placed.senses, default=-1) + 1)
    return {
        column: [stored[column][same[n]] if n in same else nothing for n in numbers]
        for column, nothing in STORED.items()
        if stored.get(column)
    }


def with_own(placed: Placed, described: Mapping[str, Description]) -> dict[str, Description]:
    """Put the user's names and definitions in the place of the machine's."""
    found = {n: described.get(sense_id(n), Description("", (), ())) for n in placed.shown}
    names = placed.names({n: about.label or about.phrase for n, about in found.items()})
    own = dict(described)
    for n, about in found.items():
        if definition := placed.senses[n].definition:
            about = replace(about, definition=definition, unlisted=False)
        named = about.named or bool(placed.senses[n].name) or not (about.label or about.phrase)
        own[sense_id(n)] = replace(about, label=names[n], named=named)
    return own
