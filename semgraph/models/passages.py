"""Plan the passes of an encoder: which stretch of which sentence, and which uses it reads."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from semgraph.models.encoder import Encoder
from semgraph.models.hardware import device, on_device

CONTEXT = 24  # tokens kept on either side of a use
LONGEST = 160  # tokens in a passage, beyond which a sentence is read in parts
LONGEST_USE = 32  # tokens of one use; only a run of garbage is longer
Span = tuple[int, int, int]  # first token, one past the last, and the use's row


@dataclass(frozen=True)
class Passage:
    """One input sequence, and where in it each use stands."""

    ids: list[int]
    spans: list[Span]


def plan(encoder: Encoder, uses: pl.DataFrame, masked: float | None) -> list[Passage]:
    """Return passages, shortest first, that read each row of `uses` exactly once.

    `uses` has `text`, `start` and `end`; rows with one text share passages.
    With `masked` None the uses stay visible. Otherwise each becomes one mask, and
    masks take up to that part of a passage, so 0 masks each use alone.
    """
    sentences = _by_sentence(uses.select("text", "start", "end"))
    encodings = encoder.tokenizer.encode_batch(list(sentences), add_special_tokens=False)
    passages = []
    for run, encoding in zip(sentences.values(), encodings, strict=True):
        ids, offsets = encoding.ids, encoding.offsets
        starts, ends = [start for start, _ in offsets], [end for _, end in offsets]
        spans = []
        for start, end, row in run:
            first = bisect_right(ends, start)
            last = max(bisect_left(starts, end), first + 1)
            spans.append((first, min(last, first + LONGEST_USE), row))
        for near in _stretches(sorted(spans)):
            for group in [near] if masked is None else _mask_groups(near, len(ids), masked):
                passages.append(_passage(encoder, ids, group, hide=masked is not None))
    return sorted(passages, key=lambda passage: len(passage.ids))


def _by_sentence(uses: pl.DataFrame) -> dict[str, list[tuple]]:
    """Group rows by their first column, with each row's number at its end."""
    sentences: dict[str, list[tuple]] = {}
    for row, (text, *rest) in enumerate(uses.iter_rows()):
        sentences.setdefault(text, []).append((*rest, row))
    return sentences


def _stretches(spans: list[Span]) -> Iterator[list[Span]]:
    near = [spans[0]]
    for span in spans[1:]:
        if span[0] - near[-1][1] > 2 * CONTEXT or span[1] - near[0][0] > LONGEST - 2 * CONTEXT:
            yield near
            near = []
        near.append(span)
    yield near


def _mask_groups(spans: list[Span], length: int, part: float) -> list[list[Span]]:
    """Deal the spans out like cards, so that masks in one passage lie far apart."""
    window = min(length, spans[-1][1] + CONTEXT) - max(0, spans[0][0] - CONTEXT)
    room = max(1, round(window * part))
    groups: list[list[Span]] = [[] for _ in range(-(-len(spans) // room))]
    for turn, span in enumerate(spans):
        order = groups[turn % len(groups) :] + groups[: turn % len(groups)]
        free = (g for g in order if not g or (len(g) < room and g[-1][1] < span[0]))
        group = next(free, None)
        if group is None:
            groups.append([span])
        else:
            group.append(span)
    return [group for group in groups if group]


def _passage(encoder: Encoder, ids: list[int], spans: list[Span], hide: bool) -> Passage:
    at = max(0, spans[0][0] - CONTEXT)
    stop = max(end for _, end, _ in spans) + CONTEXT
    if not hide:
        moved = [(start - at + 1, end - at + 1, row) for start, end, row in spans]
        return Passage([encoder.first, *ids[at:stop], encoder.last], moved)
    tokens, masks = [encoder.first], []
    for start, end, row in spans:
        tokens += [*ids[at:start], encoder.mask]
        masks.append((len(tokens) - 1, len(tokens), row))
        at = end
    return Passage([*tokens, *ids[at:stop], encoder.last], masks)


def batches(passages: Sequence[Passage]) -> Iterator[list[Passage]]:
    """Group passages by tokens: few enough to stay in a core's cache, or enough to fill a GPU."""
    room = 288 if device().type == "cpu" else 8192
    batch: list[Passage] = []
    tokens = 0
    for passage in passages:
        batch.append(passage)
        tokens += len(passage.ids)
        if tokens >= room:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch


def read_all(
    read: Callable[[list[Passage]], tuple[list[int], dict[str, np.ndarray]]],
    passages: Sequence[Passage],
    advance: Callable[[int], None],
) -> dict[str, np.ndarray]:
    """Call `read` on each batch, and return its arrays in the order of the uses' rows."""
    rows: list[int] = []
    parts: dict[str, list[np.ndarray]] = {}
    for done, found in on_device(read, batches(passages)):
        rows += done
        for name, values in found.items():
            parts.setdefault(name, []).append(values)
        advance(len(done))
    return {name: np.concatenate(values)[np.argsort(rows)] for name, values in parts.items()}


def places(batch: Sequence[Passage]) -> tuple[list[int], list[int], list[int]]:
    """Return the rows that a batch reads, its tokens to read, and which row each belongs to."""
    rows: list[int] = []
    tokens: list[int] = []
    owners: list[int] = []
    offset = 0
    for passage in batch:
        for start, end, row in passage.spans:
            tokens += range(offset + start, offset + end)
            owners += [len(rows)] * (end - start)
            rows.append(row)
        offset += len(passage.ids)
    return rows, tokens, owners
