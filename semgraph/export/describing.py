"""A methods paragraph, written from the settings that made a word's history."""

from collections.abc import Iterable, Iterator
from importlib.metadata import version
from typing import NamedTuple

from semgraph.charts.timeline import counted
from semgraph.export.findings import finding_methods, interval_units
from semgraph.export.references import KOLLI, MIKOLOV, MODELS, REFERENCES, WILSON, XU
from semgraph.export.teaching import own_senses, score_said
from semgraph.settings import FEWEST_USES, SENSE_MODELS, Vectors
from semgraph.study import Study
from semgraph.words.history import History

MOST_LISTED = 12


class Methods(NamedTuple):
    paragraph: str
    references: tuple[str, ...]

    def __str__(self) -> str:
        return "\n\n".join([self.paragraph, *self.references]) + "\n"


def methods(study: Study, history: History, vectors: str | None = None) -> Methods:
    """Say how a history was made. `vectors` adds the pictures of neighbours over time."""
    sentences = [
        *_corpus(study, history),
        *_senses(study, history),
        *own_senses(history),
        *_change(study, history),
        *_graphs(study, history),
        *(_neighbours(study, vectors) if vectors else ()),
    ]
    paragraph = " ".join(sentences)
    return Methods(paragraph, tuple(full for name, full in REFERENCES.items() if name in paragraph))


def _listed(items: Iterable[object]) -> str:
    """
    >>> _listed([1, 2, 3]), _listed("a")
    ('1, 2 and 3', 'a')
    """
    *first, last = map(str, items)
    return f"{', '.join(first)} and {last}" if first else last


def _model(study: Study, role: str) -> str:
    name, revision = study.settings.model_name(role), study.manifest.revisions.get(role)
    cited = [work for part, work in MODELS.items() if part in name][:1]
    details = [f"revision {revision[:12]}"] if revision else []
    return name + f" ({'; '.join(details + cited)})" * bool(details + cited)


def _skip_gram(vectors: Vectors) -> str:
    least = f", minimum count {vectors.min_count}" if vectors.min_count else ""
    epochs = f", {counted(vectors.epochs, 'epoch')}" if vectors.epochs else ""
    return f"{vectors.dimensions} dimensions, window {vectors.window}{least}{epochs}"


def _corpus(study: Study, history: History) -> Iterator[str]:
    settings, sizes, periods = study.settings, study.sizes(), history.periods
    now = version("semgraph")
    built = study.manifest.libraries.get("semgraph", now)
    earlier = f"study built with {built}, " * (built != now)
    few = len(periods) <= MOST_LISTED
    names = (
        _listed(p.period for p in periods)
        if few
        else f"{periods[0].period} to {periods[-1].period}"
    )
    yield (
        f"We analysed “{history.word}” with semgraph {now} ({earlier}{settings.preset} preset, "
        f"language {settings.language}, seed {settings.seed}), in a corpus of "
        f"{counted(int(sizes['documents'].sum()), 'document')} and "
        f"{counted(int(sizes['words'].sum()), 'word')}, divided into "
        f"{counted(len(periods), 'period')} ({names})."
    )
    if settings.reading.sample:
        yield f"It is a random sample of at most {settings.reading.sample:,} documents a period."
    if settings.ocr:
        yield "Errors of scanning were corrected automatically."
    if settings.spellings:
        yield f"A list of {counted(len(settings.spellings), 'spelling')} was normalised."
    if settings.stop_words is not None:
        yield f"The stop list was our own, of {counted(len(settings.stop_words), 'word')}."
    if settings.pos:
        yield f"Only words tagged {_listed(settings.pos)} were counted."
    sampled = [period.sampled + period.hidden for period in periods]
    each = _listed(f"{n:,}" for n in sampled) if few else f"{min(sampled):,} to {max(sampled):,}"
    forms = f" (as {_listed(f'“{form}”' for form in history.forms)})" if history.forms else ""
    yield (
        f"The word has {counted(sum(period.uses for period in periods), 'use')}{forms}, of which "
        f"{sum(sampled):,} were read ({each} by period). Repeated text counted once, and where a "
        "period had more uses than the sample's size, they were sampled at random."
    )
    yield from history.remarks
    if gaps := [period.period for period in periods if period.graph is None]:
        named = _listed(gaps) if len(gaps) <= MOST_LISTED else counted(len(gaps), "period")
        left = " left after hiding" * any(period.hidden for period in periods)
        yield f"With fewer than {FEWEST_USES} such uses{left}, {named} had no shares or graph."


