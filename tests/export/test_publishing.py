"""The report, the methods paragraph and the downloads, on the demo with awkward names in it."""

import io
import json
import shutil
from dataclasses import replace
from xml.etree import ElementTree
from zipfile import ZipFile

import polars as pl
import pytest
from browsing import chromium, download, serving, settle, tab
from PIL import Image
from playwright.sync_api import expect

import semgraph
from semgraph.charts.spreadsheet import safe_csv
from semgraph.export import methods, report, uses_table
from semgraph.export.findings import pictures_of_findings
from semgraph.paths import demo_path
from semgraph.settings import choose

PERIOD = "../<i>$1$</i>"
SOURCE = '=cmd|"/c" <img src=x onerror=alert(1)> ![a](b)'
LABEL = "=1+1 <script>alert(1)</script> **$x$**"
NOTE = "</p><h1>noted"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = shutil.copytree(demo_path(), tmp_path_factory.mktemp("publishing") / "study")
    manifest = json.loads((path / "study.json").read_bytes())
    manifest["periods"][0] = PERIOD
    (path / "study.json").write_text(json.dumps(manifest))
    for name, columns in {
        "periods": {"period": pl.Series(manifest["periods"])},
        "sentences": {"source": pl.lit(SOURCE)},
        "documents": {"column:@who": pl.lit("+1"), "column:word": pl.lit("own")},
    }.items():
        file = path / manifest["stages"]["corpus"] / f"{name}.parquet"
        pl.read_parquet(file.read_bytes()).with_columns(**columns).write_parquet(file)
    study = semgraph.open(path)
    study.edit("post").rename("s1", LABEL)
    study.edit("post").note(NOTE, "s1")
    study.edit("post").note(NOTE)
    study.edit("post").hide("s3")
    return path


@pytest.fixture(scope="module")
def corrected(path):
    return semgraph.open(path)


def test_uses_come_with_context_labels_and_columns_and_run_no_formula(corrected):
    history = corrected.history("post")
    uses = pl.read_csv(safe_csv(uses_table(corrected, history)), infer_schema=False)
    assert len(uses) == sum(period.sampled for period in history.periods)
    assert uses.columns[:8] == [
        "left",
        "word",
        "right",
        "sense",
        "label",
        "period",
        "date",
        "source",
    ]
    assert set(uses["word"].str.to_lowercase()) <= set(history.forms)
    row = uses.filter(sense="s1", period=PERIOD).row(0, named=True)
    assert (row["label"], row["source"]) == (f"'{LABEL}", f"'{SOURCE}")
    assert (row["'@who"], row["column:word"]) == ("'+1", "own") and row["president"]


def test_the_methods_follow_the_study_and_the_corrections(corrected):
    history = corrected.history("post", layers=((4, 7),))
    paragraph, references = methods(corrected, history)
    hidden = sum(period.hidden for period in history.periods)
    for fact in (
        f"{corrected.sizes()['words'].sum():,} words",
        f"of which {len(history.uses) + hidden} were read",
        f"{corrected.settings.model} (revision {corrected.manifest.revisions['model'][:12]}",
        "4 nearest neighbours and 7 substitutes, and",
        "corrected them in 2 edits",
        f"leave out {hidden} uses",
    ):
        assert fact in paragraph
    assert [r.split(",")[0] for r in references] == ["Kolli", "Liu", "Mikolov", "Rychlý", "Wilson"]


def test_the_methods_claim_nothing_that_another_method_did_not_do(path):
    study = semgraph.open(path)
    history = study.history("post", "components", "previous", overlap=2)
    study.settings = choose(preset="paper", seed=7, model="mine", group_column="speaker")
    paragraph = methods(study, history).paragraph
    for fact in ("seed 7", "the period before", "at least 2", "all layers, 30 epochs", "not corr"):
        assert fact in paragraph
    assert not any(text in paragraph for text in ("Wilson", "p-value", "spectral", "Liu"))


def test_a_word_without_enough_uses_has_a_report(corrected):
    history = corrected.history("post", "components")
    gaps = tuple(replace(p, graph=None, clusters=(), shares=()) for p in history.periods)
    page = report(corrected, replace(history, senses=(), links=(), periods=gaps)).decode()
    assert "No period has enough uses" in page and page.count("has no graph") == len(gaps)


