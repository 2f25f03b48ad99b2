"""Plan the passes of a sense encoder, so that a use is read alike whatever is read with it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import polars as pl

from semgraph.models.passages import Passage, Span

WINDOW = 72  # tokens; a longer sentence is read in windows that overlap
MARGIN = 12  # the least context on either side of a use, where the sentence has it


@dataclass(frozen=True)
class Tokens:
    """A `tokenizers.Tokenizer`, and the ids that it puts before and after a text."""

    tokenizer: Any
    before: list[int]
    after: list[int]


def window(token: int, length: int) -> int:
    """Return where the window starts in which a token of a sentence is most central.

    >>> window(30, 60), window(30, 120), window(70, 120)
    (0, 0, 48)
    """
    spare = length - WINDOW
    if spare <= 0:
        return 0
    steps = -(-spare // (WINDOW - 2 * MARGIN))
    step = min(max(round((token - WINDOW / 2) * steps / spare), 0), steps)
    return spare * step // steps


def plan(tokens: Tokens, uses: pl.DataFrame) -> list[Passage]:
    """Return passages, shortest first, that read each row of `text`, `start` and `end` once."""
    sentences = defaultdict(list)
    for row, (text, start, end) in enumerate(uses.select("text", "start", "end").iter_rows()):
        sentences[text].append((start, end, row))
    encodings = tokens.tokenizer.encode_batch(list(sentences), add_special_tokens=False)
    passages = []
    for run, encoding in zip(sentences.values(), encodings, strict=True):
        ids, offsets = encoding.ids, encoding.offsets
        starts, ends = [start for start, _ in offsets], [end for _, end in offsets]
        windows: dict[int, list[Span]] = defaultdict(list)
        for start, end, row in run:
            first = bisect_right(ends, start)
            at = window(first, len(ids))
            last = max(min(bisect_left(starts, end), at + WINDOW), first + 1)
            shift = len(tokens.before) - at
            windows[at].append((first + shift, last + shift, row))
        passages += [
            Passage([*tokens.before, *ids[at : at + WINDOW], *tokens.after], spans)
            for at, spans in windows.items()
        ]
    return sorted(passages, key=lambda passage: len(passage.ids))


def marked(passages: list[Passage], opening: int, closing: int) -> list[Passage]:
    """Give each use a passage of its own, with marks around the word, to be read as a whole."""
    return [
        Passage(
            [*p.ids[:start], opening, *p.ids[start:end], closing, *p.ids[end:]],
            [(0, len(p.ids) + 2, row)],
        )
        for p in passages
        for start, end, row in p.spans
    ]
