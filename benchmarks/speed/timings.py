"""One timing, in CPU seconds: `python timings.py FUNCTION FOLDER ARGUMENTS`.

`build` and `outside` run with an earlier semgraph too, so they use only what both versions have.
"""

import json
import os
import shutil
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
import polars as pl

import semgraph
from semgraph.api import run_build
from semgraph.settings import choose

PLAIN_MODEL = "google-bert/bert-base-uncased"
PLAIN_USES = 96  # on which a plain script is timed
PLAIN_BATCH = 8  # small sorted batches have the least padding, and are quickest on a processor
OUTSIDE_WORDS = 3
JUST_OUTSIDE = 300  # the commonest words outside the index, among which those are drawn
OWN_USES, NEIGHBOUR_USES = 100, 40  # that the pipeline masks in a period
Figures = dict[str, Any]


class Ready(Exception):
    """Discover can be opened."""


class Clock:
    """A build's `Progress`, which adds up the seconds of each step."""

    def __init__(self, whole: bool) -> None:
        self.whole, self.step, self.since = whole, "Starting", 0.0
        self.steps: dict[str, float] = defaultdict(float)
        self.ready: float | None = None

    def start(self, step: Any, total: float | None = None) -> None:
        self.steps[self.step] += (now := process_time()) - self.since
        self.step, self.since = str(step), now
        if getattr(step, "name", "") == "READY":
            self.ready = now
            if not self.whole:
                raise Ready

    def advance(self, amount: float) -> None:
        pass

    def say(self, note: str, lasting: bool = True) -> None:
        pass


def _clocked(work: Callable[[Any], object], whole: bool) -> Figures:
    """The earlier version has no step READY: it shows its ranking when it has finished."""
    import resource  # not on Windows

    clock = Clock(whole)
    with suppress(Ready):
        work(clock)
    clock.start("Finished")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "ready": clock.ready or clock.since,
        "whole": clock.since,
        "gigabytes": peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024),
        "steps": {step: round(seconds, 1) for step, seconds in clock.steps.items()},
    }


def build(out: Path, corpus: str, part: int, whole: bool, **options: Any) -> Figures:
    usual = choose(**options)
    tuning = usual.tuning.model_copy(update={"tokens": (usual.tuning.tokens or 0) // part})
    settings = choose(**options, vocabulary=usual.vocabulary // part, tuning=tuning)
    figures = _clocked(partial(run_build, Path(corpus), out, settings), whole)
    parts = semgraph.open(out).contents.entries.parts
    uses = sum(len(part.uses) for part in parts if len(part.changes))
    return figures | {"uses": uses, "study": str(out)}


def other_periods(out: Path, study: str, periods: str) -> Figures:
    from semgraph.pipeline.updating import update_study

    return _clocked(lambda clock: update_study(Path(study), clock, periods, out), False)


def grow(out: Path, study: str, corpus: str) -> Figures:
    settings = semgraph.open(shutil.copytree(study, out)).settings
    return _clocked(partial(run_build, Path(corpus), out, settings), True)


def sort(out: Path, study: str, uses: int) -> Figures:
    """Time the word with nearest so many uses, after another has had the model loaded."""
    opened = semgraph.open(shutil.copytree(study, out))  # sorting saves labels
    counts = opened.frequency(opened.indexed()).group_by("word").agg(pl.col("uses").sum())
    word, count = counts.sort((pl.col("uses").cast(int) - uses).abs(), "word").row(0)
    opened.teach(counts.filter(pl.col("word") != word).sort("uses", "word")["word"][0])
    began = process_time()
    opened.sort(word)
    return {"seconds": process_time() - began, "word": word, "uses": count}


def outside(out: Path, study: str, words: list[str] | None = None) -> Figures:
    """Return the mean seconds for a word, and the uses that the pipeline would mask for it.

    The first word has the models loaded, and is not counted.
    """
    opened = semgraph.open(study)
    texts = opened.contents.texts
    words = words or _just_outside(opened)
    opened.history(words[0])
    began, uses = process_time(), 0
    for word in words[1:]:
        opened.history(word)
    seconds = process_time() - began
    for word in words[1:]:
        for t, period in enumerate(opened.history(word, "components").periods):
            layers = period.graph.nodes(data="layer") if period.graph else ()
            near = [texts.ids[name] for name, layer in layers if layer == 1]
            uses += min(period.uses, OWN_USES)
            uses += int(texts.distinct[near, t].clip(max=NEIGHBOUR_USES).sum())
    return {"seconds": seconds / OUTSIDE_WORDS, "uses": uses / OUTSIDE_WORDS, "words": words}


def _just_outside(opened: Any) -> list[str]:
    from semgraph.analysis.choosing import frequent_words

    texts, indexed = opened.contents.texts, set(opened.indexed())
    common = (texts.names[word] for word in frequent_words(texts, len(indexed) + JUST_OUTSIDE))
    unread = [word for word in common if word not in indexed]
    return list(np.random.default_rng(0).permutation(unread)[: OUTSIDE_WORDS + 1].tolist())


def _some_uses(study: str, word: str | None = None) -> list[tuple[str, int, int]]:
    """Return random uses of a word or of the study's words, shortest sentence first."""
    contents = semgraph.open(study).contents
    if word:
        uses = contents.entries.senses(word, len(contents.periods))[0]
    else:
        uses = pl.concat(part.uses for part in contents.entries.parts if len(part.changes))
    uses = uses.sample(min(PLAIN_USES, len(uses)), seed=0)
    uses = uses.select(contents.texts.for_models(uses["sentence"]), "start", "end")
    return uses.sort(pl.col("text").str.len_chars()).rows()


def plain_reading(out: Path, study: str, word: str | None = None) -> Figures:
    """Return the uses a second of a batched script that takes each one's vector from BERT."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(1)
    tokenizer, uses = AutoTokenizer.from_pretrained(PLAIN_MODEL), _some_uses(study, word)
    model = AutoModel.from_pretrained(PLAIN_MODEL)

    @torch.inference_mode()
    def vectors(batch: list[tuple[str, int, int]]) -> list[torch.Tensor]:
        texts = [text for text, _, _ in batch]
        tokens = tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
        states = model(**tokens).last_hidden_state
        return [states[n, tokens.char_to_token(n, use[1]) or 0] for n, use in enumerate(batch)]

    vectors(uses[:1])
    began = process_time()
    for at in range(0, len(uses), PLAIN_BATCH):
        vectors(uses[at : at + PLAIN_BATCH])
    return {"rate": len(uses) / (process_time() - began)}


def plain_masking(out: Path, study: str) -> Figures:
    """Return the uses a second of the `fill-mask` pipeline, on sorted batches."""
    import torch
    from transformers import pipeline

    from benchmarks.common import with_mask

    torch.set_num_threads(1)
    fill = pipeline("fill-mask", model=semgraph.open(study).settings.model, device="cpu")
    texts = [with_mask(fill, *use) for use in _some_uses(study)]
    fill(texts[:2])
    began = process_time()
    fill(texts, batch_size=PLAIN_BATCH)
    return {"rate": len(texts) / (process_time() - began)}


if __name__ == "__main__":
    if os.environ.get("SEMGRAPH_PRECISION") == "float32":  # which the earlier version ignores
        vars(import_module("semgraph.models.encoder"))["has_fast_int8"] = lambda: False
    work, out, given = sys.argv[1:]
    print(json.dumps(globals()[work](Path(out), **json.loads(given))))
