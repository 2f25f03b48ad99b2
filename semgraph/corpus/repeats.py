"""Find boilerplate, so that it counts once: running heads, rubrics and pasted passages."""

import numpy as np
import polars as pl

REACH = 4  # words on either side that must recur with a word for its passage to be a repeat
SHORTEST_PASSAGE = 7
PASSAGE_COPIES = 3
HEADING_COPIES = 20
MIX = np.uint64(0x9E3779B97F4A7C15)


def boilerplate(words: pl.DataFrame) -> np.ndarray:
    """Mark the words of one period that only repeat an earlier copy of their surroundings.

    `words` is in text order, with `sentence`, a `spelling` id, and `marked` where a colon, a bar
    or the like comes before the word. A word is boilerplate if the passage around it recurs, or
    if it stands in or right after a heading that recurs, as in "Paid Notice: Deaths".
    """
    sentence = words["sentence"].to_numpy()
    hashes = (words["spelling"].to_numpy().astype(np.uint64) + np.uint64(1)) * MIX
    hashes = (hashes ^ (hashes >> np.uint64(29))) * MIX

    passage, length = hashes.copy(), np.ones(len(words), np.uint8)
    for step in range(1, REACH + 1):
        together = sentence[step:] == sentence[:-step]
        passage[step:] += hashes[:-step] * together * np.uint64(4 * step + 1)
        passage[:-step] += hashes[step:] * together * np.uint64(4 * step + 3)
        length[step:] += together
        length[:-step] += together
    repeat = _later_copies(passage, length >= SHORTEST_PASSAGE, PASSAGE_COPIES)

    opens = np.diff(sentence.astype(np.int64), prepend=-1) != 0
    after_mark = words["marked"].to_numpy() & ~opens
    part = np.cumsum(opens | after_mark) - 1
    wholes = np.add.reduceat(hashes, np.flatnonzero(opens | after_mark))
    divided = np.isin(sentence, sentence[after_mark], kind="table")
    repeat |= _later_copies(wholes[part] * MIX + hashes, divided, HEADING_COPIES)
    repeat |= _later_copies(wholes[part - 1] * MIX + hashes, after_mark, HEADING_COPIES)
    return repeat


def _later_copies(keys: np.ndarray, where: np.ndarray, copies: int) -> np.ndarray:
    key = pl.col("key")
    later = ~key.is_first_distinct() & (pl.len().over(key) >= copies)
    found = np.zeros(len(keys), bool)
    found[where] = pl.DataFrame({"key": keys[where]}).select(later).to_series().to_numpy()
    return found
