"""A whole build in a second or two: a few pages of real text, and a BERT with random weights."""

import multiprocessing
import os
import re
import sys
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl

from precompute.demo import addresses
from semgraph.api import run_build
from semgraph.progress import Progress
from semgraph.settings import choose

OPTIONS = {"preset": "quick", "words": ("state", "nation"), "periods": "120y", "vocabulary": 3}
WARM = [
    "semgraph.cli",
    "semgraph.pipeline.job",
    "gensim.models",
    "nltk.stem.snowball",
    "transformers.models.auto.modeling_auto",
    "transformers.models.auto.tokenization_auto",
    "transformers.models.bert.modeling_bert",
]


@dataclass(frozen=True)
class Tiny:
    corpus: Path
    model: Path
    study: Path  # built from those with OPTIONS; tests must not change it

    def build(self, out, progress=None, scheduler=None, corpus=None, **changes):
        settings = choose(**OPTIONS | {"model": self.model} | changes)
        corpus = self.corpus if corpus is None else corpus
        return run_build(corpus, out, settings, progress or Progress(), scheduler)

    def arguments(self, out):
        options = OPTIONS | {"words": ",".join(OPTIONS["words"]), "model": self.model, "out": out}
        return ["build", str(self.corpus), *(f"--{name}={v}" for name, v in options.items())]


def make_tiny(tmp_path_factory):
    return _make(tmp_path_factory.getbasetemp())


@cache
def _make(base):
    """The study lies as deep as `tmp_path / "study"`, so both name the model alike."""
    (folder := base / "tiny").mkdir()
    tiny = Tiny(folder / "corpus.csv", base / "tiny-model", folder / "study")
    text = pl.col("text").str.slice(0, 2500)
    table = addresses().gather_every(20).select("year", "president", text)
    table.write_csv(tiny.corpus)
    _save_bert(tiny.model, " ".join(table["text"]))
    tiny.build(tiny.study)
    return tiny


def _save_bert(folder, text):
    import torch
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    words = Counter(re.findall(r"\w+|[^\w\s]", text.lower())).most_common(500)
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *(word for word, _ in words)]
    BertTokenizer(vocab={token: n for n, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(tokens), hidden_size=32, num_hidden_layers=3, num_attention_heads=2,
        intermediate_size=64, initializer_range=0.2,
    )  # fmt: skip
    BertForMaskedLM(config).save_pretrained(folder)


def files(folder):
    """Return the bytes of everything in a folder, hidden or not, but for locks."""
    found = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def differing(one, other):
    one, other = files(one), files(other)
    return sorted(name for name in one.keys() | other.keys() if one.get(name) != other.get(name))


class Notes(Progress):
    def __init__(self):
        self.notes, self.tasks = [], []

    def start(self, task, total=None):
        self.tasks.append([task, total, 0])

    def advance(self, amount):
        self.tasks[-1][2] += amount

    def say(self, note, lasting=True):
        self.notes.append(note)


def spawn(function, *arguments):
    """Start a real process, forked from one that has done the slow imports and nothing else."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(WARM)
    folder = os.environ["SEMGRAPH_CACHE"]
    process = context.Process(target=_with_cache, args=(folder, function, *arguments))
    process.start()
    return process


def _with_cache(folder, function, *arguments):
    os.environ["SEMGRAPH_CACHE"] = folder  # a fork has that of whichever test came first
    function(*arguments)


def run_to_end(function, *arguments):
    """Return the exit code of a process, and what it printed."""
    ours, theirs = multiprocessing.Pipe(duplex=False)
    process = spawn(_printing_to, theirs, function, *arguments)
    theirs.close()
    process.join(300)
    process.kill()
    with ours, open(ours.fileno(), encoding="utf-8", closefd=False) as pipe:
        return process.exitcode, pipe.read()


def _printing_to(pipe, function, *arguments):
    os.dup2(pipe.fileno(), 2)
    sys.stdout = sys.stderr = os.fdopen(2, "w", buffering=1, encoding="utf-8")
    function(*arguments)
