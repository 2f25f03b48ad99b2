"""The findings among a word's files. No test depends on which senses the demo has."""

import semgraph
from semgraph.charts.printing.picture import picture
from semgraph.export.findings import finding_files


def test_printed_years_have_no_comma_and_tables_name_their_senses():
    study = semgraph.open()
    history = study.history("want")
    files = finding_files(study, history)
    drawn = picture(files["curves"]).decode()
    assert ">1900<" in drawn and "1,900" not in drawn
    labels = {(sense.id, sense.label) for sense in history.senses}
    for name in ("curves.csv", "held-constant.csv", "company.csv"):
        assert set(files[name]["sense", "label"].rows()) <= labels and len(files[name])
