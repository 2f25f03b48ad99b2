"""The stages that learn from each period: word vectors, and the masked model's tops."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from safetensors.torch import load_file, save_file

from semgraph.build.progress import Progress
from semgraph.build.vectors import train_period
from semgraph.corpus.sampling import priority
from semgraph.models import tuning, word2vec
from semgraph.models.hardware import cores, side_by_side, workers
from semgraph.models.masked import MaskedModel, Weights
from semgraph.settings import Settings
from semgraph.store.manifest import intact
from semgraph.store.texts import Texts
from semgraph.store.writing import replacing

OTHERS = 5  # the most other periods whose tops are scored on a period's held-out sentences
SHORT_SENTENCE = 5  # tokens; so many sentences as this allows are fetched to fill a budget


def train_vectors(folder: Path, texts: Texts, settings: Settings, progress: Progress) -> None:
    tokens = texts.distinct.sum(0).tolist()
    work = [count * word2vec.epochs(settings.vectors, count) for count in tokens]
    progress.start("Training word vectors", sum(work))

    def train(period: int) -> None:
        train_period(
            folder, texts, settings, period, lambda part: progress.advance(part * work[period])
        )

    # Longest first, so that no core is left with a long period at the end.
    list(side_by_side(train, np.argsort(work)[::-1].tolist(), cores()))


def tuning_sentences(
    texts: Texts, model: MaskedModel, period: int, tokens: int | None
) -> tuple[list[list[int]], list[list[int]]]:
    """Return a period's sentences to train on and to hold out. No text is in both."""
    ids = np.arange(*texts.bounds[period : period + 2])
    # Samples of uses come from the start of this order, so the model has seen few of them.
    ids = ids[np.argsort(priority(ids, texts.seed))[::-1]]
    if tokens is not None:
        ids = ids[: (tokens + tuning.HELD_OUT) // SHORT_SENTENCE]
    found = texts.for_models(pl.Series(ids, dtype=pl.UInt32)).unique(maintain_order=True)
    return tuning.divide(model.encoder, found.to_list(), tokens)


def read_top(folder: Path, period: int) -> Weights:
    from safetensors import SafetensorError

    with intact(path := folder / f"{period}.safetensors"):
        try:
            return load_file(path)
        except SafetensorError as error:
            raise ValueError from error


def tune_tops(
    folder: Path, texts: Texts, model: MaskedModel, settings: Settings, progress: Progress
) -> None:
    """Write each period's tuned weights, and `losses.json`, which shows what tuning achieved."""
    how, periods = settings.tuning, range(len(texts.periods))
    divided = [tuning_sentences(texts, model, period, how.tokens) for period in periods]
    left = [period for period in periods if not (folder / f"{period}.safetensors").exists()]
    total = sum(len(sentence) for period in left for sentence in divided[period][0]) * how.epochs
    progress.start("Tuning the masked model", total)

    def tune(period: int) -> None:
        weights = tuning.tune(model, divided[period][0], how, settings.seed, progress.advance)
        with replacing(folder / f"{period}.safetensors") as path:
            save_file(weights, path)

    def check(period: int) -> dict[str, object]:
        held_out, row = divided[period][1], {"period": texts.periods["period"][period]}
        if not held_out:
            return row | {"sentences": 0, "own": None, "untuned": None, "others": None}
        others = [other for other in periods if other != period]
        spread = np.unique(np.linspace(0, len(others) - 1, OTHERS).round().astype(int))
        tops: list[Callable[[], Weights]] = [dict]
        tops += [partial(read_top, folder, t) for t in [period, *(others[i] for i in spread)]]
        untuned, own, *rest = tuning.held_out_losses(model, held_out, tops, how, settings.seed)
        mean = round(sum(rest) / len(rest), 4)
        return row | {"sentences": len(held_out), "own": own, "untuned": untuned, "others": mean}

    most = workers() if how.rank else min(2, workers())  # whole models take gigabytes each
    list(side_by_side(tune, left, most))
    progress.start("Checking it on held-out sentences", len(periods))
    losses = []
    for row in side_by_side(check, periods, most):
        losses.append(row)
        progress.advance(1)
    (folder / "losses.json").write_bytes(json.dumps(losses, indent=1).encode())
