"""A space in which uses lie apart for their meaning, learnt from many words of the corpus."""

from dataclasses import dataclass

import numpy as np
import polars as pl

DIMENSIONS = 256
COMMON_ENDING = 0.015  # of the uses
MANY_WORDS = 250  # with fewer, one word's own senses could pass for what all words share


def unit(rows: np.ndarray) -> np.ndarray:
    """Scale each row to length 1."""
    return np.asarray(rows / np.linalg.norm(rows, axis=-1, keepdims=True).clip(1e-9))


@dataclass(frozen=True)
class Projection:
    """Standardise, then project. The first columns of `projection` hold the most variance."""

    mean: np.ndarray
    deviation: np.ndarray
    projection: np.ndarray

    def __call__(self, states: np.ndarray) -> np.ndarray:
        standard = ((states - self.mean) / self.deviation).astype(np.float32)
        return unit(standard @ self.projection).astype(np.float16)


def not_senses(uses: pl.DataFrame) -> np.ndarray:
    """Return, for each use, what must not count as meaning: inflection, place and date.

    `uses` has `text`, `start`, `end`, `citation` and `period`.
    """
    start, end = pl.col("start").cast(pl.Int64), pl.col("end").cast(pl.Int64)
    form, length = pl.col("text").str.slice(start, end - start), pl.col("text").str.len_chars()
    inflected = form.str.to_lowercase() != pl.col("citation").str.to_lowercase()
    endings = uses.select(
        pl.when(inflected).then(form.str.slice(-1).str.to_lowercase())
    ).to_series()
    counts = endings.drop_nulls().value_counts().sort(endings.name)
    common = counts.filter(pl.col("count") >= COMMON_ENDING * len(uses)).to_series()
    date = pl.col("period") / pl.max_horizontal(pl.col("period").max(), 1)
    table = uses.select(
        *(pl.lit(endings.eq_missing(ending)).alias(f"-{ending}") for ending in common),
        first=start < 2,
        last=length - end < 3,
        place=start / length,
        date=date,
        bend=(date - 0.5) ** 2,
    )
    return table.cast(pl.Float64).to_numpy()


def fit_space(states: np.ndarray, words: np.ndarray, nuisance: np.ndarray) -> Projection:
    """Learn a space from a few uses each of many words.

    What varies among the uses of every word alike is grammar and style rather than sense, so
    those directions are damped, and the ones that `nuisance` predicts are removed.
    """
    mean, deviation = states.mean(0), states.std(0) + 1e-4
    x = unit((states - mean) / deviation).astype(np.float64)
    many = len(np.unique(words)) >= MANY_WORDS
    projection = _without_grammar(x, words, nuisance) if many else np.eye(x.shape[1])
    y = x @ projection
    projection = projection @ np.linalg.eigh(y.T @ y)[1][:, : -DIMENSIONS - 1 : -1]
    return Projection(mean, deviation, (projection / np.abs(projection).max()).astype(np.float32))


def _without_grammar(x: np.ndarray, words: np.ndarray, nuisance: np.ndarray) -> np.ndarray:
    within = _less_word_means(x, words)
    variances, axes = np.linalg.eigh(within.T @ within / len(x))
    projection = axes / np.sqrt(variances + variances.mean() + 1e-9)
    effects = np.linalg.lstsq(_less_word_means(nuisance, words), within @ projection)[0]
    _, strengths, directions = np.linalg.svd(effects, full_matrices=False)
    directions = directions[strengths > 1e-6 * strengths.max()]
    return np.asarray(projection - projection @ directions.T @ directions)


def _less_word_means(values: np.ndarray, words: np.ndarray) -> np.ndarray:
    word = np.unique(words, return_inverse=True)[1]
    sums = np.zeros((word.max() + 1, values.shape[1]))
    np.add.at(sums, word, values)
    return np.asarray(values - (sums / np.bincount(word)[:, None])[word])
