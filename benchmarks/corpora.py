"""Finding the real handwriting that the benchmarks run on."""

import os
from functools import cache
from pathlib import Path

import inklab

STRANGERS = ("digilets-digits", "mouse-digits", "crohme-digits")


@cache
def corpus(name: str) -> list[inklab.Sample]:
    folder = os.environ.get("INKLAB_TEST_DATA")
    if not folder:
        raise SystemExit("Set INKLAB_TEST_DATA to the folder that holds corpora/; see docs/accuracy.md.")
    return inklab.read(Path(folder, "corpora", f"{name}.ndjson.gz"))
