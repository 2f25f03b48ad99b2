"""Choose fonts that have a picture's letters."""

from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font

# Journals ask for the first. The second has its widths, and the last comes with matplotlib.
USUAL = ("Arial", "Liberation Sans", "DejaVu Sans")


def choose_fonts(text: str) -> tuple[list[str], str]:
    """Return the font to draw in and those that supply what it lacks, and the letters none has.

    >>> fonts, missing = choose_fonts("Georgian: ჟ")
    >>> fonts[0] in USUAL, "DejaVu Sans" in fonts, missing
    (True, True, '')
    """
    files = {
        font.name: font.fname
        for font in fontManager.ttflist
        if (font.style, font.weight) == ("normal", 400)
        and not font.name.startswith(("Last Resort", "."))  # these have a box for every letter
    }
    others = sorted(files.keys() - set(USUAL), key=lambda name: ("Sans" not in name, name))
    chosen: list[str] = []
    missing = [letter for letter in dict.fromkeys(text) if letter.isprintable()]
    for family in [name for name in USUAL if name in files] + others:
        font = FT2Font(files[family])
        left = [letter for letter in missing if not font.get_char_index(ord(letter))]
        if not chosen or left != missing:
            chosen.append(family)
        if not (missing := left):
            break
    return chosen, "".join(missing)
