"""A small real study: real addresses, a real model, and the whole job."""

import hashlib
import os
import sys
from pathlib import Path

import pytest
from filelock import FileLock

import semgraph
from precompute.demo import addresses
from semgraph.settings import SampleSizes, Tuning

BUILDING = ("corpus", "models", "graphs", "senses", "store", "analysis", "pipeline")
SMALL = {
    "preset": "quick",
    "words": ["power", "post"],
    "periods": "80y",
    "vocabulary": 4,
    "tuning": Tuning(layers=1, tokens=5000),
    "sample_sizes": SampleSizes(target=30, on_demand=12, indexed=10, neighbour=6, leaf=2),
}
SLOW = ("tests/ui/", "tests/export/", "tests/pipeline/", "tests/test_", "tests/temporal/")


def pytest_collection_modifyitems(items):
    """Begin with the slow files, so that no worker ends with one while the other has nothing."""
    items.sort(key=lambda item: [not item.nodeid.startswith(start) for start in SLOW])


def small_corpus():
    return addresses().gather_every(9)


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    os.environ["SEMGRAPH_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["SEMGRAPH_HOME"] = str(tmp_path_factory.mktemp("home"))
    os.environ["SEMGRAPH_WORDNET_URL"] = ""  # no test downloads it


@pytest.fixture
def cold_cache(tmp_path_factory, monkeypatch):
    """For tests that the models must really work in."""
    monkeypatch.setenv("SEMGRAPH_CACHE", str(tmp_path_factory.mktemp("cold")))


@pytest.fixture(scope="session")
def study_path(request):
    """Built once for each state of the code that builds it. Tests must not change it."""
    package = Path(semgraph.__file__).parent
    sources = [
        p for p in sorted(package.rglob("*.py")) if p.relative_to(package).parts[0] in BUILDING
    ]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in [*sources, Path(__file__)]))
    folder = request.config.cache.mkdir("studies")
    with FileLock(folder / "lock"):
        path = folder / digest.hexdigest()[:12]
        semgraph.build(small_corpus(), path, quiet=True, **SMALL)
    return path


@pytest.fixture(scope="session")
def study(study_path):
    return semgraph.open(study_path)


@pytest.fixture(autouse=True)
def _own_main_module(main=sys.modules["__main__"]):
    """Streamlit leaves its last script as `__main__`, which a new process would run again."""
    sys.modules["__main__"] = main
    yield
    sys.modules["__main__"] = main
