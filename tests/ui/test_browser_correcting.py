"""Reading the evidence and correcting senses, in the browser."""

import re

import polars as pl
import pytest
from browsing import chromium, download, drawn_words, serving, settle, tab
from playwright.sync_api import expect

import semgraph
from semgraph.paths import demo_path

MARKUP = "<img src=/x> **b** =1+1"
WORD = "/Word?word=power&period=1790-1829"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("correcting")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEMGRAPH_HOME", str(folder / "home"))
        with chromium() as browser, serving(demo_path(), folder) as url:
            yield browser, url


def close(page):
    expect(page.locator(".sg-pending")).to_have_count(0)
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)


def test_a_click_leads_to_the_sentences(running):
    study = semgraph.open()
    history = study.history("power")
    sense = history.uses.filter(period="1790-1829")["sense"].mode().min()
    links = history.periods[0].graph["power"]
    substitutes = (word for word, edge in links.items() if edge["kind"] != "distributional")
    # A link may also rest on the other word's uses alone.
    neighbour = next(w for w in substitutes if study.links("power", w, "1790-1829").totals[0])
    with tab(*running) as page:
        page.goto(WORD)
        rows, count = page.locator(".sg-use"), page.locator(".sg-kwic-tools .sg-note")
        page.get_by_role("button", name="Read its sentences").nth(int(sense[1:]) - 1).click()
        uses = history.uses.filter(sense=sense, period="1790-1829")
        expect(count).to_contain_text(f"{len(uses)} uses")
        page.get_by_role("searchbox").fill("United")
        expect(rows).to_have_count(uses["text"].str.contains("(?i)united").sum())
        rows.first.locator("mark").click()
        expect(page.locator(".sg-passage dl")).to_contain_text("president")
        expect(page.locator(".sg-passage p span").first).to_be_visible()
        page.get_by_role("searchbox").fill("")
        page.get_by_role("button", name="Before").click()
        lefts = rows.locator(".sg-left").all_inner_texts()
        nearest = [re.findall(r"\w+", left.lower())[-1] for left in lefts if left.strip()]
        assert nearest == sorted(nearest) and len(set(nearest)) > 3
        close(page)

        box = drawn_words(page)[neighbour]
        page.locator(".sg-canvas").click(position={"x": box["x"], "y": box["y"]})
        expect(page.get_by_role("dialog")).to_contain_text("could stand for “power”")
        expect(rows.first.locator("mark")).to_have_text(re.compile("power", re.IGNORECASE))
        page.get_by_role("button", name=f"Open “{neighbour}”").click()
        expect(page.locator(".sg-headline h1")).to_have_text(neighbour)


def test_search_reads_the_sentence_and_move_and_save_take_the_rows_shown(running):
    study = semgraph.open()
    uses = study.concordance(study.history("post"))
    hidden, shown = uses.filter(sense="s2"), uses.filter(pl.col("sense") != "s2")
    wanted = shown.filter(pl.col("text").str.contains("(?i)congress"))
    with tab(*running) as page:
        page.goto("/Word?word=post")
        page.get_by_role("button", name="Correct", exact=True).first.click()
        page.get_by_role("textbox", name="Name").fill("Congress")
        page.get_by_role("button", name="Save").click()
        expect(page.locator(".sg-sense h3").first).to_have_text("Congress")
        page.get_by_role("button", name="Correct", exact=True).nth(1).click()
        page.get_by_role("button", name="Hide").click()
        page.get_by_role("button", name=re.compile(r"^Hidden")).click()
        rows = page.locator(".sg-use")
        expect(page.locator(".sg-kwic-tools .sg-note")).to_contain_text(f"{len(hidden):,} uses")
        page.get_by_role("radio", name="Sampled, with senses").click()
        expect(page.locator(".sg-kwic-tools .sg-note")).to_contain_text(f"{len(shown):,} uses")
        page.get_by_role("checkbox", name="Tick all").check()
        page.get_by_role("searchbox").fill("congress")
        expect(rows).to_have_count(len(wanted))
        expect(rows.filter(has=page.locator(".sg-match"))).to_have_count(len(wanted))
        party = wanted["column:party"].mode().min()
        page.get_by_label("Only this party").select_option(party)
        wanted = wanted.filter(pl.col("column:party") == party)
        expect(rows).to_have_count(len(wanted))
        assert saved(page)["text"].to_list() == wanted["text"].to_list()

        mover = page.get_by_label("Move the ticked uses to")
        mover.press("ArrowDown")
        mover.select_option(label="a new sense")
        page.get_by_label("Name of the new sense").fill("fort")
        page.get_by_role("button", name=f"Move {len(wanted)}", exact=True).click()
        expect(mover).to_be_hidden()
        history = study.history("post")
        assert len(history.edits) == 3 and history.edits[-1].said.endswith("“fort”")
        assert (study.concordance(history)["label"] == "fort").sum() == len(wanted)


