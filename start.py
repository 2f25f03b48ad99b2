"""Set semgraph up in `.venv`, and run it. This is the first command on every system.

    python3 start.py                  opens the demo (on Windows: py start.py)
    python3 start.py show power       runs any other command of semgraph
    python3 start.py --setup [dev]    only installs; with dev, the tools for tests too

It uses only the standard library of any Python from 3.8, so that it can say what is missing.
"""

from __future__ import annotations

import hashlib
import os
import platform
import re
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VERSIONS = ("3.11", "3.12", "3.13")  # those for which gensim has wheels
PROCESSOR_BUILDS = "https://download.pytorch.org/whl/cpu"
# The systems for which torch has wheels, each with the oldest macOS or glibc that they run on.
WHEELS = {
    ("Darwin", "arm64"): (14,),
    ("Linux", "aarch64"): (2, 28),
    ("Linux", "x86_64"): (2, 28),
    ("Windows", "amd64"): (),
}
NO_WHEEL = {
    "Darwin": "On a Mac, PyTorch needs Apple silicon, macOS 14 or later, and a Python for arm64.",
    "Linux": "On Linux, PyTorch needs x86_64 or aarch64, and glibc 2.28 or later.",
    "Windows": "On Windows, PyTorch needs the Python that python.org calls 64-bit.",
}


def fault(version: str, system: str, machine: str, release: str) -> str:
    """Return why semgraph cannot be installed with such a Python, or nothing if it can."""
    oldest = WHEELS.get((system, machine))
    if oldest is None or tuple(map(int, re.findall(r"\d+", release))) < oldest:
        return NO_WHEEL.get(system, f"PyTorch has no build for {system}.")
    if version not in VERSIONS:
        return (
            f"semgraph needs Python {VERSIONS[0]} to {VERSIONS[-1]}, and this is {version}. "
            f"Install {VERSIONS[-1]} from python.org, and run this again."
        )
    return ""


def own_fault() -> str:
    version = f"{sys.version_info[0]}.{sys.version_info[1]}"
    version += "t" if sysconfig.get_config_var("Py_GIL_DISABLED") else ""
    system, machine = platform.system(), platform.machine()
    library, release = platform.libc_ver()
    if system == "Windows":  # a 32-bit Python runs on a 64-bit machine too
        machine = sysconfig.get_platform().rpartition("-")[2]
    elif system == "Darwin":  # to a Python made for an older macOS, every newer one is 10.16
        release = platform.mac_ver()[0].replace("10.16", "99")
    elif library != "glibc":
        release = ""
    return fault(version, system, machine, release)


def succeeds(*command: str | Path, quiet: bool = False) -> bool:
    try:
        return subprocess.run(command, cwd=ROOT, capture_output=quiet).returncode == 0
    except OSError:
        return False


def suits(*python: str | Path, having: str = "venv") -> bool:
    """Say whether a Python starts, has a module, and is one that semgraph runs on."""
    check = f"import sys, start, {having}; sys.exit(bool(start.own_fault()))"
    return succeeds(*python, "-B", "-c", check, quiet=True)


def make_environment(folder: Path) -> None:
    """Make an empty environment, in place of any earlier one, with a Python that suits."""
    named = [("py", f"-{v}") if os.name == "nt" else (f"python{v}",) for v in VERSIONS]
    python = next((one for one in [(sys.executable,), *named] if suits(*one)), None)
    if python is None:
        sys.exit(own_fault() or "This Python has no venv module. Install one from python.org.")
    if folder.exists():
        if not (folder / "pyvenv.cfg").exists() and any(folder.iterdir()):
            sys.exit(f"{folder} is not a Python environment. Move it away, and run this again.")
        print(f"{folder.name} has no Python that semgraph can use, so it is made anew.", flush=True)
    if not succeeds(*python, "-m", "venv", "--clear", folder):
        sys.exit(f"{folder} could not be made. On Debian and Ubuntu, install python3-venv first.")


def install(python: Path, extras: str) -> None:
    print("Installing the libraries, which takes some minutes the first time.", flush=True)
    pip: tuple[str | Path, ...] = (python, "-m", "pip", "install", "--quiet")
    # Only on Linux does PyPI's torch bring 3 GB of CUDA with it.
    if platform.system() == "Linux" and not succeeds("nvidia-smi", "-L", quiet=True):
        pins = (ROOT / "requirements.txt").read_text(encoding="utf-8").split()
        torch = (*pip, "--no-deps", next(pin for pin in pins if pin.startswith("torch==")))
        if not (
            succeeds(*torch, "--no-index", quiet=True)  # it is installed, or on this disk
            or succeeds(*torch, "--index-url", PROCESSOR_BUILDS, quiet=True)
        ):
            print(
                f"PyTorch's small build could not be had from {PROCESSOR_BUILDS}. "
                "The usual one is fetched instead, which is about 3 GB.",
                flush=True,
            )
    if not succeeds(*pip, "-r", "requirements.txt", "-e", f".[{extras}]" if extras else "."):
        sys.exit("The libraries could not be installed. Check your connection, and run this again.")


def set_up(extras: str = "") -> Path:
    """Return the Python of an environment that has everything, doing only what is not yet done."""
    folder = ROOT / ".venv"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not suits(python, having="pip"):
        make_environment(folder)
    listed = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    # An editable installation names its folder, so a clone that was moved needs another.
    state = hashlib.sha256(listed + bytes(ROOT)).hexdigest()
    record = folder / "installed"
    done = record.read_text(encoding="utf-8").split() if record.exists() else []
    if not {state, *extras.split()} <= set(done):
        install(python, extras)
        record.write_text(f"{state} {extras}", encoding="utf-8")
    return python


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["--setup"]:
        set_up(",".join(arguments[1:]))
        return
    command = [str(set_up()), "-m", "semgraph", *(arguments or ["app"])]
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # semgraph hears Ctrl-C too, and answers it
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main(sys.argv[1:])
