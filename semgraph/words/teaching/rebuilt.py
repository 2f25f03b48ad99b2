"""After a build, find the user's senses among uses that their labels say nothing of."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from semgraph.analysis.selection import Selection, uses_of
from semgraph.corpus.index.sampling import sample_uses
from semgraph.errors import SemgraphError, WordError
from semgraph.progress import Progress
from semgraph.senses.teach import Material, Sorter
from semgraph.settings import FEWEST_USES
from semgraph.store.contents import Contents
from semgraph.store.labels.records import Origin, digest, joined, matched
from semgraph.store.manifest import read_manifest
from semgraph.words.histories import Histories
from semgraph.words.own.placing import MOST_SORTED, find_uses, identified, uses_up_to
from semgraph.words.teaching.lesson import MOST_DRAWN, Lesson


def follow_build(folder: Path, progress: Progress) -> None:
    """Sort new texts as the others were, and place the senses in a sample that is all new.

    Most rebuilds need neither, and leave the labels as they are.
    """
    words = Histories(Contents(folder, read_manifest(folder)), folder)
    try:
        for key in words.labels.read():
            with suppress(WordError):
                _follow(words, words.select(key), progress)
    except SemgraphError as error:
        progress.say(f"The study is built, but your own senses were not carried over. {error}")


def _follow(words: Histories, chosen: Selection, progress: Progress) -> None:
    scheme, texts = words.labels.scheme(chosen.key), words.contents.texts
    if scheme.sorting is not None:
        ids = uses_up_to(texts, chosen, MOST_SORTED)["id"].to_list()
        if all(matched(dict.fromkeys(scheme.sorting["id"], True), ids)):
            return
        if words.ready(chosen.key, None):
            progress.say(f"Sorting the new uses of “{chosen.name}” into your senses.")
            Lesson(partial(words.editor, chosen.key), words.vectors, Progress()).sort()
    elif scheme.drawn:
        _place(words, chosen, progress)


def _place(words: Histories, chosen: Selection, progress: Progress) -> None:
    scheme, texts = words.labels.scheme(chosen.key), words.contents.texts
    size = words.to_read(chosen, None)
    every = uses_of(texts, [chosen], None, size).with_columns(sample_size=pl.lit(size, pl.Int64))
    sample, said = (
        identified(texts, sample_uses(every, texts.priority)),
        scheme.beside | scheme.drawn,
    )
    here = pl.Series(matched(said, sample["id"].to_list()), dtype=pl.String)
    drawn = pl.Series(list(scheme.drawn.values())).value_counts().rows()
    if all((here == sense).sum() >= min(FEWEST_USES, size / 2) for sense, size in drawn):
        return
    known = find_uses(texts, chosen, set(said)).sort("id").head(MOST_DRAWN)
    if known.is_empty() or (new := sample.filter(here.is_null())).is_empty():
        return
    progress.say(f"Finding your senses of “{chosen.name}” in its new sample.")
    senses, places = np.unique(np.array(matched(said, known["id"].to_list())), return_inverse=True)
    read = partial(words.vectors.of_uses, progress=Progress())
    nothing = np.zeros(0, int)
    sorter = Sorter(Material(read(known), places), nothing, nothing, len(senses))
    found, seen = senses[sorter.chances_of(read(new)).argmax(1)], {}
    for sense in set(found.tolist()):
        uses = joined(new["id"].filter(found == sense))
        seen[sense if sense in scheme.owner else digest(uses)] = Origin(uses=uses)
    words.labels.change(chosen.key, lambda labels: labels.with_senses(seen))
