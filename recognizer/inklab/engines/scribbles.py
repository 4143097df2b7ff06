"""Synthetic ink that means nothing, to show an engine what to turn down."""

import numpy as np

from inklab.engines.batch import Batch
from inklab.ink import Ink

MOST_STROKES, MOST_CORNERS, CURVE_POINTS = 4, 7, 24


def scribbles(count: int, rng: np.random.Generator) -> Batch:
    """Random strokes in a box: straight lines, zigzags and smooth curves."""
    polygons = rng.random((count, MOST_STROKES, MOST_CORNERS, 2))
    time = np.linspace(0, np.pi, CURVE_POINTS)[:, None]
    waves = np.cos(time * np.arange(MOST_CORNERS)) / (2 + np.arange(MOST_CORNERS)) ** 0.7
    curves = 0.5 + waves @ (polygons - 0.5)
    stroke_counts = rng.integers(1, MOST_STROKES + 1, count)
    # The fewer the strokes, the more each may wander.
    corners = 2 + (rng.random((count, MOST_STROKES)) * (MOST_CORNERS - 1) / stroke_counts[:, None] ** 0.8)
    curved = rng.random((count, MOST_STROKES)) < 0.3
    inks = []
    for which, stroke_count in enumerate(stroke_counts.tolist()):
        strokes = [
            curves[which, stroke]
            if curved[which, stroke]
            else polygons[which, stroke, : int(corners[which, stroke])]
            for stroke in range(stroke_count)
        ]
        inks.append(Ink(np.concatenate(strokes), tuple(np.cumsum([len(each) for each in strokes]).tolist())))
    return Batch.of(inks)
