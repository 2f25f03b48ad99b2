"""The masked model's fast path against the `fill-mask` pipeline: speed, and agreement."""

import os
import tempfile
import time
from typing import Any

import numpy as np
import polars as pl
import torch

from benchmarks.common import pipeline_rate, study, timed
from semgraph.analysis.choosing import frequent_words
from semgraph.analysis.reading import Models, Reader, with_text
from semgraph.analysis.sampling import sample
from semgraph.analysis.selection import whole_word
from semgraph.models import encoder, masked
from semgraph.models.hardware import device, has_fast_int8, in_eight_bits, side_by_side, workers
from semgraph.models.linear import Dense
from semgraph.models.passages import plan
from semgraph.pipeline.stages.entries import SHARD
from semgraph.progress import Progress
from semgraph.senses.substitutes import by_points, tally
from semgraph.study import Study

BASELINE_USES = 120
AGREEMENT_WORDS = 30
IGNORE = Progress().advance


def run() -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as empty:  # or the model would remember its answers
        os.environ["SEMGRAPH_CACHE"] = empty
        return _measure()


def _measure() -> dict[str, Any]:
    opened = study()
    texts, sample_sizes = opened.contents.texts, opened.settings.sample_sizes
    reader = Reader(opened.contents, Models.of_study(opened.contents))
    period = len(opened.periods) - 2
    reader.top(period)
    vocabulary = [
        whole_word(texts, w) for w in frequent_words(texts, opened.settings.vocabulary or 2000)
    ]
    indexed = sample(texts, vocabulary, period, sample_sizes.indexed)
    # Samples are in the order of the text, so an evenly spread set of slices keeps their density.
    slices = [part for number, part in enumerate(indexed.iter_slices(250))]
    indexed_part = pl.concat(slices[:: max(1, len(indexed) // SHARD)])
    groups = [[opened.select(key) for key in opened.targets], _neighbours(opened, period)]
    targets = [
        sample(texts, words, period, q)
        for words, q in zip(groups, (sample_sizes.target, sample_sizes.neighbour), strict=True)
    ]

    result: dict[str, Any] = {"device": device().type, "int8": has_fast_int8(), "cores": workers()}
    for name, parts in (("targets_and_neighbours", targets), ("vocabulary", [indexed_part])):
        uses = pl.concat(parts)
        baseline = pipeline_rate(
            opened.settings.model, with_text(texts, uses.sample(BASELINE_USES, seed=0))
        )
        seconds, inside = _time_with_encoder_share(reader, parts, period)
        rate = len(uses) / seconds
        result[name] = {
            "uses": len(uses),
            "uses_per_second": round(rate, 1),
            "pipeline_uses_per_second": baseline,
            "times_the_pipeline": {way: round(rate / value, 1) for way, value in baseline.items()},
        }
    operations = _operations(reader, with_text(texts, indexed_part)) / inside / 1e9
    peaks = _matrix_rates()
    result["encoder"] = {
        "share_of_time": round(inside / seconds, 3),
        "giga_operations_per_second": round(operations),
        "matrix_multiply_rate": peaks,
        "of_that_rate": {kind: round(operations / peak, 2) for kind, peak in peaks.items()},
    }
    result["top_six_overlap"] = _agreement(reader, opened, indexed, period)
    return result


def _neighbours(opened: Study, period: int) -> list:
    graphs = (opened.history(key).periods[period].graph for key in opened.targets)
    words = {w for graph in graphs if graph for w, layer in graph.nodes(data="layer") if layer == 1}
    return [opened.select(word) for word in sorted(words - set(opened.targets))]


def _time_with_encoder_share(
    reader: Reader, parts: list[pl.DataFrame], period: int
) -> tuple[float, float]:
    """Return the seconds for substitutes, and those of them spent in the encoder's layers."""
    spent: list[float] = []

    def clocked(*arguments: Any) -> torch.Tensor:
        began = time.perf_counter()
        states = encoder.run(*arguments)
        spent.append(time.perf_counter() - began)
        return states

    masked.run = clocked  # type: ignore[assignment]
    try:
        seconds = timed(lambda: [reader.substitutes(uses, period, IGNORE) for uses in parts])[1]
    finally:
        masked.run = encoder.run
    return seconds, sum(spent) / workers()


def _operations(reader: Reader, uses: pl.DataFrame) -> float:
    """Count the multiplications and additions of the encoder's linear maps."""
    model = reader.models.masked.encoder
    tokens = sum(len(p.ids) for p in plan(model, uses, reader.settings.sample_sizes.masked))
    square = model.embedding.words.shape[1] ** 2
    return 2.0 * square * ((12 * len(model.layers) - 9) * tokens + 9 * len(uses))


def _matrix_rates() -> dict[str, int]:
    """Return this machine's rate for bare matrix products, in giga-operations a second."""
    x, weight = torch.randn(512, 768, device=device()), torch.randn(3072, 768, device=device())
    products = {"float32": lambda: (x @ weight.T)[0, 0].item()}
    if has_fast_int8():
        packed = in_eight_bits(Dense(weight, torch.zeros(3072)), None)
        integers = torch.ones(x.shape, dtype=torch.uint8)
        products["int8"] = lambda: packed.product(integers, 0)[0, 0].item()
    rates = {}
    for kind, product in products.items():

        def repeat(product: Any = product) -> None:
            list(
                side_by_side(
                    lambda _: [product() for _ in range(20)], range(4 * workers()), workers()
                )
            )

        seconds = min(timed(repeat)[1] for _ in range(3))
        rates[kind] = round(2 * 512 * 768 * 3072 * 80 * workers() / seconds / 1e9)
    return rates


def _agreement(
    reader: Reader, opened: Study, indexed: pl.DataFrame, period: int
) -> dict[str, float]:
    """Compare what the index holds with masking alone in float32, and that with a second sample."""
    texts, sample_size = opened.contents.texts, opened.settings.sample_sizes.indexed or 40
    enough = [
        word for word in np.unique(indexed["word"]).tolist()
        if texts.distinct[word, period] >= 2 * sample_size
        and texts.names[word] not in opened.targets
    ]  # fmt: skip
    chosen = np.random.default_rng(0).permutation(enough)[:AGREEMENT_WORDS].tolist()
    words = [whole_word(texts, word) for word in chosen]
    first = sample(texts, words, period, sample_size)
    second = sample(texts, words, period, 2 * sample_size).join(
        first, on=["key", "sentence", "start"], how="anti"
    )
    # Every passage that holds one of these uses is masked just as the index masks it.
    together = reader.substitutes(indexed.join(first, on="sentence", how="semi"), period, IGNORE)

    encoder.has_fast_int8 = lambda: False
    try:
        exact = Reader(opened.contents, Models.of_study(opened.contents))
        top = exact.top(period)
    finally:
        encoder.has_fast_int8 = has_fast_int8
    alone = [
        uses.with_columns(
            substitutes=exact.models.masked.substitutes(with_text(texts, uses), 0, top)
        )
        for uses in (first, second)
    ]

    def six(uses: pl.DataFrame, key: str, points: bool) -> set[int]:
        found = uses.filter(key=key)["substitutes"].to_numpy()
        return set(by_points(found)[:6] if points else tally(found)[0][:6].tolist())

    def overlap(one: pl.DataFrame, other: pl.DataFrame, points: bool = False) -> float:
        shared = [six(one, w.key, points) & six(other, w.key, False) for w in words]
        return round(float(np.mean([*map(len, shared)])) / 6, 3)

    half = sample(texts, words, period, sample_size // 2)
    half = alone[0].join(half, on=["key", "sentence", "start"], how="semi")
    return {
        "fast_and_alone": overlap(together, alone[0]),
        "two_samples_alone": overlap(alone[0], alone[1]),
        "half_by_points_and_the_second_sample": overlap(half, alone[1], True),
    }