def saved(page):
    expect(page.locator(".sg-pending")).to_have_count(0)
    file = download(page.get_by_role("button", name="Save (CSV)"))
    return pl.read_csv(file.path(), infer_schema=False)


def test_every_use_is_searched_and_saved(running):
    every = semgraph.open().concordance("government")
    with tab(*running) as page:
        page.goto("/Word?word=government")
        page.get_by_role("button", name="Read its sentences").first.click()
        page.get_by_role("checkbox", name="Tick this use").first.check()
        page.get_by_label("Move the ticked uses to").select_option("residual")
        page.get_by_role("button", name="Move 1", exact=True).click()
        expect(page.get_by_label("Move the ticked uses to")).to_be_hidden()
        close(page)
        page.get_by_role("button", name="Your examples (1)").click()
        page.get_by_role("radio", name="Every use").click()
        expect(page.get_by_role("dialog")).to_contain_text("Save takes all")
        assert len(saved(page)) == len(every) > 3000
        page.get_by_role("searchbox").fill("Mexico")
        found = every["text"].str.contains("(?i)mexico").sum()
        expect(page.locator(".sg-kwic-tools .sg-note")).to_contain_text(f"{found} of")


def test_senses_are_corrected_from_two_tabs(running):
    count = len(semgraph.open().history("power").senses)
    with tab(*running) as page, tab(*running) as other:
        cards = page.locator(".sg-sense h3")
        for opened in (page, other):
            opened.goto(WORD)
            expect(opened.locator(".sg-sense")).to_have_count(count)
            settle(opened)
        page.get_by_role("button", name="Correct", exact=True).nth(1).click()
        page.get_by_role("textbox", name="Name").fill(MARKUP)
        page.get_by_role("textbox", name="Note").fill(MARKUP)
        page.get_by_role("combobox", name="The same sense as").click()
        page.get_by_role("option").first.click()
        page.get_by_role("button", name="Merge").click()
        expect(cards).to_have_count(count - 1)
        expect(cards.first).to_have_text(MARKUP)
        expect(page.locator(".sg-sense .sg-own-note")).to_have_text(MARKUP)
        expect(page.locator(".sg-legend").first).to_contain_text(MARKUP)
        expect(page.locator(".js-plotly-plot .legend").first).to_contain_text(MARKUP)

        other.get_by_role("button", name="Finer").click()
        expect(other.locator(".sg-sense h3").first).to_have_text(MARKUP)
        settle(other)
        coarser = other.get_by_role("button", name="Coarser")
        coarser.click()
        expect(other.get_by_role("button", name="Undo")).to_have_count(5)
        coarser.dispatch_event("click", {"detail": 2})  # however late a double click ends
        other.get_by_role("button", name="Undo").first.click()
        expect(other.get_by_role("button", name="Redo")).to_have_count(1)

        file = download(other.get_by_role("button", name="All corrections (CSV)"))
        listed = pl.read_csv(file.path()).filter(word="power")
        assert listed["undone"].to_list() == [False, False, False, True]
        expect(page.locator("img")).to_have_count(0)
