"""The numbers behind a chart, as a file for spreadsheets."""

import polars as pl

FORMULA = r"^(\s*[=+\-@]|[\t\r])"


def safe_csv(table: pl.DataFrame) -> bytes:
    """Return a table as CSV that a spreadsheet reads as UTF-8, and in which it runs no formula.

    >>> safe_csv(pl.DataFrame({"word": ["=1+1"], "change": [-1]})).decode("utf-8-sig").split()
    ['word,change', "'=1+1,-1"]
    """
    defused = table.with_columns(pl.col(pl.String).str.replace(FORMULA, "'${1}"))
    defused.columns = pl.Series(table.columns).str.replace(FORMULA, "'${1}").to_list()
    return defused.write_csv().encode("utf-8-sig")
