"""Find boilerplate, so that it counts once: running heads, rubrics and pasted passages."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from semgraph.corpus.chunks import Chunks, grouped

REACH = 4  # words on either side that must recur with a word for its passage to be a repeat
SHORTEST_PASSAGE = 7
PASSAGE_COPIES = 3
HEADING_COPIES = 20
MIX = np.uint64(0x9E3779B97F4A7C15)


class Copies:
    """Finds the items whose key comes at least `least` times, all but the first of each."""

    def __init__(self, least: int) -> None:
        self._least, self._keys, self._sizes = least, Chunks(), list[int]()

    def add(self, keys: np.ndarray, where: np.ndarray) -> None:
        places = (np.flatnonzero(where) + sum(self._sizes)).astype(np.uint32)
        self._keys.append(pl.DataFrame({"key": keys[where], "place": places}))
        self._sizes.append(len(keys))

    def found(self) -> list[pl.Series]:
        """Return a mark for each item, divided as they were added."""
        marks, key, apart = np.zeros(sum(self._sizes), bool), pl.col("key"), self._least - 1
        for part in grouped(self._keys, "key"):
            # Sorting numbers is quicker than counting them, and leaves few to look at.
            keys = np.sort(part["key"].to_numpy())
            recurring = pl.Series(keys[apart:][keys[apart:] == keys[:-apart]]).unique()
            later = part.filter(key.is_in(recurring.implode())).filter(~key.is_first_distinct())
            marks[later["place"].to_numpy()] = True
        return [pl.Series(some) for some in np.split(marks, np.cumsum(self._sizes)[:-1])]


class Repeats:
    """Marks what only repeats an earlier part of one period.

    A word is boilerplate if the passage around it recurs, or if it stands in or right after a
    heading that recurs, as in "Paid Notice: Deaths".
    """

    def __init__(self) -> None:
        self._sentences, self._passages = Copies(2), Copies(PASSAGE_COPIES)
        self._headings, self._headed = Copies(HEADING_COPIES), Copies(HEADING_COPIES)

    def add(self, sentences: pl.Series, words: pl.DataFrame) -> None:
        """Add the next sentences, and their words in order.

        Each has its `sentence`, a `spelling` id, and `marked` if a colon or the like precedes it.
        """
        self._sentences.add(sentences.hash().to_numpy(), np.ones(len(sentences), bool))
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
        self._passages.add(passage, length >= SHORTEST_PASSAGE)

        opens = np.diff(sentence.astype(np.int64), prepend=-1) != 0
        after_mark = words["marked"].to_numpy() & ~opens
        part = np.cumsum(opens | after_mark) - 1
        segments = np.add.reduceat(hashes, np.flatnonzero(opens | after_mark))
        divided = np.isin(sentence, sentence[after_mark], kind="table")
        self._headings.add(segments[part] * MIX + hashes, divided)
        self._headed.add(segments[part - 1] * MIX + hashes, after_mark)

    def found(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield for each addition which sentences are repeats, and which words are boilerplate."""
        kinds = (self._sentences, self._passages, self._headings, self._headed)
        for again, passage, heading, headed in zip(*map(Copies.found, kinds), strict=True):
            yield again.to_numpy(), (passage | heading | headed).to_numpy()
