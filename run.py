#!/usr/bin/env python3
"""Run inklab from a checkout, setting up whatever is missing first.

python3 run.py [ARGUMENT...]       open the window, or pass the arguments to `inklab`
python3 run.py test [ARGUMENT...]  run the tests
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from ctypes import CDLL
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
COMMANDS = {"recognize", "train", "evaluate", "review", "import", "export", "--help", "--version"}

# What Qt loads from the system on Linux, and the Debian package that has it.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}


def say(text: str) -> None:
    # Standard output belongs to inklab, whose --json may be piped on.
    print(text, file=sys.stderr, flush=True)


def set_up(*command: str | Path) -> None:
    if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, cwd=ROOT):
        sys.exit(f"Setting up failed at: {' '.join(map(str, command))}")


def loads(library: str) -> bool:
    try:
        CDLL(library)
    except OSError:
        return False
    return True


def install_qt_libraries() -> None:
    missing = {library: package for library, package in QT_LIBRARIES.items() if not loads(library)}
    if not missing:
        return
    if not shutil.which("apt-get"):
        say(f"The window needs these system libraries; please install them: {' '.join(missing)}")
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if sudo:
        say(f"The window needs these system packages: {' '.join(missing.values())}")
        if not sys.stdin.isatty() or input("Install them with sudo apt-get? [y/N] ").lower()[:1] != "y":
            say("Not installed. The command line works without them.")
            return
    set_up(*sudo, "apt-get", "update", "-qq")
    set_up(*sudo, "apt-get", "install", "-y", "-qq", *missing.values())


def fingerprint() -> str:
    """Changes when the installation must be redone. Even an editable one holds a copy of the data files."""
    files = [ROOT / "pyproject.toml", ROOT / "constraints.txt"]
    files += sorted(path for folder in ("resources", "samples") for path in (ROOT / folder).rglob("*.*"))
    facts = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def install_inklab(for_tests: bool) -> None:
    stamp, wanted = ENVIRONMENT / "installed", fingerprint()
    installed = stamp.read_text(encoding="ascii") if stamp.exists() and PYTHON.exists() else ""
    if installed == f"{wanted} dev" or (installed == wanted and not for_tests):
        return
    say("Installing inklab into .venv. The first time takes a minute or two.")
    if not installed:
        try:
            venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt", with_pip=True)
        except (subprocess.CalledProcessError, SystemExit):
            sys.exit("Python could not make an environment. On Debian or Ubuntu, install python3-venv.")
    project = ".[dev]" if for_tests else "."
    set_up(
        PYTHON, "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt", "--editable", project
    )
    stamp.write_text(f"{wanted} dev" if for_tests else wanted, encoding="ascii")


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (any Python may run this script)
        sys.exit("inklab needs Python 3.11 or newer.")
    testing = arguments[:1] == ["test"]
    if sys.platform == "linux" and COMMANDS.isdisjoint(arguments[:1]):
        install_qt_libraries()
    install_inklab(testing)
    if testing:
        set_up(PYTHON, "-m", "inklab.warmup")  # once, instead of in every test process
        pytest = [str(PYTHON), "-m", "pytest", "--numprocesses=auto", "--maxprocesses=4"]
        return subprocess.call([*pytest, *arguments[1:]], cwd=ROOT)
    command = [str(PYTHON), "-P", "-m", "inklab_app", *arguments]
    if os.name == "posix":
        os.execv(PYTHON, command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
