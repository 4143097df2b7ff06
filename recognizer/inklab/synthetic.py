"""Synthetic digits, written from the stroke templates by simulated writers."""

import tomllib
from functools import cache

import numpy as np
from numpy.typing import NDArray

from inklab.data import resource
from inklab.ink import Sample

Points = NDArray[np.float64]
Style = list[list[Points]]  # strokes, each a list of runs of control points from corner to corner

COMMON_STYLES = 4  # The simulated writers keep to the first few styles of each digit.
LOOSENESS = 1.5  # Copies to train on stray further from their templates than a writer does.
HEIGHT = 240  # pixels
INTERVAL_MS = 10
SPEED = 0.7  # pixels a millisecond
PEN_LIFT_MS = 200


@cache
def styles() -> dict[str, list[Style]]:
    table = tomllib.loads(resource("templates.toml").read_text(encoding="utf-8"))
    return {
        label: [[_runs(text) for text in style] for style in each.values()] for label, each in table.items()
    }


def digits(per_label: int, seed: int = 0, writers: int = 4) -> list[Sample]:
    """`per_label` samples of each digit, shared among writers with a slant and habits of their own."""
    rng = np.random.default_rng(seed)
    slants = rng.normal(0.08, 0.1, writers)
    habits = rng.integers(COMMON_STYLES, size=(writers, len(styles())))
    samples = []
    for turn in range(per_label):
        writer = turn % writers
        for habit, (label, choices) in zip(habits[writer], styles().items(), strict=True):
            strokes = _write(choices[habit], slants[writer], rng)
            samples.append(Sample(strokes, label, f"synthetic-{writer + 1}", "synthetic"))
    return samples


def every_style(copies: int, seed: int = 0) -> list[Sample]:
    """`copies` of every template. One in three is drawn as a mouse would, in coarse steps."""
    rng = np.random.default_rng(seed)
    samples = []
    for label, choices in styles().items():
        for style in choices:
            for copy in range(copies):
                strokes = _write(style, rng.normal(0.06, 0.12), rng, LOOSENESS)
                if copy % 3 == 2:
                    strokes = [_by_mouse(stroke[:, :2], rng) for stroke in strokes]
                samples.append(Sample(strokes, label, "synthetic", "synthetic"))
    return samples


def _runs(stroke: str) -> list[Points]:
    runs: list[Points] = []
    for text in stroke.split("|"):
        points = np.array([pair.split(",") for pair in text.split()], dtype=np.float64)
        runs.append(np.vstack([runs[-1][-1], points]) if runs else points)
    return runs


def _write(style: Style, slant: float, rng: np.random.Generator, looseness: float = 1) -> list[Points]:
    """Rows of x, y and milliseconds."""
    transform = (
        np.array(
            [
                [np.exp(rng.normal(0, 0.12 * looseness)), rng.normal(0, 0.04 * looseness)],
                [-slant - rng.normal(0, 0.04), 1],
            ]
        )
        * HEIGHT
        / 100
    )
    strokes, clock = [], 0.0
    for runs in style:
        pieces: list[Points] = []
        for run in runs:
            controls = (run + rng.normal(0, 2.2 * looseness, run.shape)) @ transform
            if pieces:
                controls[0] = pieces[-1][-1]
            pieces.append(_glide(controls))
        points = np.concatenate(pieces).round(1) + HEIGHT // 2
        times = clock + INTERVAL_MS * np.arange(len(points))
        strokes.append(np.column_stack([points.round(1), times]))
        clock = times[-1] + PEN_LIFT_MS
    return strokes


def _glide(controls: Points) -> Points:
    """A cubic curve through the controls, starting and ending at rest as a hand does."""
    knots = np.append(0, np.cumsum(np.linalg.norm(np.diff(controls, axis=0), axis=1) + 1e-6))
    tangents = np.gradient(controls, knots, axis=0)
    time = np.linspace(0, np.pi, max(4, int(knots[-1] / SPEED / INTERVAL_MS)))
    along = knots[-1] * (1 - np.cos(time)) / 2
    piece = np.minimum(np.searchsorted(knots, along, side="right") - 1, len(knots) - 2)
    span = np.diff(knots)[piece, None]
    t = (along - knots[piece])[:, None] / span
    leaving = (1 + 2 * t) * controls[piece] + t * span * tangents[piece]
    arriving = (3 - 2 * t) * controls[piece + 1] - (1 - t) * span * tangents[piece + 1]
    return (1 - t) ** 2 * leaving + t**2 * arriving


def _by_mouse(points: Points, rng: np.random.Generator) -> Points:
    """A mouse drifts, and moves along one axis at a time."""
    grid = HEIGHT / rng.uniform(12, 40)
    return ((points + rng.normal(0, 1.2, points.shape).cumsum(axis=0)) / grid).round() * grid
