"""Read spreadsheets and Parquet, the formats that are not text."""

import tempfile

import polars as pl

from semgraph.corpus.chunks import PART, Scratch, no_room
from semgraph.corpus.readers.cells import Table, from_frames, from_grid
from semgraph.corpus.readers.files import File, UnusableFile
from semgraph.settings import Reading

BATCH = 50_000  # rows; a column of few values is far smaller in the file than in memory


def read_workbook(file: File, reading: Reading, scratch: Scratch) -> list[Table]:
    """Return a table for each sheet that is neither blank nor hidden."""
    import fastexcel

    name, data = file.name, file.read_package()
    try:
        book = fastexcel.read_excel(data)
        # skip_rows=0 keeps blank rows at the top, so that rows keep their numbers.
        sheets = [
            book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string")
            for sheet in book.sheet_names
        ]
        grids = {s.name: s.to_polars() for s in sheets if s.height and s.visible == "visible"}
    except fastexcel.FastExcelError:
        raise UnusableFile(
            name, "is not a readable spreadsheet. Save it again, without a password."
        ) from None
    if not grids:
        raise UnusableFile(name, "is empty.")
    return [
        from_grid(f"{name}/{sheet}" if len(grids) > 1 else name, [grid], reading, scratch)
        for sheet, grid in grids.items()
    ]


def read_parquet(file: File, scratch: Scratch) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    # Parquet is read out of order, which a file inside gzip or zip cannot be.
    with tempfile.SpooledTemporaryFile(PART) as copy:
        try:
            for block in file.blocks():
                copy.write(block)
        except OSError as error:
            raise no_room(error) from None
        try:
            parquet = pq.ParquetFile(copy, buffer_size=1 << 20, pre_buffer=False)
            about = parquet.metadata
            size = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
            rows = min(BATCH, 1 + PART * about.num_rows // max(1, size))
            batches = parquet.iter_batches(rows, use_threads=False)
            return from_frames(file.name, map(pl.DataFrame, batches), scratch)
        except (
            pl.exceptions.PolarsError,
            pl.exceptions.PanicException,
            pa.ArrowException,
            OSError,
        ):
            raise UnusableFile(
                file.name, "is not a readable Parquet file. Export it again."
            ) from None
