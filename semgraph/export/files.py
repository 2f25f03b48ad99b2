"""The files of a word: every chart that the dashboard has of it, with the numbers."""

import json
from collections.abc import Sequence
from html import escape
from itertools import compress

import plotly.graph_objects as go
import polars as pl

from semgraph.charts.connectivity import connectivity_chart, connectivity_table
from semgraph.charts.flow import flow_chart, flow_table
from semgraph.charts.frequency import frequency_chart
from semgraph.charts.neighbours.cloud import cloud_figure
from semgraph.charts.neighbours.cloud_layout import cloud_table
from semgraph.charts.neighbours.gif import cloud_gif
from semgraph.charts.neighbours.heatmap import heatmap_figure
from semgraph.charts.neighbours.lines import lines_figure
from semgraph.charts.neighbours.map import map_figure
from semgraph.charts.neighbours.map_layout import map_table
from semgraph.charts.network.figure import network_figure, period_graph
from semgraph.charts.network.graphml import edges_table, graphml
from semgraph.charts.printing.picture import missing_letters, pictures
from semgraph.charts.shares import shares_chart
from semgraph.charts.spreadsheet import safe_csv
from semgraph.charts.stacked_shares import stacked_shares_chart
from semgraph.charts.stills import still
from semgraph.errors import WordError
from semgraph.export.describing import methods
from semgraph.export.findings import finding_files
from semgraph.export.reporting import MOST_PICTURED, pictured, report
from semgraph.store.names import file_name
from semgraph.study import Study
from semgraph.temporal.heatmap import heatmap_table
from semgraph.words.evidence import for_spreadsheet
from semgraph.words.history import History

Parts = dict[str, bytes | pl.DataFrame | go.Figure]  # a table is one file, and a figure two


def word_files(
    study: Study, history: History, vectors: str = "sequential"
) -> tuple[dict[str, bytes], list[str]]:
    """Return each file by its name, and notes on what had to be left out."""
    notes, parts = [], _sense_parts(study, history)
    try:
        parts |= _neighbour_parts(study, history.key, vectors)
        described = methods(study, history, vectors)
    except WordError as error:
        notes.append(f"There are no pictures of neighbours. {error}")
        described = methods(study, history)
    files = {"report.html": report(study, history), "methods.txt": str(described).encode()}
    missing = ""
    for name, part in parts.items():
        if isinstance(part, go.Figure):
            files |= {f"{name}.{kind}": data for kind, data in pictures(part).items()}
            missing += missing_letters(part)
        else:
            files[name] = safe_csv(part) if isinstance(part, pl.DataFrame) else part
    if len(study.periods) > MOST_PICTURED:
        notes.append(
            f"Networks and clouds are pictured for at most {MOST_PICTURED} periods, at even steps. "
            "The dashboard downloads any other."
        )
    if missing:
        notes.append(
            f"No installed font has the letters {''.join(dict.fromkeys(missing))[:10]}, so the PNG "
            "files show boxes for them. The SVG files have them as text."
        )
    return {f"{file_name(history.key)}.{name}": data for name, data in files.items()}, notes


def uses_table(study: Study, history: History) -> pl.DataFrame:
    """Return each sampled use in its context, with its sense and its document's columns.

    Once every use is sorted, each has a `probability`, and those that are a `repeat` come too.
    """
    uses = study.concordance(history)
    if history.periods[0].sorted:
        again = study.concordance(history, only="repeats").with_columns(repeat=True)
        uses = pl.concat([uses.with_columns(repeat=False), again], how="vertical_relaxed")
    return for_spreadsheet(uses)


def _of_period(period: str) -> str:
    return file_name(period).removeprefix("word-")


def _sense_parts(study: Study, history: History) -> Parts:
    frequency = study.frequency([history.key])
    parts: Parts = {
        "history.json": json.dumps(history.to_json(), ensure_ascii=False, indent=1).encode(),
        "uses.csv": uses_table(study, history),
        "shares": shares_chart(history),
        "stacked-shares": stacked_shares_chart(history),
        "shares.csv": history.shares(),
        "flow": flow_chart(history),
        "flow.csv": flow_table(history),
        "frequency": frequency_chart(frequency),
        "frequency.csv": frequency,
        "connectivity": connectivity_chart(history),
        "connectivity.csv": connectivity_table(history),
        **finding_files(study, history),
    }
    graphs = {p: graph for p in study.periods if (graph := period_graph(history, p)) is not None}
    for period in pictured(list(graphs)):
        parts[f"network-{_of_period(period)}"] = network_figure(history, period)
    for period, graph in graphs.items():
        parts[f"network-{_of_period(period)}.csv"] = edges_table(graph)
        parts[f"{_of_period(period)}.graphml"] = graphml(graph)
    return parts


def _neighbour_parts(study: Study, word: str, vectors: str) -> Parts:
    anchor, lines = study.anchor(word, vectors), study.similar(word, vectors=vectors)
    if not anchor.neighbours():
        raise WordError(f"No word is similar to {anchor.name!r}: the corpus is too small.")
    cloud, heatmap = cloud_table(anchor), heatmap_table(anchor)
    places = map_table(anchor, study.settings.seed)
    figures = {
        "similarity": lines_figure(lines),
        "cloud": cloud_figure(cloud, anchor.periods),
        "heatmap": heatmap_figure(heatmap, anchor.periods),
        "map": map_figure(places, anchor.periods),
    }
    headings = ("Similarity over time", "Cloud", "Heatmap", "Map")
    page = _page(
        f"Neighbours of {anchor.name} ({vectors} vectors)",
        list(zip(headings, figures.values(), strict=True)),
    )
    animated = figures.pop("cloud")
    for period in pictured(list(compress(anchor.periods, anchor.present))):
        figures[f"cloud-{_of_period(period)}"] = still(animated, anchor.periods.index(period))
    tables = {"similarity": lines.table, "cloud": cloud, "heatmap": heatmap, "map": places}
    return {
        "pictures.html": page,
        "cloud.gif": cloud_gif(cloud, anchor.periods, anchor.name),
        **figures,
        **{f"{name}.csv": table for name, table in tables.items()},
    }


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
