"""The wheel, installed away from the checkout, with no network and an old code page."""

import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from tiny import differing, files, make_tiny

CHECKOUT = Path(__file__).parent.parent
# Any try at the network is recorded, since a library might swallow the error.
OFFLINE = """
import sys
def refuse(event, details):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print("NETWORK", details, file=sys.stderr)
        raise OSError("offline")
sys.addaudithook(refuse)
import semgraph
assert semgraph.__file__.startswith(sys.argv.pop(1))
"""
COMMAND = "from semgraph.cli import main; main()"
PAGES = """
from streamlit.testing.v1 import AppTest
from semgraph.paths import bundled
app = AppTest.from_file(bundled("app.py"), default_timeout=120).run()
assert not app.exception and app.get("html"), app.exception
for page in sorted(bundled("pages").glob("*.py")):
    assert not app.switch_page(f"pages/{page.name}").run().exception, (page, app.exception)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    options = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-compile"]
    install = [sys.executable, "-m", "pip", "install", *options, "--target", folder, CHECKOUT]
    subprocess.run(install, check=True)
    before = files(folder)
    yield folder
    assert files(folder) == before, "Something was written inside the installed package."


def run(site, folder, code, *arguments):
    environment = {name: v for name, v in os.environ.items() if name != "HF_HUB_OFFLINE"}
    environment |= {"PYTHONPATH": str(site), "PYTHONIOENCODING": "ascii"}
    strict = ["-X", "warn_default_encoding", "-W", "always::EncodingWarning"]
    command = [sys.executable, "-B", *strict, "-c", OFFLINE + code, site, *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
    out, error = done.stdout.decode(), done.stderr.decode()
    assert done.returncode == 0 and "NETWORK" not in error, error
    assert not re.search(rf"{re.escape(str(site))}\S* EncodingWarning", error), error
    return out


def test_the_wheel_holds_every_file_that_is_tracked_and_none_of_a_users(site):
    installed = set(files(site / "semgraph"))
    own = {name for name in files(CHECKOUT / "semgraph") if "__pycache__" not in name}
    assert own <= installed and "bundled/cache/demo/study.json" in installed
    assert not [name for name in installed if re.search(r"labels\.json|\.lock|\.work", name)]


def test_the_demo_opens(site, tmp_path):
    run(site, tmp_path, PAGES)
    assert json.loads(run(site, tmp_path, COMMAND, "show", "power", "--json"))["senses"]
    assert "─" in run(site, tmp_path, COMMAND, "changes")


def test_a_study_is_built_from_a_models_folder(site, tmp_path, tmp_path_factory):
    tiny, out = make_tiny(tmp_path_factory), tmp_path / "étude [1] & co"
    run(site, tmp_path, COMMAND, *tiny.arguments(out))
    assert differing(out, tiny.study) == []


def test_every_dependency_is_pinned():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    needed = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"]}
    assert needed == set(
        re.findall(r"^([\w-]+)==", (CHECKOUT / "requirements.txt").read_text(), re.M)
    )
