"""The whole job in the browser: teach, sort, check, rebuild, and publish."""

import re

import polars as pl
from browsing import chromium, download, serving, settle, tab
from cars import sense_of_car
from playwright.sync_api import expect
from tiny import make_tiny

import semgraph


def asked(page):
    """Return the sentence on the screen, once the last answer has been taken."""
    expect(page.locator(".sg-asking")).to_have_attribute("aria-busy", "false")
    own = "p => [...p.childNodes].filter(n => !/SMALL|CITE/.test(n.nodeName))"
    return page.locator(".sg-asked p").evaluate(own + ".map(n => n.textContent).join('')")


def test_car_is_taught_sorted_checked_rebuilt_and_reported(tmp_path_factory, tmp_path, monkeypatch):
    uses = semgraph.open().concordance("car")
    study = semgraph.build(
        uses.select("date", "text").unique(maintain_order=True), tmp_path / "study", quiet=True,
        preset="quick", words=["car"], vocabulary=0, periods="1790-1929,1930-2030",
        model=make_tiny(tmp_path_factory).model, sense_model="semgraph-en",
    )  # fmt: skip
    monkeypatch.setenv("SEMGRAPH_CACHE", str(tmp_path / "cache"))
    study.teach("car")  # fills the server's cache, which spares it loading the model
    with chromium() as browser, serving(study.path, tmp_path) as url, tab(browser, url) as page:
        page.goto("/Word?word=car")
        page.get_by_role("button", name="Teach", exact=True).click()
        page.get_by_role("button", name="Nothing").click()
        keys = {None: "?"}
        for answers in range(1, 13):
            if (sense := sense_of_car(asked(page))) in keys:
                page.keyboard.press(keys[sense])
            else:
                keys[sense] = str(len(keys))
                page.keyboard.press("n")
                page.keyboard.type(sense)
                page.keyboard.press("Enter")
            expect(page.locator(".sg-asking [role=status]")).to_contain_text(f"{answers} answer")
        expect(page.locator(".sg-bars div")).to_have_count(2)
        page.get_by_role("button", name="Sort every use").click()
        expect(page.locator(".sg-state").first).to_contain_text(f"All {len(uses)} uses are sorted")
        expect(page.locator(".sg-sense h3").first).to_be_visible()
        settle(page)
        assert set(page.locator(".sg-sense h3").all_inner_texts()) == {"railway", "automobile"}

        page.get_by_role("button", name="Check", exact=True).click()
        page.get_by_role("button", name="Draw the sample").click()
        for done in range(30):
            expect(page.locator(".sg-asking [role=status]")).to_contain_text(f"use {done + 1} of")
            expect(page.locator(".sg-asking cite, .sg-asking b, .sg-bars div")).to_have_count(0)
            page.keyboard.press(keys[sense_of_car(asked(page))])
        expect(page.locator(".sg-checked")).to_contain_text("30 uses")
        page.get_by_text("Or send Person 2 a spreadsheet").click()
        file = download(page.get_by_role("button", name="Spreadsheet to fill in"))
        sheet = pl.read_csv(file.path(), infer_schema=False)
        texts = sheet["sentence"].str.replace_many({"[[": "", "]]": ""})
        filled = sheet.with_columns(answer=pl.Series([keys[sense_of_car(t)] for t in texts]))
        back = {"name": "back.csv", "mimeType": "text/csv", "buffer": filled.write_csv().encode()}
        page.locator("input[type=file]").set_input_files(back)
        expect(page.locator(".sg-checked")).to_contain_text("The two agreed on 100%")
        before = study.history("car")
        assert before.check.accuracy > 0.6  # the sample has as many of each, so guessing gives half

        after = semgraph.update(study.path, periods="1790-1899,1900-1959,1960-2030", quiet=True)
        page.get_by_role("button", name="Back to the word").click()
        expect(page.locator(".sg-state").first).to_contain_text("corrected by a blind check")
        settle(page)
        history = after.history("car")
        assert all(edit.applies for edit in history.edits) and history.check == before.check
        assert sorted(history.uses["text", "sense"].rows()) == sorted(
            before.uses["text", "sense"].rows()
        )
        page.get_by_role("button", name="Publish").click()
        file = download(page.get_by_role("button", name="Report (HTML)"))
        report = file.path().read_text(encoding="utf-8")
    for fact in ("1900-1959", "We labelled 12 uses", f"sorted all {len(uses)} uses", "κ = 1.00"):
        assert fact in re.sub(r"\s+", " ", report)
