"""How long a build will take, from a few timed steps on this machine."""

import time

import numpy as np
import polars as pl

from semgraph.build.durations import spoken
from semgraph.build.observing import Models
from semgraph.build.training import tuning_sentences
from semgraph.models import tuning
from semgraph.models.encoder import Batch, run
from semgraph.models.hardware import device, workers
from semgraph.settings import Settings
from semgraph.store.texts import Texts

TRIAL = 4000  # tokens
TOKENS_PER_WORD = 1.25
WORDS_A_GRAPH = 20  # neighbours that differ from those of other targets, roughly
PASSES = 2.7  # of the model's depth for each use: the tuned, the untuned and the visible one


def estimate(texts: Texts, models: Models, settings: Settings, targets: int) -> str:
    """Say how long a build takes that tunes on all the text and reads every use."""
    sentences, _ = tuning_sentences(texts, models.masked, 0, TRIAL)
    tokens = TOKENS_PER_WORD * texts.periods["words"].to_numpy().sum()
    per_token = tuning.seconds_per_token(models.masked, sentences, settings.tuning)
    training = per_token * tokens * settings.tuning.epochs / min(2, workers())

    encoder, batch = models.masked.encoder, Batch.of(sentences[:8])
    began = time.perf_counter()
    run(encoder.layers, encoder.embedding(batch), batch).cpu()
    per_use = (time.perf_counter() - began) / len(sentences[:8]) * PASSES / workers()
    frequent = texts.words.select(pl.col("distinct").arr.sum().top_k(1000)).to_numpy()
    reading = per_use * min(texts.distinct.sum(), targets * WORDS_A_GRAPH * np.mean(frequent))
    where = {"cpu": "this machine's processor", "cuda": "this GPU", "mps": "this Mac's GPU"}
    return (
        f"This build will take about {spoken(training + reading)} on {where[device().type]}: "
        f"{spoken(training)} of it is tuning. Ctrl-C stops it, and the same command resumes it."
    )
