"""Plain HTML tables, which hold small plots and links where a data frame cannot."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple


class Column(NamedTuple):
    title: str
    number: bool = False
    hint: str = ""


def table_markup(columns: Sequence[Column], rows: Iterable[Sequence[str]]) -> str:
    """Return a table. Cells are markup: the caller escapes the text in them."""
    styles = [' class="sg-number"' * column.number for column in columns]
    head = "".join(
        f'<th{style} title="{escape(column.hint)}">{escape(column.title)}</th>'
        for column, style in zip(columns, styles, strict=True)
    )
    body = "".join(
        "<tr>"
        + "".join(f"<td{s}>{cell}</td>" for s, cell in zip(styles, row, strict=True))
        + "</tr>"
        for row in rows
    )
    return f'<table class="sg-table"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def probability(p: float) -> str:
    """Write a p-value or a q-value as a journal would.

    >>> probability(0.00002), probability(0.0312), probability(0.5)
    ('< 0.001', '0.031', '0.50')
    """
    return "< 0.001" if p < 0.001 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"