def _sorting(study: Study, scope: str) -> str:
    model = _model(study, "sense_model")
    if study.manifest.format < 3:
        return (
            f"Each use was represented by the states of two untuned models: "
            f"{_model(study, 'model')} with the word hidden, and {model} with the word visible. "
            f"The uses {scope} were divided by spectral clustering, and similar clusters were "
            "merged; uses that fitted none form the residual."
        )
    tuned = ", an encoder tuned for sense on SemCor and WordNet" * (
        study.settings.sense_model in SENSE_MODELS
    )
    return (
        f"Each use was represented by one vector from {model}{tuned}. The uses {scope} were "
        "clustered by those vectors, without their dates; uses that fitted no cluster form the "
        "residual."
    )


def _senses(study: Study, history: History) -> Iterator[str]:
    if history.method == "usage":
        scope = "of all periods together" if history.align == "pooled" else "of each period"
        start = history.placed and history.placed.scheme.start
        if not start or start.text == "automatic":  # otherwise the senses are the user's alone
            yield _sorting(study, scope)
        own = {own.definition for own in history.placed.senses.values()} if history.placed else ()
        matched = any(s.definition and s.definition not in own for s in history.senses)
        if (name := study.manifest.dictionary) and matched:
            yield (
                f"A definition is that entry of {name} whose vector lay nearest to the sense's "
                "centre, and was given only where the match was clear."
            )
    else:
        yield (
            f"Following {KOLLI}, a period's clusters are the connected components of the word's "
            "graph without the word itself."
        )
    if history.align in ("previous", "history"):
        where = "the period before" if history.align == "previous" else "any earlier period"
        what = "telling substitutes" if history.method == "usage" else "words"
        yield (
            f"A cluster continues the sense of the cluster in {where} with which it shares most "
            f"{what}, and at least {history.overlap}."
        )
    elif history.align != "pooled":
        yield "Clusters were not aligned between periods."
    if history.method == "usage":
        unit = interval_units(study)
        limit = " It allows for sampling, but not for uses put in the wrong sense."
        yield (
            f"A share is a sense's part of the uses read, with a 95% interval ({WILSON}) whose "
            f"sample size is divided by the design effect of {unit}."
        ) + limit * (not (history.check and history.check.corrects))
    else:
        if history.align in ("previous", "history") and history.persistence > 1:
            yield f"Senses found in fewer than {history.persistence} periods form the residual."
        yield "A share is a sense's part of the graph's neighbours, and not of the uses."


def _change(study: Study, history: History) -> Iterator[str]:
    if history.change and history.change.p is not None:
        yield score_said(history) or (
            "The change score (0 to 1) compares the two most unlike periods, by the Jensen–Shannon "
            "distance between their shares of the automatic pooled senses and the shift of their "
            "mean vectors."
        )
        yield from finding_methods(study, history)


def _graphs(study: Study, history: History) -> Iterator[str]:
    settings, tuning = study.settings, study.settings.tuning
    part = "all layers" if tuning.layers is None else f"top {counted(tuning.layers, 'layer')}"
    rank = f", rank {tuning.rank}" if tuning.rank else ""
    text = f"up to {tuning.tokens:,} tokens" if tuning.tokens else "all its text"
    (near, instead), *further = history.layers
    deeper = "".join(f", then {a} and {b} for each of those" for a, b in further)
    masked, usage = _model(study, "model"), history.method == "usage"
    visible = settings.model_name("sense_model") if usage else _model(study, "sense_model")
    more = ", and to enough more that each sense has some" * usage
    if usage and study.manifest.format >= 3:
        more = ", and to up to two for each sense, keeping only words that were used alike"
    yield (
        f"Each period's graph, after {KOLLI}, links the word to "
        f"{counted(near, 'nearest neighbour')} and {counted(instead, 'substitute')}{deeper}"
        f"{more}. "
        f"Nearest neighbours come from skip-gram vectors of that period ({MIKOLOV}; "
        f"{_skip_gram(settings.vectors)}), and substitutes from {masked}, tuned on that period "
        f"({part}{rank}, {counted(tuning.epochs, 'epoch')} on {text}). A link's similarity is the "
        f"cosine of the two words' mean vectors in {visible}."
    )


def _neighbours(study: Study, vectors: str) -> Iterator[str]:
    if vectors == "sequential":
        how = f"trained through the periods in order ({_skip_gram(study.settings.sequential)})"
    else:
        how = "trained on each period alone"
    yield (
        f"The similarity lines, clouds, heatmap and map ({XU}) use "
        f"skip-gram vectors {how}, and cosines levelled and steadied for the size of each period."
    )
