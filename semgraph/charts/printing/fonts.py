"""Choose fonts that have a picture's letters."""

from functools import cache

from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.ft2font import FT2Font

# Journals ask for the first. The second has its widths, and the last comes with matplotlib.
USUAL = ("Arial", "Liberation Sans", "DejaVu Sans")


@cache
def _installed() -> list[str]:
    # Last Resort has a box for every letter.
    names = {font.name for font in fontManager.ttflist if not font.name.startswith(("Last", "."))}
    others = sorted(names - set(USUAL), key=lambda name: ("Sans" not in name, name))
    return [name for name in USUAL if name in names] + others


@cache
def _family_of(letter: str) -> str | None:
    return next(
        (family for family in _installed() if _font(family).get_char_index(ord(letter))), None
    )


@cache
def _font(family: str) -> FT2Font:
    return FT2Font(fontManager.findfont(FontProperties(family=[family])))


def families(text: str) -> list[str]:
    """Return the font to draw in, followed by those that have the letters it lacks."""
    needed = {_family_of(letter) for letter in set(text) if letter.isprintable()}
    return [family for family in _installed() if family in needed or family == _installed()[0]]


def undrawable(text: str) -> str:
    """Return the letters that no font on this machine has. A PNG shows a box for each."""
    return "".join(c for c in dict.fromkeys(text) if c.isprintable() and not _family_of(c))
