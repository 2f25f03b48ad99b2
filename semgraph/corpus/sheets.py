"""Read spreadsheets and Parquet, the formats that are not text."""

import io
import zipfile

import polars as pl

from semgraph.corpus.cells import Table, from_frame, from_grid
from semgraph.corpus.files import UnusableFile, check_unpacked_size
from semgraph.settings import Reading


def read_workbook(name: str, data: bytes, reading: Reading) -> list[Table]:
    """Return a table for each sheet that is neither blank nor hidden."""
    import fastexcel

    try:
        if data.startswith(b"PK"):
            members = zipfile.ZipFile(io.BytesIO(data)).infolist()
            check_unpacked_size(name, sum(member.file_size for member in members))
        book = fastexcel.read_excel(data)
        # skip_rows=0 keeps blank rows at the top, so that rows keep their numbers.
        sheets = [
            book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string")
            for sheet in book.sheet_names
        ]
        grids = {s.name: s.to_polars() for s in sheets if s.height and s.visible == "visible"}
    except (fastexcel.FastExcelError, zipfile.BadZipFile):
        raise UnusableFile(
            name, "is not a readable spreadsheet. Save it again, without a password."
        ) from None
    if not grids:
        raise UnusableFile(name, "is empty.")
    return [
        from_grid(f"{name}/{sheet}" if len(grids) > 1 else name, grid, reading)
        for sheet, grid in grids.items()
    ]


def read_parquet(name: str, data: bytes) -> Table:
    try:
        return from_frame(name, pl.read_parquet(io.BytesIO(data)))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise UnusableFile(name, "is not a readable Parquet file. Export it again.") from None
