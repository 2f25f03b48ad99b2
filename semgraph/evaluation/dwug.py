"""Put a DWUG folder through the code that builds a study, and score what users would see."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl
from scipy.stats import spearmanr
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix
from threadpoolctl import threadpool_limits

from semgraph.analysis.defining import fitted, look_up
from semgraph.analysis.descriptions import sense_id
from semgraph.corpus.index.stopwords import check_language
from semgraph.errors import SemgraphError
from semgraph.evaluation.answers import taught
from semgraph.evaluation.folder import read_changes, read_clusters, read_ratings, read_uses
from semgraph.graphs.alignment import RESIDUAL
from semgraph.progress import Progress, Step
from semgraph.senses.change import change_p
from semgraph.senses.findings import findings, vectors_of
from semgraph.senses.summary import SIGNIFICANT
from semgraph.settings import Settings
from semgraph.store.dictionary import usual_dictionary

CHANGED = 0.35  # the score from which a word counts as changed, in the binary task
SECOND_SENSE = 0.05  # a word has several senses if people gave a second one this share of its uses


def observe(uses: pl.DataFrame, settings: Settings, progress: Progress) -> pl.DataFrame:
    """Add each use's `vector`, and how it `fits` the entries that a study would have."""
    from semgraph.models.fetching import downloads_shown
    from semgraph.models.sense import load_sense_encoder

    check_language(settings.language)
    with downloads_shown(progress):
        encoder = load_sense_encoder(settings.sense_model)
    progress.start(Step.USES, len(uses))
    seen = uses.with_row_index("unit").with_columns(
        pl.Series("vector", encoder.vectors(uses, progress.advance)), formula=False
    )
    dictionary = usual_dictionary(settings.language, progress)
    listed = look_up(dictionary, dict(uses["key", "citation"].rows()), encoder.vectors)
    return fitted(seen, listed)


def predict(seen: pl.DataFrame, settings: Settings) -> dict[str, dict[str, Any]]:
    """Return each word's `change`, whether that is large and sure (`binary`), and `senses`."""
    predictions, count = {}, seen["period"].n_unique()
    with threadpool_limits(1):
        for (key,), uses in seen.group_by("key", maintain_order=True):
            found = findings(uses, count, settings.senses)
            periods, units = uses["period"].to_numpy(), uses["unit"].to_numpy()
            p = change_p(found.proposal.sense, periods, units, settings.seed)
            senses = map(sense_id, found.proposal.sense.tolist())
            predictions[key] = {
                "change": found.score,
                "binary": found.score >= CHANGED and p < SIGNIFICANT,
                "senses": dict(zip(uses["identifier"], senses, strict=True)),
            }
    return predictions


def score(predictions: dict[str, dict[str, Any]], folder: Path) -> dict[str, Any]:
    """Return the measures, with None for those that the folder has no judgments for."""
    clusters, changes = read_clusters(folder), read_changes(folder)
    words: dict[str, dict[str, Any]] = {}
    for word, predicted in predictions.items():
        senses = predicted["senses"]
        row = dict.fromkeys(("ari", "purity", "several_senses"))
        if gold := {use: c for use, c in clusters.get(word, {}).items() if use in senses}:
            theirs, ours = list(gold.values()), [senses[use] for use in gold]
            table = contingency_matrix(theirs, ours)
            row = {
                "ari": round(adjusted_rand_score(theirs, ours), 4),
                "purity": round(float(table.max(0).sum() / len(gold)), 4),
                "several_senses": bool((table.sum(1) >= SECOND_SENSE * len(gold)).sum() > 1),
            }
        words[word] = row | {
            "senses": len(set(senses.values()) - {RESIDUAL}),
            "change": predicted["change"],
            "judged_change": round(changes[word][0], 4) if word in changes else None,
        }
    judged = [row for row in words.values() if row["ari"] is not None]
    several = [row for row in judged if row["several_senses"]]
    both = [word for word in predictions if word in changes]
    graded = [[predictions[word]["change"] for word in both], [changes[word][0] for word in both]]
    return {
        "ari": _mean([row["ari"] for row in judged]),
        "purity": _mean([row["purity"] for row in judged]),
        "words_with_several_senses": len(several),
        "ari_several_senses": _mean([row["ari"] for row in several]),
        "purity_several_senses": _mean([row["purity"] for row in several]),
        "spearman": _correlation(*graded),
        "binary_accuracy": _mean([predictions[w]["binary"] == changes[w][1] for w in both]),
        "words": words,
    }


def pair_correlation(seen: pl.DataFrame, ratings: Mapping[str, pl.DataFrame]) -> float | None:
    """Return Spearman's ρ between cosines and mean ratings, over all words' pairs together."""
    cosines, rated = [], []
    for (key,), uses in seen.group_by("key", maintain_order=True):
        rows, vectors = {use: n for n, use in enumerate(uses["identifier"])}, vectors_of(uses)
        for one, other, rating in ratings[key].iter_rows() if key in ratings else ():
            if one in rows and other in rows:
                cosines.append(float(vectors[rows[one]] @ vectors[rows[other]]))
                rated.append(rating)
    return _correlation(cosines, rated)


def _correlation(ours: Sequence[float], theirs: Sequence[float]) -> float | None:
    ranked = len(set(ours)) > 1 and len(set(theirs)) > 1
    return round(float(spearmanr(ours, theirs).statistic), 4) if ranked else None


def _mean(values: Sequence[float]) -> float | None:
    return round(sum(values) / len(values), 4) if values else None


def evaluate_folder(
    folder: Path,
    settings: Settings,
    predictions: Path | None,
    progress: Progress,
    answers: int | None = None,
) -> dict[str, Any]:
    """Return the scores for a folder, and write the predictions if a file is named.

    With `answers`, senses are taught with so many of people's labels a word, and the other uses
    are scored.
    """
    if predictions and (predictions.is_dir() or not predictions.parent.is_dir()):
        raise SemgraphError(
            f"{predictions} cannot be written. Name a file in a folder that exists."
        )
    uses, ratings, clusters = read_uses(folder), read_ratings(folder), read_clusters(folder)
    if answers and not clusters:
        raise SemgraphError(f"{folder} has no clusters/opt/WORD.csv to take the answers from.")
    seen = observe(uses, settings, progress)
    predicted = predict(seen, settings)
    for word, senses in taught(seen, clusters, answers).items() if answers else ():
        predicted[word]["senses"] = senses
    if predictions:
        predictions.write_bytes(json.dumps(predicted, ensure_ascii=False, indent=1).encode())
    return {"pairs": pair_correlation(seen, ratings)} | score(predicted, folder)
