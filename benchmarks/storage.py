"""Time the store: adding, reading against `numpy.loadtxt` on each file, saving and relabelling.

    python benchmarks/storage.py [--samples 10000 100000]

The samples are synthetic digits with times and pressures, as a pen gives them. Both readers run in this
process, in turn, on files that the system has cached; each figure is the best of its rounds.
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

import inklab
from inklab import Collection, Ink, Sample, synthetic

ROUNDS = 3
SAVES = 200
RELABELLED = 1000


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    result = work()  # Held, so that freeing it is not timed.
    elapsed = time.perf_counter() - start
    del result
    return elapsed


def pen_samples(count: int) -> list[Sample]:
    patterns = []
    for sample in synthetic.digits(50):
        points = sample.ink.points.round(2)
        channels = np.full((len(points), 4), np.nan, np.float32)
        channels[:, 0], channels[:, 1] = 10 * np.arange(len(points)), 0.5
        patterns.append(Sample(Ink(points, sample.ink.ends, channels), sample.label, sample.writer, "pen"))
    return list(islice(cycle(patterns), count))


def measure(folder: Path, count: int) -> dict[str, str]:
    collection, samples = Collection(folder), pen_samples(count)
    adding = seconds(lambda: collection.add_many(samples))
    first = seconds(lambda: inklab.read(folder))
    files = [str(path) for path in folder.glob("number/*/*")]
    ours, peer = [], []
    for _ in range(ROUNDS):
        ours.append(seconds(lambda: inklab.read(folder)))
        peer.append(seconds(lambda: [np.loadtxt(file, delimiter=",", usecols=(0, 1)) for file in files]))
    save = statistics.median(seconds(lambda: collection.add(samples[0])) for _ in range(SAVES))
    some = inklab.read(folder)[:RELABELLED]
    return {
        "points in a sample": f"{statistics.mean(len(sample.ink.points) for sample in samples):.0f}",
        "add them all": f"{adding:.2f} s",
        "read, with no index": f"{first:.2f} s",
        "read again": f"{min(ours):.3f} s",
        "numpy.loadtxt, x and y only": f"{min(peer):.3f} s",
        "read again, times as fast": f"{min(peer) / min(ours):.1f}",
        "save one more (median)": f"{save * 1000:.2f} ms",
        f"relabel {RELABELLED:,}": f"{seconds(lambda: collection.relabel(some, 'x')) * 1000:.0f} ms",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, nargs="+", default=[10_000, 100_000])
    counts = parser.parse_args().samples
    columns = []
    for count in counts:
        with TemporaryDirectory() as scratch, patch.dict(os.environ, INKLAB_HOME=scratch):
            columns.append(measure(Path(scratch, "collection"), count))
    print(f"{'samples':30}", *(f"{count:12,}" for count in counts))
    for name in columns[0]:
        print(f"{name:30}", *(f"{column[name]:>12}" for column in columns))


if __name__ == "__main__":
    main()
