from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semgraph.corpus.dates.filenames import dates_in_names
from semgraph.corpus.dates.parsing import parse_date, parse_dates

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)


@pytest.mark.parametrize(
    ("expected", "values"),
    [
        ("1850", ["1850", "1850.0", "1850s", "1850er", "c. 1850", "[1850?]", "Spring 1850"]),
        ("1850", ["1850/51", "1850-1859", "1850-00-00", "1850-Q2"]),
        ("1709", ["1709/10", "1709/1710", "winter 1709 / 10"]),
        ("1643-02-12", ["12 Feb 1642/3", "12.2.1642/43"]),
        ("1850-03", ["1850-03", "1850/3", "03/1850", "3.1850", "1850.03", "185003", "März 1850"]),
        ("1605-11-05", ["1605-11-05", "16051105", "5 Nov. 1605", "November 5th, 1605"]),
        ("1605-11-05", ["5. November 1605", "5.11.1605", "05-Nov-1605", "1605年11月5日"]),
        ("1990-03-02", ["1990-03-02T23:30:00-05:00", "1990-03-02 00:00:00", "19900302T101500Z"]),
        ("1990-03-02", ["Fri Mar 02 12:00:00 +0000 1990", "Fri, 02 Mar 1990 12:00:00 +0100"]),
        ("1990-03-02", ["32934", "32934.5", "636336000", "636336000000", "199003021015"]),
        ("0950", ["950"]),
        ("1700-02", ["1700-02-29"]),
        (
            None,
            ["", "n.d.", "9999", "0", "12", "3/2/90", "1990-13-45", "1200 BC", "-500", "-0166-04"],
        ),
    ],
)
def test_spellings(expected, values):
    assert [parse_date(value) for value in values] == [expected] * len(values)


@SEEDED
@given(st.dates(date(1000, 1, 1), date(2100, 12, 31)))
def test_every_day_survives_every_spelling(day):
    for spelling in ("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d.%m.%Y", "%d %b %Y", "%A, %B %d, %Y"):
        assert parse_date(day.strftime(spelling)) == day.isoformat()
    assert parse_date(day.strftime("%m/%d/%Y"), "mdy") == day.isoformat()


@SEEDED
@given(st.text() | st.text("0123456789-/.,: tmay", max_size=20))
def test_any_text_gives_a_real_date_or_none(value):
    if (read := parse_date(value)) is not None:
        date.fromisoformat((read + "-01-01")[:10])


def test_one_certain_date_settles_the_order_but_two_that_disagree_do_not():
    assert parse_dates(["3/2/1990", "25/2/1990"], None)["3/2/1990"] == ("1990-02-03",) * 2
    mixed = parse_dates(["3/2/1990", "25/2/1990", "2/25/1990"], None)
    assert mixed["3/2/1990"] == ("1990-02-03", "1990-03-02")
    assert mixed["2/25/1990"] == mixed["25/2/1990"] == ("1990-02-25",) * 2


def test_early_spreadsheet_dates_are_not_taken_for_years():
    assert parse_dates(["1900", "7306", "32934"], None)["1900"][0] == "1905-03-14"
    assert parse_dates(["1900", "1901", "9999"], None)["1900"][0] == "1900"
    assert parse_dates(["1850-03-25", "371", "18627"], None)["371"][0] == "1901-01-05"
    assert parse_dates(["1899-03-25", "371"], None)["371"][0] == "1901-01-05"
    assert parse_dates(["371", "1066-10-14", "18627"], None)["371"][0] == "0371"


def test_a_month_is_not_taken_for_a_second_year_among_other_months():
    assert parse_dates(["2009/09", "2009/10", "2009/11"], None)["2009/10"][0] == "2009-10"
    assert parse_dates(["2008/09", "2009/10", "2012/13"], None)["2009/10"][0] == "2009"


@pytest.mark.parametrize(
    "expected",
    [
        {"0001_1850.txt": "1850", "0002_1900.txt": "1900"},
        {"1850/1001.txt": "1850", "1900/1002.txt": "1900"},
        {"scan2019/a_1850.txt": "1850", "scan2019/b_1900.txt": "1900"},
        {"1850s/1853.txt": "1853", "1860s/1861.txt": "1861", "1860s/x.txt": "1860"},
        {"1850/03/02/a.txt": "1850-03-02", "1900/1900-05-06 v2.txt": "1900-05-06"},
        {"no17_18500302.txt": "1850-03-02", "letter 2 March 1900.txt": "1900-03-02"},
        {"1850-1899/a.txt": "1850", "1900-1949/b.txt": "1900"},
        {"1800-1849/a_1812.txt": "1812", "1850-1899/b_1867.txt": "1867"},
        {"1850_17.txt": "1850", "1900_03.txt": "1900"},
        {"1850/17.txt": "1850", "1900/03.txt": "1900"},
        {"1789_born_1732.txt": None, "1797_born_1735.txt": None},
        {"a_2002.txt": "2002", "draft_0001.txt": None, "memo_0002.txt": None, "b_2990.txt": None},
        {"no_17.txt": None, "no_999.txt": None, "no_1850.txt": None, "a_1900.txt": "1900"},
        {"All 2024/2002_a.txt": "2002", "All 2024/2020_b.txt": "2020", "All 2024/c.txt": None},
        {"export 2024/a.txt": None, "Scandinavia 1850/b.txt": "1850"},
        {"export 2018/a.txt": "2018", "export 2020/b.txt": "2020"},
        {"doc_123456.txt": None, "doc_7.txt": None, "doc_8123.txt": None},
    ],
)
def test_dates_in_names(expected):
    assert {n: v and parse_date(v) for n, v in dates_in_names(expected).items()} == expected
