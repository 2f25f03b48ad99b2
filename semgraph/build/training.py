"""The stages that learn from the corpus: word vectors, the masked model's tops, and the spaces."""

import json
import shutil
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from safetensors.torch import save

from semgraph.build.bench import Bench
from semgraph.build.crew import Advance, Crew, Piece
from semgraph.build.observing import (
    LEARNING_SPACES,
    VIEWS,
    calibration_uses,
    read_top,
    write_spaces,
)
from semgraph.build.progress import Parts, Progress
from semgraph.build.sequential import train_sequential
from semgraph.build.vectors import train_period
from semgraph.corpus.sampling import priority
from semgraph.models import tuning, word2vec
from semgraph.models.hardware import cores, side_by_side, workers
from semgraph.models.masked import MaskedModel, Weights
from semgraph.settings import Settings
from semgraph.store.texts import Texts
from semgraph.store.vectors import write_array
from semgraph.words.selection import Selection

OTHERS = 5  # the most other periods whose tops are scored on a period's held-out sentences
SHORT_SENTENCE = 5  # tokens; so many sentences as this allows are fetched to fill a budget
TRAINING_VECTORS = "Training word vectors"


def gather(folder: Path, pieces: Iterable[Path], pattern: str = "*") -> None:
    """Copy the pieces' files into a stage. They stay where they are, in case this is stopped."""
    for piece in pieces:
        for path in piece.glob(pattern):
            shutil.copyfile(path, folder / path.name)


def _vector_work(texts: Texts, settings: Settings) -> list[int]:
    tokens = texts.distinct.sum(0).tolist()
    return [count * word2vec.epochs(settings.vectors, count) for count in tokens]


def vectors_stage(folder: Path, scratch: Path, crew: Crew) -> None:
    """Write each period's word vectors."""
    work = _vector_work(crew.bench.texts, crew.bench.settings)
    pieces = [Piece(scratch / str(t), _vectors, (t,), size) for t, size in enumerate(work)]
    gather(folder, crew.run(TRAINING_VECTORS, pieces, cores()))


def _vectors(bench: Bench, folder: Path, advance: Advance, period: int) -> None:
    train_period(folder, bench.texts, bench.settings, period, advance)


def train_vectors(folder: Path, texts: Texts, settings: Settings, progress: Progress) -> None:
    """Write the same vectors outside a build, where no language model is loaded."""
    work = _vector_work(texts, settings)
    progress.start(TRAINING_VECTORS, sum(work))

    def train(t: int) -> None:
        train_period(folder, texts, settings, t, lambda part: progress.advance(part * work[t]))

    list(side_by_side(train, np.argsort(work)[::-1].tolist(), cores()))


def sequential_piece(scratch: Path, phrases: Sequence[Selection]) -> Piece:
    """Return the sequential vectors as one piece, since each period starts from the last."""
    return Piece(scratch / "periods", _sequential, (phrases,))


def _sequential(bench: Bench, folder: Path, advance: Advance, phrases: list[Selection]) -> None:
    train_sequential(folder, bench.texts, phrases, bench.settings, Parts(advance))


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


def tuned_stage(folder: Path, scratch: Path, crew: Crew) -> None:
    """Write each period's tuned weights, and `losses.json`, which shows what tuning achieved."""
    how, sizes = crew.bench.settings.tuning, crew.bench.texts.periods["words"].to_list()
    most = workers() if how.rank else min(2, workers())  # whole models take gigabytes each
    pieces = [
        Piece(scratch / f"top-{t}", _tune, (t,), min(size, how.tokens or size))
        for t, size in enumerate(sizes)
    ]
    tops = crew.run("Tuning the masked model", pieces, most)
    pieces = [Piece(scratch / f"loss-{t}", _check, (t, tops)) for t in range(len(tops))]
    checked = crew.run("Checking it on held-out sentences", pieces, most)
    gather(folder, tops, "*.safetensors")
    losses = [json.loads((piece / "loss.json").read_bytes()) for piece in checked]
    (folder / "losses.json").write_bytes(json.dumps(losses, indent=1).encode())


def _tune(bench: Bench, folder: Path, advance: Advance, period: int) -> None:
    model, how = bench.models.masked, bench.settings.tuning
    sentences, held_out = tuning_sentences(bench.texts, model, period, how.tokens)
    total = sum(map(len, sentences)) * how.epochs
    weights = tuning.tune(model, sentences, how, bench.settings.seed, lambda n: advance(n / total))
    (folder / f"{period}.safetensors").write_bytes(save(weights))
    (folder / "held-out.json").write_bytes(json.dumps(held_out).encode())


def _check(bench: Bench, folder: Path, advance: Advance, period: int, tops: list[Path]) -> None:
    held_out = json.loads((tops[period] / "held-out.json").read_bytes())
    row = {"period": bench.contents.periods[period], "sentences": len(held_out)}
    row |= dict.fromkeys(("own", "untuned", "others"))
    if held_out:
        others = [other for other in range(len(tops)) if other != period]
        spread = np.unique(np.linspace(0, len(others) - 1, OTHERS).round().astype(int))
        scored = [period, *(others[i] for i in spread)]

        def top(t: int) -> Weights:
            advance(1 / (1 + len(scored)))
            return read_top(tops[t], t)

        tried: list[Callable[[], Weights]] = [dict, *(partial(top, t) for t in scored)]
        untuned, own, *rest = tuning.held_out_losses(
            bench.models.masked, held_out, tried, bench.settings.tuning, bench.settings.seed
        )
        row |= {"own": own, "untuned": untuned, "others": round(sum(rest) / len(rest), 4)}
    (folder / "loss.json").write_bytes(json.dumps(row).encode())


def spaces_stage(folder: Path, scratch: Path, crew: Crew) -> None:
    """Write the space of each view."""
    (seen,) = crew.run(LEARNING_SPACES, [Piece(scratch / "seen", _calibrate)], 1)
    uses = pl.read_parquet(seen / "uses.parquet", glob=False)
    write_spaces(folder, uses, {view: np.load(seen / f"{view}.npy") for view in VIEWS})


def _calibrate(bench: Bench, folder: Path, advance: Advance) -> None:
    uses = calibration_uses(bench.texts, bench.settings)
    uses.write_parquet(folder / "uses.parquet")
    states = bench.models.views(uses, None, None, lambda count: advance(count / 2 / len(uses)))
    for view in VIEWS:
        write_array(folder / f"{view}.npy", states[view])
