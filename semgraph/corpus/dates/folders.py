"""Folders as periods, for corpora whose texts have no dates."""

import re
from collections import defaultdict
from collections.abc import Iterable

FOLDER = "folder"  # as a period column, it means the folder that each file is in
# Words that put periods in order without a number.
STAGES = {
    word: str(rank)
    for rank, words in enumerate(
        ("early earlier old before pre", "middle mid during", "late later new modern after post")
    )
    for word in words.split()
}
PLACE = re.compile(rf"(?<!\d)\d\d?(?!\d)|(?<![a-z])(?:{'|'.join(STAGES)})(?![a-z])")


def top_folders(names: Iterable[str]) -> list[str]:
    """Return the folders at which the files' paths first part.

    >>> top_folders(["c/README", "c/tudor/a/1.txt", "c/stuart/2.txt"])
    ['c/stuart/', 'c/tudor/']
    """
    folders = {name[: name.rfind("/") + 1] for name in names}
    start = 0
    while True:
        found = {f[: f.index("/", start) + 1] for f in folders if len(f) > start}
        if len(found) != 1:
            return sorted(found)
        start = len(found.pop())


def series(folders: Iterable[str]) -> list[str]:
    """Return the folders whose names say their order, if there are two or more.

    >>> series(["corpus1/", "corpus2/", "truth/"]), series(["fiction/", "news/"])
    (['corpus1/', 'corpus2/'], [])
    """
    alike = defaultdict(list)
    for folder in folders:
        alike[PLACE.sub("#", folder.lower())].append(folder)
    return max((found for found in alike.values() if len(found) > 1), key=len, default=[])


def in_order(name: str) -> list[str]:
    """Return a key that sorts "phase 2" before "phase 10", and "before" before "after"."""
    numbered = PLACE.sub(lambda place: STAGES.get(place[0], place[0]), name.lower())
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", numbered)]
