"""Changes to a drawing that should not change how it is read."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Strokes = list[NDArray[np.float64]]


def _size(strokes: Strokes) -> float:
    return float(np.ptp(np.concatenate(strokes), axis=0).max())


def _direction(rng: Generator) -> NDArray[np.float64]:
    angle = rng.uniform(0, 2 * np.pi)
    return np.array([np.cos(angle), np.sin(angle)])


def resized(strokes: Strokes, rng: Generator) -> Strokes:
    scale, shift = 10 ** rng.uniform(-2, 2), rng.uniform(-5000, 5000, 2)
    return [stroke * scale + shift for stroke in strokes]


def slowed(strokes: Strokes, rng: Generator) -> Strokes:
    return [
        np.vstack([np.linspace(s[:-1], s[1:], 4, endpoint=False, axis=1).reshape(-1, 2), s[-1]])
        for s in strokes
    ]


def paused(strokes: Strokes, rng: Generator) -> Strokes:
    """Five seconds of a trembling pen, somewhere in the first stroke."""
    first = strokes[0]
    at = rng.integers(len(first))
    tremor = first[at] + rng.normal(0, 0.003 * _size(strokes), (500, 2))
    return [np.vstack([first[: at + 1], tremor, first[at + 1 :]]), *strokes[1:]]


def dotted(strokes: Strokes, rng: Generator) -> Strokes:
    dot = strokes[0][:1] + _direction(rng) * rng.uniform(0.2, 3) * _size(strokes)
    at = rng.integers(len(strokes) + 1)
    return [*strokes[:at], dot, *strokes[at:]]


def hooked(strokes: Strokes, rng: Generator) -> Strokes:
    """A lead-in of up to a tenth of the size, from any direction."""
    hook = strokes[0][0] + _direction(rng) * rng.uniform(0.04, 0.1) * _size(strokes)
    return [np.vstack([hook, strokes[0]]), *strokes[1:]]


def redrawn(strokes: Strokes, rng: Generator) -> Strokes:
    """One stroke again, a little to one side, in either direction."""
    again = strokes[rng.integers(len(strokes))] + _direction(rng) * 0.02 * _size(strokes)
    return [*strokes, again[:: rng.choice([1, -1])]]


def doubled_back(strokes: Strokes, rng: Generator) -> Strokes:
    """The pen runs all the way back along the last stroke."""
    back = strokes[-1][::-1] + _direction(rng) * 0.01 * _size(strokes)
    return [*strokes[:-1], np.vstack([strokes[-1], back])]


HABITS: dict[str, Callable[[Strokes, Generator], Strokes]] = {
    "Size and position": resized,
    "A quarter of the speed": slowed,
    "A five-second pause": paused,
    "A stray dot": dotted,
    "A hook at pen-down": hooked,
    "A stroke drawn again": redrawn,
    "A stroke retraced without lifting": doubled_back,
}
