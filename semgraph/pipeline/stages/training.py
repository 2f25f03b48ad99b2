"""The stages that learn from the corpus: word vectors, and the masked model's tops."""

import json
import shutil
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from safetensors.torch import save

from semgraph.analysis.reading import model_key, read_top, top_digest
from semgraph.analysis.selection import Selection
from semgraph.models import tuning, word2vec
from semgraph.models.hardware import cores, side_by_side, workers
from semgraph.models.masked import MaskedModel, Weights
from semgraph.pipeline.context import Context
from semgraph.pipeline.runners.threads import Advance, Piece, Runner
from semgraph.pipeline.stages.sequential import train_sequential
from semgraph.pipeline.stages.vectors import train_period
from semgraph.progress import Parts, Progress, Step
from semgraph.settings import Settings
from semgraph.store import cache
from semgraph.store.texts import Texts
from semgraph.store.writing import fingerprint

OTHERS = 5  # the most other periods whose tops are scored on a period's held-out sentences
SHORT_SENTENCE = 5  # tokens; so many sentences as this allows are fetched to fill a budget


def gather(folder: Path, pieces: Iterable[Path], pattern: str = "*") -> None:
    """Copy the pieces' files into a stage. They stay where they are, in case this is stopped."""
    for piece in pieces:
        for path in piece.glob(pattern):
            shutil.copyfile(path, folder / path.name)


def _vector_work(texts: Texts, settings: Settings) -> list[int]:
    tokens = texts.distinct.sum(0).tolist()
    return [count * word2vec.epochs(settings.vectors, count) for count in tokens]


def vectors_stage(folder: Path, scratch: Path, runner: Runner) -> None:
    """Write each period's word vectors."""
    work = _vector_work(runner.context.texts, runner.context.settings)
    pieces = [Piece(scratch / str(t), _vectors, (t,), size) for t, size in enumerate(work)]
    gather(folder, runner.run(Step.VECTORS, pieces, cores()))


def _vectors(context: Context, folder: Path, advance: Advance, period: int) -> None:
    train_period(folder, context.texts, context.settings, period, advance)


def train_vectors(folder: Path, texts: Texts, settings: Settings, progress: Progress) -> None:
    """Write the same vectors outside a build, where no language model is loaded."""
    work = _vector_work(texts, settings)
    progress.start(Step.VECTORS, sum(work))

    def train(t: int) -> None:
        train_period(folder, texts, settings, t, lambda part: progress.advance(part * work[t]))

    list(side_by_side(train, np.argsort(work)[::-1].tolist(), cores()))


def sequential_piece(scratch: Path, phrases: Sequence[Selection]) -> Piece:
    """Return the sequential vectors as one piece, since each period starts from the last."""
    return Piece(scratch / "periods", _sequential, (phrases,))


def _sequential(context: Context, folder: Path, advance: Advance, phrases: list[Selection]) -> None:
    train_sequential(folder, context.texts, phrases, context.settings, Parts(advance))


def tuning_sentences(
    texts: Texts, model: MaskedModel, period: int, tokens: int | None
) -> tuple[list[list[int]], list[list[int]]]:
    """Return a period's sentences to train on and to hold out. No text is in both."""
    ids = np.arange(*texts.bounds[period : period + 2])
    # Samples of uses come from the start of this order, so the model has seen few of them.
    ids = ids[np.argsort(texts.priority(ids))[::-1]]
    if tokens is not None:
        ids = ids[: (tokens + tuning.HELD_OUT) // SHORT_SENTENCE]
    found = texts.for_models(pl.Series(ids, dtype=pl.UInt32)).unique(maintain_order=True)
    return tuning.divide(model.encoder, found.to_list(), tokens)


def tuned_stage(folder: Path, scratch: Path, runner: Runner) -> None:
    """Write each period's tuned weights, and `losses.json`, which shows what tuning achieved."""
    how, sizes = runner.context.settings.tuning, runner.context.texts.periods["words"].to_list()
    most = workers() if how.rank else min(2, workers())  # whole models take gigabytes each
    pieces = [
        Piece(scratch / f"top-{t}", _tune, (t,), min(size, how.tokens or size))
        for t, size in enumerate(sizes)
    ]
    tops = runner.run(Step.TUNING, pieces, most)
    pieces = [Piece(scratch / f"loss-{t}", _check, (t, tops)) for t in range(len(tops))]
    checked = runner.run(Step.CHECKING, pieces, most)
    gather(folder, tops, "*.safetensors")
    losses = [json.loads((piece / "loss.json").read_bytes()) for piece in checked]
    (folder / "losses.json").write_bytes(json.dumps(losses, indent=1).encode())


def _tuning_key(context: Context, sentences: list[list[int]]) -> str:
    """Name work on these sentences in the cache. A period whose text is unchanged finds it."""
    settings = context.settings
    model = model_key(settings.model, context.models.revisions["model"], "tuned")
    return fingerprint(model, settings.tuning, settings.seed, sentences)


def _tune(context: Context, folder: Path, advance: Advance, period: int) -> None:
    model, how = context.models.masked, context.settings.tuning
    sentences, held_out = tuning_sentences(context.texts, model, period, how.tokens)
    key, total = f"top/{_tuning_key(context, sentences)}", sum(map(len, sentences)) * how.epochs
    if (top := cache.fetch(key, cache.MODELS)) is None:
        seed = context.settings.seed
        top = save(tuning.tune(model, sentences, how, seed, lambda n: advance(n / total)))
        cache.keep(key, top, cache.MODELS)
    (folder / f"{period}.safetensors").write_bytes(top)
    (folder / "held-out.json").write_bytes(json.dumps(held_out).encode())


def _check(context: Context, folder: Path, advance: Advance, period: int, tops: list[Path]) -> None:
    held_out = json.loads((tops[period] / "held-out.json").read_bytes())
    row = {"period": context.contents.periods[period], "sentences": len(held_out)}
    row |= dict.fromkeys(("own", "untuned", "others"))
    if held_out:
        others = [other for other in range(len(tops)) if other != period]
        spread = np.unique(np.linspace(0, len(others) - 1, OTHERS).round().astype(int))
        scored = [None, period, *(others[i] for i in spread)]
        untuned, own, *rest = _losses(context, held_out, tops, scored, advance)
        row |= {"own": own, "untuned": untuned, "others": round(sum(rest) / len(rest), 4)}
    (folder / "loss.json").write_bytes(json.dumps(row).encode())


def _losses(
    context: Context,
    held_out: list[list[int]],
    tops: list[Path],
    scored: list[int | None],
    advance: Advance,
) -> list[float]:
    """Return the loss of each period's top, or for None that of the untuned model."""
    key, settings = f"losses/{_tuning_key(context, held_out)}", context.settings
    known: dict[str, float] = json.loads(cache.fetch(key, cache.MODELS) or b"{}")
    names = {t: "" if t is None else top_digest(tops[t], t) for t in scored}
    if lacking := [t for t, name in names.items() if name not in known]:

        def top(t: int | None) -> Weights:
            advance(1 / (1 + len(lacking)))
            return {} if t is None else read_top(tops[t], t)

        tried = [partial(top, t) for t in lacking]
        found = tuning.held_out_losses(
            context.models.masked, held_out, tried, settings.tuning, settings.seed
        )
        known |= {names[t]: loss for t, loss in zip(lacking, found, strict=True)}
        cache.keep(key, json.dumps(known).encode(), cache.MODELS)
    return [known[names[t]] for t in scored]
