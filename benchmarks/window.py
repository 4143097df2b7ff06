"""The budgets that a person feels at the window: launch, readiness, pen-to-paint and memory.

Run `python benchmarks/window.py`. It uses the display if there is one, and otherwise paints off screen.
Each measurement starts the real window in a process of its own, with a throwaway home folder.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from inklab.collection import Collection
from inklab.synthetic import digits
from timing import Row, print_table

LAUNCHES = 7
SAMPLES = 10_000
PROBE = str(Path(__file__).with_name("window_probe.py"))

BARE_WINDOW = """
import os
from PySide6.QtWidgets import QApplication
import pyqtgraph
app = QApplication([])
window = pyqtgraph.PlotWidget()
window.resize(1280, 800)
"""
OUR_WINDOW = """
import os, pathlib, sys
import inklab_app.cli, inklab_app.launch
app, window = inklab_app.launch.start(pathlib.Path(sys.argv[1]))
"""
UNTIL_PAINTED = """
window.show()
while not window.windowHandle().isExposed():
    app.processEvents()
app.processEvents()
print("painted", flush=True)
os._exit(0)
"""


def first_line(arguments: list[str], **variables: str) -> tuple[float, str]:
    """Run Python. Return the seconds until it printed a line, and the line."""
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        variables["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"INKLAB_HOME": home} | variables
        started = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, *arguments], env=environment, stdout=subprocess.PIPE, text=True
        ) as child:
            assert child.stdout
            line = child.stdout.readline().strip()
            seconds = time.perf_counter() - started
    if not line:
        raise RuntimeError(f"{arguments} gave no answer")
    return seconds, line


def _launch(folder: str, bytecode: str) -> str:
    """Both programs get cached bytecode, as they do when installed; the median ignores the first run."""
    cached = {"PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}
    scripts = (OUR_WINDOW, BARE_WINDOW)
    runs = [
        [first_line(["-c", each + UNTIL_PAINTED, folder], **cached)[0] for each in scripts]
        for _ in range(LAUNCHES)
    ]
    ours, bare = map(median, zip(*runs, strict=True))
    return f"{ours / bare:.2f}x ({ours:.2f} s against {bare:.2f} s)"


def rows() -> Iterator[Row]:
    """What was measured, the measurement, and the goal."""
    subprocess.run([sys.executable, "-m", "inklab.warmup"], check=True, stdout=subprocess.DEVNULL)
    with tempfile.TemporaryDirectory() as scratch:
        empty, full, cache, bytecode = (
            str(Path(scratch, name)) for name in ("empty", "full", "cache", "bytecode")
        )
        Collection(Path(full)).add_many(digits(SAMPLES // 10))
        for folder, size in ((empty, 0), (full, SAMPLES)):
            yield (
                f"Launch with {size:,} samples, against a bare window",
                _launch(folder, bytecode),
                "at most 1.5x",
            )
        seconds, _ = first_line([PROBE, "ready", empty])
        yield "Launch to recognition", f"{seconds:.1f} s", ""
        seconds, _ = first_line([PROBE, "ready", empty], NUMBA_CACHE_DIR=cache)
        yield "Launch to recognition, empty kernel cache", f"{seconds:.1f} s", "at most 15 s"
        for probe, circumstance in (
            ("idle", "nothing else running"),
            ("retrain", f"retraining on {SAMPLES:,} samples"),
            ("evaluation", f"evaluating {SAMPLES:,} samples"),
            ("import", f"importing {SAMPLES:,} samples"),
            ("scribble", "the last 5 s of a 30 s scribble"),
        ):
            _, latency = first_line([PROBE, probe, full])
            yield f"Pen to paint, 99th percentile, {circumstance}", latency, "under 16 ms"
        yield "Memory over 5,000 draw-and-save rounds", first_line([PROBE, "memory", empty])[1], "flat"


if __name__ == "__main__":
    print_table(("What", "Measured", "Goal"), rows())