@pytest.fixture(scope="module")
def browser_and_url(path):
    with chromium() as browser, serving(path, path.parent) as url:
        yield browser, url


@pytest.fixture
def page(browser_and_url):
    with tab(*browser_and_url) as page:
        yield page


def saved(page, label):
    file = download(page.get_by_test_id("stPopoverBody").get_by_role("button", name=label))
    return file.suggested_filename, file.path().read_bytes()


def close_menu(page):
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stPopoverBody").locator("visible=true")).to_have_count(0)


def open_menu(page, chart):
    frame = page.locator(f'[class*="st-key-chart-"][class*="{chart}"]')
    frame.get_by_test_id("stPopoverButton").first.click()


def svg_texts(svg):
    return {element.text for element in ElementTree.fromstring(svg).iter()}


def test_a_chart_downloads_and_its_point_can_be_clicked_twice(page):
    page.goto("/Word?word=post")
    settle(page)
    open_menu(page, "shares")
    name, svg = saved(page, "SVG")
    assert name == "post shares.svg" and {LABEL, PERIOD, "95% interval"} <= svg_texts(svg)
    assert Image.open(io.BytesIO(saved(page, "PNG")[1])).format == "PNG"
    assert f"'{LABEL}" in pl.read_csv(saved(page, "CSV")[1])["label"]
    close_menu(page)
    for _ in range(2):
        page.locator(".scatterlayer .point").first.click(force=True, delay=100)
        expect(page.get_by_role("dialog", name="Sentences")).to_contain_text(f"post: {LABEL}")
        settle(page)
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)
        settle(page)


def test_the_cloud_downloads_the_period_that_it_shows(page):
    page.goto("/Neighbours_over_time?word=power&view=Cloud")
    settle(page)
    open_menu(page, "cloud")
    name, svg = saved(page, "SVG")
    assert name == "word-power.cloud .. i $1$ i.svg"
    assert any(PERIOD in text and "power" in text for text in svg_texts(svg) if text)
    close_menu(page)
    rail = page.locator(".slider-rail-touch-rect")
    rail.click(position={"x": rail.bounding_box()["width"] - 3, "y": 10}, force=True)
    open_menu(page, "cloud")
    texts = svg_texts(saved(page, "Picture of 1990-2026 (SVG)")[1])
    assert any("1990-2026" in text and "power" in text for text in texts if text)
    close_menu(page)
    page.locator(".textpoint text", has_text="authority").click(force=True, delay=100)
    expect(page.get_by_role("dialog", name="Sentences")).to_contain_text("authority")
    expect(page.get_by_role("dialog").get_by_role("combobox").first).to_have_value("1990-2026")


def test_the_report_opens_offline_and_the_zip_has_it(page, corrected, tmp_path):
    page.goto("/Word?word=post")
    settle(page)
    page.get_by_role("button", name="Publish").click()
    name, html = saved(page, "Report")
    with ZipFile(io.BytesIO(saved(page, "ZIP")[1])) as archive:
        assert archive.read("word-post.report.html") == html
        assert archive.read("word-post.uses.csv") == saved(page, "Uses")[1]
        assert not any("/" in name or "\\" in name for name in archive.namelist())
        assert "word-post...%2F%3Ci%3E%241%24%3C%2Fi%3E.graphml" in archive.namelist()

    (tmp_path / name).write_bytes(html)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto((tmp_path / name).as_uri())
    assert asked == [page.url] and len(html) < 400_000
    expect(page.locator("script, img, i, a")).to_have_count(0)
    expect(page.locator("h1")).to_have_text(["post"])
    expect(page.locator("h3").first).to_have_text(f"The sense “{LABEL}”")
    expect(page.locator("cite").first).to_contain_text(SOURCE)
    expect(page.locator(".note")).to_have_text([f"Note. {NOTE}"] * 2)
    expect(page.locator("li")).to_have_text(list(corrected.history("post").corrections))
    findings = list(pictures_of_findings(corrected, corrected.history("post")))
    expect(page.locator("svg")).to_have_count(1 + len(corrected.periods) + len(findings))
