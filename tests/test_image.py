"""What the Dockerfile takes from a clone. No Docker engine is needed."""

import shlex
import tomllib
from pathlib import Path, PurePosixPath

CHECKOUT = Path(__file__).parent.parent


def is_copied(name):
    lines = (CHECKOUT / "Dockerfile").read_text().splitlines()
    sources = [s for line in lines if line.startswith("COPY") for s in shlex.split(line)[1:-1]]
    return any(PurePosixPath(name).is_relative_to(source) for source in sources)


def test_the_image_has_all_that_the_wheel_needs_and_nothing_of_the_clones_owner():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = [*wheel["only-include"], *wheel["force-include"], project["project"]["readme"]]
    assert [name for name in needed if not is_copied(name)] == []
    private = ["letters.csv", "my-study/study.json", "cache/study", ".streamlit/secrets.toml"]
    assert [name for name in private if is_copied(name)] == []
