import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semgraph.corpus.dates.periods import divide, locate
from semgraph.corpus.dates.spans import parse_periods, span_of
from semgraph.corpus.documents import read_documents
from semgraph.errors import CorpusError
from semgraph.settings import Reading

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=100)
NEWS = {"1996-12": 10**6} | {f"{y}-{m:02}": 10**6 for y in range(1997, 2022) for m in range(1, 13)}


def labels(sizes, periods=None):
    amounts = {span_of(str(date)): size for date, size in sizes.items()}
    return [span.label for span in divide(amounts, periods)]


def read(dates, least_periods=2, columns=None, **options):
    texts = [f"Text number {number}." for number in range(len(dates))]
    frame = pl.DataFrame({"date": [str(date) for date in dates], "text": texts, **(columns or {})})
    return read_documents(frame, Reading(**options), 0, least_periods=least_periods)


def test_a_length_starts_at_the_first_year():
    years = dict.fromkeys(range(1790, 2027), 50_000)
    expected = ["1790-1829", "1830-1869", "1870-1909", "1910-1949", "1950-1989", "1990-2026"]
    assert labels(years, "40y") == labels(years) == expected


def test_a_stub_of_a_year_joins_the_period_beside_it():
    expected = ["1996-2001", "2002-2006", "2007-2011", "2012-2016", "2017-2021"]
    assert labels(NEWS, "5y") == labels(NEWS) == expected
    assert labels(NEWS | {"2022-01": 10**6}, "5y")[-1] == "2017-2022"


def test_a_stub_is_no_period_among_single_years_either():
    documents = read(list(NEWS)[:42], periods="1y")
    assert documents.periods == ["1996-1997", "1998", "1999-2000"]
    assert any("1996 has only 1 month of text" in note for note in documents.notes)
    assert any("2000 has only 5 months of text" in note for note in documents.notes)
    assert read(list(NEWS)[:14], periods="1y").periods == ["1996-1997", "1998"]


def test_a_stub_that_was_asked_for_stays_with_a_warning():
    documents = read(list(NEWS)[:25], periods="1996,1997,1998")
    assert any("1996 is partial" in note for note in documents.notes)
    assert any("very uneven" in note for note in documents.notes)


def test_an_uneven_corpus_gets_no_nearly_empty_period():
    sizes = {year: int(1000 * 1.2 ** (year - 1963)) for year in range(1963, 2025)}
    chosen = divide({span_of(str(year)): size for year, size in sizes.items()}, None)
    filled = [sum(n for y, n in sizes.items() if p.first <= 12 * y <= p.last) for p in chosen]
    assert 4 <= len(chosen) <= 8
    assert min(filled) > 0.03 * sum(filled)


def test_two_years_are_two_periods_however_uneven():
    assert labels({1850: 10, 2020: 10**8}) == ["1850", "2020"]


def test_months():
    dates = ["2020-02-03", "2020-03-04", "2020-09-01"]
    assert read(dates, periods="1m").periods == ["2020-02", "2020-03", "2020-09"]
    assert read(dates, periods="6m").periods == ["2020-01..2020-06", "2020-07..2020-09"]
    assert "no month" in read([*dates, "2020"], periods="1m").skipped["why"][0]
    assert len(labels({f"2020-{month:02}": 10**6 for month in range(1, 13)})) == 6


def test_ranges_skip_what_is_outside_and_drop_what_is_empty():
    documents = read([1990, 1993, 1995, 2001], periods="2000–2004, 1980s,1990,1995")
    assert documents.periods == ["1990", "1995", "2000-2004"]
    assert documents.table["period"].to_list() == [0, 1, 2]
    assert documents.skipped.rows() == [("table:2", "outside the periods")]
    assert any("left out: 1980-1989" in note for note in documents.notes)


@pytest.mark.parametrize(
    ("periods", "message"),
    [
        ("1990-2000,2000-2010", "overlap"),
        ("2000-1990", "ends before"),
        ("0y", "cannot be"),
        ("5", "such as 5y"),
        ("1600,1601", "dates run from 1700 to 2100"),
        ("1y", "401 periods, and the limit is 400"),
        ("500y", "a single period"),
    ],
)
def test_bad_periods(periods, message):
    with pytest.raises(CorpusError, match=message):
        read(range(1700, 2101), periods=periods)


def test_one_period_is_enough_to_inspect():
    assert read([1990, 1990], least_periods=1).periods == ["1990"]


def test_the_order_of_day_and_month_is_asked_only_when_it_matters():
    dates = ["01/02/1990", "03/04/1991"]
    assert read(dates).table["date"].to_list() == ["1990", "1991"]
    assert read(dates, periods="6m").table.height == 2
    with pytest.raises(CorpusError, match=r"01/02/1990 at table:1 .* --date-order"):
        read(dates, periods="1m")
    assert read(dates, periods="1m", date_order="mdy").periods == ["1990-01", "1991-03"]


def test_named_periods_follow_their_dates_or_the_given_order():
    eras = {"era": ["late", "early", "middle", None]}
    documents = read([1900, 1700, 1800, 1750], columns=eras, period_column="ERA")
    assert documents.periods == ["early", "middle", "late"]
    assert documents.skipped.rows() == [("table:4", "no period")]
    undated = pl.DataFrame({"era": ["phase 10", "phase 2"], "text": ["One text", "One text"]})
    documents = read_documents(undated, Reading(period_column="era"), 0)
    assert documents.periods == ["phase 2", "phase 10"]
    assert documents.table["date"].to_list() == [None, None]
    reading = Reading(period_column="era", periods="phase 10,phase 2")
    assert read_documents(undated, reading, 0).periods == ["phase 10", "phase 2"]


def test_a_sample_depends_on_the_seed_and_not_on_the_order_of_rows():
    frame = pl.DataFrame({"year": [1990] * 50 + [2000] * 3, "text": [f"T{n}" for n in range(53)]})
    first, reverse, other = (
        read_documents(rows, Reading(sample=5), seed).table["text"].to_list()
        for rows, seed in ((frame, 0), (frame.reverse(), 0), (frame, 1))
    )
    assert len(first) == 8
    assert first == reverse != other


DATES = st.builds(
    lambda year, month: span_of(f"{year}-{month:02}" if month else str(year)),
    st.integers(1500, 2030) | st.integers(2018, 2021),
    st.integers(0, 12),
)


@SEEDED
@given(
    st.dictionaries(DATES, st.integers(1, 10**7), min_size=1, max_size=40),
    st.sampled_from([None, "1y", "5y", "40y"]),
)
def test_periods_hold_every_date_once_and_can_be_typed_back(amounts, asked):
    periods = divide(amounts, asked)
    assert all(locate(date, periods) is not None for date in amounts)
    assert parse_periods(",".join(period.label for period in periods)) == periods
    if asked is None:
        assert min(2, len({date.first // 12 for date in amounts})) <= len(periods) <= 8
