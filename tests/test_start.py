"""The first command, in a clone of its own, with real environments and a stand-in for pip."""

import os
import shutil
import sys
from pathlib import Path

import pytest

import start

CHECKOUT = Path(start.__file__).parent


@pytest.mark.parametrize(
    ("python", "expected"),
    [
        (("3.11", "Linux", "x86_64", "2.36"), ""),
        (("3.13", "Linux", "aarch64", "2.28"), ""),
        (("3.12", "Darwin", "arm64", "14.0"), ""),
        (("3.13", "Windows", "amd64", ""), ""),
        (("3.9", "Darwin", "arm64", "15.1"), "this is 3.9"),
        (("3.14", "Windows", "amd64", ""), "this is 3.14"),
        (("3.13t", "Linux", "x86_64", "2.36"), "this is 3.13t"),
        (("3.12", "Darwin", "x86_64", "15.1"), "Apple silicon"),
        (("3.12", "Darwin", "arm64", "13.6"), "macOS 14"),
        (("3.12", "Windows", "arm64", ""), "64-bit"),
        (("3.12", "Windows", "win32", ""), "64-bit"),
        (("3.12", "Linux", "x86_64", "2.17"), "glibc 2.28"),
        (("3.12", "Linux", "x86_64", ""), "glibc 2.28"),
        (("3.12", "FreeBSD", "amd64", ""), "no build for FreeBSD"),
    ],
)
def test_a_system_without_wheels_is_told_what_it_lacks(python, expected):
    said = start.fault(*python)
    assert expected in said if expected else said == ""


class Machine:
    """Runs every command but pip's and NVIDIA's. `has` lists the arguments that succeed there."""

    def __init__(self):
        self.has, self.installs, self._succeeds = {"-r", "--index-url"}, [], start.succeeds

    def __call__(self, *command, quiet=False):
        if command[0] == "nvidia-smi":
            return "nvidia-smi" in self.has
        if command[1:3] == ("-m", "pip"):
            if worked := bool(self.has & set(command)):
                self.installs.append(" ".join(command[5:]))
            return worked
        if command[1:3] == ("-m", "venv"):  # installing the real pip takes seconds
            made = self._succeeds(*command, "--without-pip")
            next(command[-1].rglob("site-packages")).joinpath("pip.py").touch()
            return made
        return self._succeeds(*command, quiet=quiet)


@pytest.fixture
def machine(tmp_path, monkeypatch):
    for name in ("start.py", "pyproject.toml"):
        shutil.copy(CHECKOUT / name, tmp_path)
    (tmp_path / "requirements.txt").write_text("rich==1\ntorch==2.0\n")
    monkeypatch.setattr(start, "ROOT", tmp_path)
    monkeypatch.setattr(start, "succeeds", machine := Machine())
    return machine


@pytest.mark.parametrize(
    ("system", "has", "first", "warned"),
    [
        (
            "Linux",
            {"--index-url"},
            [f"--no-deps torch==2.0 --index-url {start.PROCESSOR_BUILDS}"],
            0,
        ),
        ("Linux", {"--index-url", "--no-index"}, ["--no-deps torch==2.0 --no-index"], 0),
        ("Linux", set(), [], 1),
        ("Linux", {"--index-url", "nvidia-smi"}, [], 0),
        ("Darwin", {"--index-url"}, [], 0),
        ("Windows", {"--index-url"}, [], 0),
    ],
)
def test_cuda_is_fetched_only_for_a_gpu(system, has, first, warned, machine, monkeypatch, capsys):
    monkeypatch.setattr(start.platform, "system", lambda: system)
    machine.has = {"-r", *has}
    start.install(Path("python"), "")
    assert machine.installs == [*first, "-r requirements.txt -e ."]
    assert capsys.readouterr().out.count("3 GB") == warned


def test_libraries_are_installed_again_only_when_the_list_changes(machine, tmp_path):
    def installed(extras=""):
        machine.installs.clear()
        start.set_up(extras)
        return [line.split()[-1] for line in machine.installs if line.startswith("-r")]

    machine.has.remove("-r")
    with pytest.raises(SystemExit, match="could not be installed"):
        start.set_up()
    machine.has.add("-r")
    assert [installed(extras) for extras in ("", "", "dev", "")] == [["."], [], [".[dev]"], []]
    (tmp_path / "requirements.txt").write_text("torch==2.1\n")
    assert installed() == ["."]


def test_an_environment_of_an_unsupported_python_is_replaced(machine, tmp_path, capsys):
    python = start.set_up()
    poser = next((tmp_path / ".venv").rglob("site-packages")) / "old.pth"
    poser.write_text("import sys; sys.version_info = (3, 9, 6)\n")
    assert not start.suits(python)
    machine.installs.clear()
    assert start.suits(start.set_up()) and not poser.exists() and machine.installs
    assert "made anew" in capsys.readouterr().out


@pytest.mark.skipif(os.name == "nt", reason="Windows finds other Pythons with its own launcher.")
def test_another_python_is_found_when_this_one_does_not_suit(machine, tmp_path, monkeypatch):
    real = Path(sys.executable).resolve()
    monkeypatch.setattr(sys, "executable", shutil.which("false"))
    monkeypatch.setattr(sys, "version_info", (3, 14, 0))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match=r"this is 3\.14"):
        start.set_up()
    assert not (tmp_path / ".venv").exists()
    (tmp_path / "python3.12").symlink_to(real)
    assert start.suits(start.set_up())


def test_a_folder_that_is_no_environment_is_left_alone(machine, tmp_path):
    (tmp_path / ".venv").mkdir()
    (notes := tmp_path / ".venv" / "notes.txt").touch()
    with pytest.raises(SystemExit, match="not a Python environment"):
        start.set_up()
    assert notes.exists()
