"""How long a build will take, without loading a model.

The rates are fitted to the steps of builds of the demo's corpus, on two cores with VNNI.
"""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from semgraph.models import sequential, word2vec
from semgraph.progress import Step
from semgraph.settings import FEWEST_USES, SMALL_ENGLISH, Settings, masked_uses

SUGGESTED = 12  # target words, when none are given

# A content word's part of a text, by its rank in frequency.
RANKS = np.arange(1, 20_001)
RATES = 0.1 / (RANKS + 35) / (1 + (RANKS / 2500) ** 2)
CONTENT = 0.46  # of a text's words
TOKENS = 1.2  # for each word
PASSAGE = 40  # words read around a use, at the most

# Seconds on one core.
LOADING = 8.0
A_WORD = 4.5e-6  # read, tagged and indexed
SKIP_GRAM, SEQUENTIAL = 2.6e-6, 3.6e-6  # for a content word in one pass
TUNING, TUNING_LAYER = 8e-4, 5.3e-5  # for a token, and more for each layer under it
TUNING_WHOLE_LAYER = 3.2e-4  # more again, where every weight learns: three passes in float32
A_LAYER = 5.4e-5  # for a word, in 8 bits
SENSE_LAYERS, SMALL_SENSE_LAYERS = 11, 2  # a sense encoder's cost, in the masked model's layers
SORTING = 7e-4  # for a use
SEARCHING = 0.6  # for the earliest uses, as a part of reading the samples
WITHOUT_VNNI = 2.3  # times as slow
NEIGHBOURS_OF_ONE = (14, 28)  # words in the first and the second layer of a period's graph
SHARING = 0.85  # words share neighbours, so their number grows only as this power


class Timed(NamedTuple):
    step: Step
    seconds: float


class Machine(NamedTuple):
    cores: int
    vnni: bool
    gpu: bool = False


