"""Write a word's pictures, graphs and numbers as files that need no semgraph to open."""

import hashlib
import io
import json
from collections.abc import Sequence
from html import escape
from pathlib import Path

import networkx as nx
import plotly.graph_objects as go

from semgraph.build.exporting import file_name
from semgraph.charts.spreadsheet import safe_csv
from semgraph.charts.temporal_cloud import cloud_figure
from semgraph.charts.temporal_gif import cloud_gif
from semgraph.charts.temporal_heatmap import heatmap_figure
from semgraph.charts.temporal_lines import lines_figure
from semgraph.charts.temporal_map import map_figure
from semgraph.errors import SemgraphError, WordError
from semgraph.store.writing import replacing
from semgraph.study import Study
from semgraph.temporal.cloud import cloud_table
from semgraph.temporal.heatmap import heatmap_table
from semgraph.temporal.map import map_table
from semgraph.words.history import History

RECORD = ".semgraph-export.json"  # the checksum of each file that an export wrote


def export_word(
    study: Study, history: History, out: Path, vectors: str = "sequential"
) -> tuple[list[Path], list[str]]:
    """Write a word's files, and return their paths and notes on what had to be left out.

    Raises `SemgraphError`, and writes nothing, if a file that no export wrote would be lost.
    """
    files, notes = _history_files(history), []
    try:
        files |= _neighbour_files(study, history.key, vectors)
    except WordError as error:
        notes.append(f"There are no pictures of neighbours. {error}")
    named = {f"{file_name(history.key)}.{name}": data for name, data in files.items()}
    out = out.expanduser()
    try:
        _write(named, out)
    except OSError as error:
        raise SemgraphError(
            f"{out} cannot be written: {error.strerror}. Name another folder with --out."
        ) from None
    return [out / name for name in named], notes


def _history_files(history: History) -> dict[str, bytes]:
    files = {
        "history.json": json.dumps(history.to_json(), ensure_ascii=False, indent=1).encode(),
        "shares.csv": safe_csv(history.shares()),
        "uses.csv": safe_csv(history.uses),
    }
    for period in history.periods:
        if period.graph is not None:
            name = file_name(period.period).removeprefix("word-")
            files[f"{name}.graphml"] = _graphml(period.graph)
    return files


def _graphml(graph: nx.Graph) -> bytes:
    graph = graph.copy()
    for *_, attributes in [*graph.nodes(data=True), *graph.edges(data=True)]:
        for name in [name for name, value in attributes.items() if value is None]:
            del attributes[name]  # GraphML has no null
    buffer = io.BytesIO()
    nx.write_graphml(graph, buffer)
    return buffer.getvalue()


def _neighbour_files(study: Study, word: str, vectors: str) -> dict[str, bytes]:
    anchor, lines = study.anchor(word, vectors), study.similar(word, vectors=vectors)
    if not anchor.neighbours():
        raise WordError(f"No word is similar to {anchor.name!r}: the corpus is too small.")
    cloud, heatmap = cloud_table(anchor), heatmap_table(anchor)
    places = map_table(anchor, study.settings.seed)
    figures = [
        ("Similarity over time", lines_figure(lines)),
        ("Cloud", cloud_figure(cloud, anchor.periods)),
        ("Heatmap", heatmap_figure(heatmap, anchor.periods)),
        ("Map", map_figure(places, anchor.periods)),
    ]
    tables = {"similarity": lines.table, "cloud": cloud, "heatmap": heatmap, "map": places}
    return {
        "pictures.html": _page(f"Neighbours of {anchor.name} ({vectors} vectors)", figures),
        "cloud.gif": cloud_gif(cloud, anchor.periods, anchor.name),
    } | {f"{name}.csv": safe_csv(table) for name, table in tables.items()}


def _page(title: str, figures: Sequence[tuple[str, go.Figure]]) -> bytes:
    """Return one page that holds plotly.js itself, and so needs no network."""
    config = {
        "displaylogo": False,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": {"format": "svg"},
    }
    parts = [
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(title)}</title>',
        '<body style="width: 900px; margin: 2em auto; font-family: sans-serif">',
        f"<h1>{escape(title)}</h1>",
    ]
    for number, (heading, figure) in enumerate(figures):
        drawn = figure.to_html(
            config, auto_play=False, include_plotlyjs=not number, full_html=False,
            div_id=f"figure-{number}",
        )  # fmt: skip
        parts.append(f"<h2>{heading}</h2>{drawn}")
    return "\n".join([*parts, "</body></html>"]).encode()


def _write(files: dict[str, bytes], out: Path) -> None:
    def checksum(data: bytes) -> str:
        return hashlib.sha256(data).hexdigest()

    try:
        record = dict(json.loads((out / RECORD).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        record = {}
    sums = {name: checksum(data) for name, data in files.items()}
    for name in files:
        path = out / name
        if path.exists() and checksum(path.read_bytes()) not in (record.get(name), sums[name]):
            raise SemgraphError(
                f"{path} was edited, or is not from an export, and would be lost. Nothing was "
                "written. Move it, or name another folder with --out."
            )
    out.mkdir(parents=True, exist_ok=True)
    for name, data in (files | {RECORD: json.dumps(record | sums, indent=1).encode()}).items():
        with replacing(out / name) as path:
            path.write_bytes(data)
