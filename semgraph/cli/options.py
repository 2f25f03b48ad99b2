"""The options that several commands share."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from semgraph.settings import VectorKind

Corpus = Annotated[list[Path], Argument(help="Files, folders or archives of dated texts.")]
Periods = Annotated[str | None, Option(help="A length (5y) or ranges (1997-2001,2002-2006).")]
DateColumn = Annotated[str | None, Option(help="The column that holds dates or years.")]
TextColumn = Annotated[str | None, Option(help="The column that holds the texts.")]
DateOrder = Annotated[Literal["dmy", "mdy"] | None, Option(help="How to read 01/02/1990.")]
PeriodColumn = Annotated[
    str | None, Option(help="A column that names each text's period, or: folder.")
]
Encoding = Annotated[
    str | None, Option(help="The encoding of files that are not UTF-8, such as cp1250.")
]
Sample = Annotated[int | None, Option(help="Use only this many documents a period.")]
Seed = Annotated[int | None, Option(help="The same seed gives the same study.")]
Language = Annotated[str | None, Option(help="A code, such as de, la or grc; en if not given.")]
Model = Annotated[str | None, Option(help="A masked language model: a hub name or a folder.")]
LayerKs = Annotated[
    str | None, Option(help="Each layer's distributional + substitution neighbours: 3+6,1+2.")
]
Ocr = Annotated[bool, Option("--ocr", help="Clean the words of scanned text.")]
Spellings = Annotated[Path | None, Option(help="A file of substitutions, such as Muth,Mut.")]
StopWords = Annotated[
    Path | None, Option(help="A file of stop words, in place of those of the language.")
]
Vectors = Annotated[
    VectorKind, Option(help="Each period trained on from the last, or trained on its own.")
]
StudyPath = Annotated[Path | None, Option("--study", help="The study; the demo if not given.")]
SampleSize = Annotated[
    int | None, Option("--uses", min=1, help="Refine with this many uses a period.")
]
Json = Annotated[bool, Option("--json", help="Print only JSON.")]
Pos = Annotated[
    str | None, Option(help="In tagged files, keep only these parts of speech: NOUN,VERB.")
]


def print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))