def forecast(
    words: Sequence[int], sentence_length: float, settings: Settings, machine: Machine
) -> list[Timed]:
    """Return the steps of a build of periods with so many words, and the seconds of each."""
    sample_sizes, cores = settings.sample_sizes, machine.cores
    depth = 6 if "distil" in settings.model else 12
    sense_depth = SMALL_SENSE_LAYERS if settings.sense_model == SMALL_ENGLISH else SENSE_LAYERS
    slow = 1 if machine.vnni or machine.gpu else WITHOUT_VNNI
    targets = len(settings.words) or SUGGESTED
    content = [round(CONTENT * count) for count in words]

    a_word_read = A_LAYER * slow * sense_depth / cores
    unread = 1.0  # of the text; the sense encoder reads no sentence twice

    def by_period(seconds: Sequence[float]) -> float:
        """A period stays on one core."""
        return max(*seconds, float(np.mean(seconds)) * ceil(len(seconds) / cores))

    def reading(
        size: int, chance: np.ndarray, sample_size: int | None, masked: int, seen: float
    ) -> float:
        """Seconds for a sample of each word that is wanted with this chance."""
        hidden, shown = _words_read(
            size, min(sentence_length, PASSAGE), chance, sample_size, settings
        )
        return A_LAYER * slow * (masked * hidden + seen * shown) / cores

    def once(seconds: float) -> float:
        """Seconds for the part of a reading that earlier ones have left."""
        nonlocal unread
        seconds *= unread
        unread = max(0.0, unread - seconds / a_word_read / max(1, sum(words)))
        return seconds

    def analysing(
        uses_step: Step,
        senses_step: Step,
        search_step: Step,
        chance: np.ndarray,
        sample_size: int | None,
    ) -> list[Timed]:
        uses = sum(float(chance @ np.minimum(RATES * size, sample_size or size)) for size in words)
        alone = sum(reading(size, chance, sample_size, 0, sense_depth) for size in words)
        return [
            Timed(uses_step, once(alone)),
            Timed(senses_step, SORTING * uses / min(2, cores)),
            Timed(search_step, once(SEARCHING * alone)),
        ]

    def masking(step: Step, chance: np.ndarray, sample_size: int | None) -> Timed:
        masked = masked_uses(sample_size)
        return Timed(step, sum(reading(size, chance, masked, depth, 0) for size in words))

    def surrounding(step: Step, count: int, known: np.ndarray) -> Timed:
        seconds = 0.0
        for size, tokens in zip(words, content, strict=True):
            real = RATES * size >= max(FEWEST_USES, word2vec.min_count(settings.vectors, tokens))
            pool = max(1, real.sum())
            inner, outer = (
                real * (1 - known) * (1 - np.exp(-new * min(count, pool) ** SHARING / pool))
                for new in NEIGHBOURS_OF_ONE
            )
            seconds += reading(size, inner, sample_sizes.neighbour, depth, 0)
            leaves = reading(size, np.maximum(inner, outer), sample_sizes.leaf, 0, sense_depth)
            seconds += unread * leaves
        return Timed(step, seconds)

    skip_gram = [SKIP_GRAM * n * word2vec.epochs(settings.vectors, n) for n in content]
    in_order = [SEQUENTIAL * n * sequential.epochs(settings.sequential, n) for n in content]
    lead_in = sum(in_order[period] for period in sequential.lead_in(len(words)))
    tuned = [min(TOKENS * size, settings.tuning.tokens or np.inf) for size in words]
    whole = 0 if settings.tuning.rank else TUNING_WHOLE_LAYER * depth
    a_token = (TUNING + TUNING_LAYER * depth + whole) * settings.tuning.epochs
    tuning = by_period([a_token * n for n in tuned])
    chosen = (RANKS <= 500) * min(1, targets / 500)
    indexed = 1.0 * (settings.vocabulary >= RANKS)
    steps = [
        Timed(Step.READING, 0.1 * A_WORD * sum(words)),
        Timed(Step.LOADING, LOADING),
        Timed(Step.INDEXING, A_WORD * sum(words)),
        Timed(Step.VECTORS, by_period(skip_gram)),
    ]
    steps += analysing(
        Step.TARGET_USES, Step.TARGET_SENSES, Step.TARGET_EARLIEST, chosen, sample_sizes.target
    )
    if settings.vocabulary:
        steps += analysing(
            Step.INDEX_USES, Step.INDEX_SENSES, Step.INDEX_EARLIEST, indexed, sample_sizes.indexed
        )
    steps.append(Timed(Step.READY, 0))
    middle = [
        Timed(Step.TUNING, 0.85 * tuning * slow**0.5),
        Timed(Step.CHECKING, 0.15 * tuning * slow**0.5),
        masking(Step.TARGET_SUBSTITUTES, chosen, sample_sizes.target),
        surrounding(Step.TARGET_NEIGHBOURS, targets, chosen),
    ]
    # The sequential vectors train on one core beside these steps, and the rest is waited for.
    beside, others = lead_in + sum(in_order), sum(step.seconds for step in middle)
    shared = min(beside, others)
    steps += [Timed(task, seconds * (1 + shared / cores / others)) for task, seconds in middle]
    steps.append(Timed(Step.SEQUENTIAL, beside - shared))
    if settings.vocabulary:
        steps.append(masking(Step.INDEX_SUBSTITUTES, indexed, sample_sizes.indexed))
        steps.append(surrounding(Step.INDEX_NEIGHBOURS, settings.vocabulary, indexed))
    return [*steps, Timed(Step.EXPORTING, 0.1 * targets * len(words))]


def _words_read(
    size: int, passage: float, chance: np.ndarray, sample_size: int | None, settings: Settings
) -> tuple[float, float]:
    """Return the words that pass through the masked model and the encoder for one period's sample.

    Every word takes its uses from the start of one order of sentences. Early on, a sentence holds
    many wanted uses. Further on only the rare words still want any, and each costs a sentence.
    """
    places = np.concatenate([[0], np.geomspace(1, max(size, 1), 80)])
    filled = np.searchsorted(-RATES, -(sample_size or np.inf) / places.clip(1e-9), side="right")
    wanted = np.append(np.cumsum((chance * RATES)[::-1])[::-1], 0)[filled]
    shown = 1 - np.exp(-passage * wanted)
    hidden = np.maximum(shown, wanted / (settings.sample_sizes.masked or 1 / passage))
    return float(np.trapezoid(hidden, places)), float(np.trapezoid(shown, places))


def until_ready(steps: Sequence[Timed]) -> float:
    """Return the seconds until the senses and the ranking can be opened."""
    tasks = [step.step for step in steps]
    return sum(
        step.seconds for step in steps[: tasks.index(Step.READY) if Step.READY in tasks else None]
    )
