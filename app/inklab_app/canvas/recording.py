"""From pen events at any rate to rows a fixed interval apart.

A busy window receives events late and in bursts, so the rows come from the events' own timestamps.
"""

from math import hypot, nan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.float64]
"""(n, 6): x, y, milliseconds, pressure, tilt_x, tilt_y."""

TIME, PRESSURE = 2, 3
CLOCK_WRAP = 2**32  # Window systems count milliseconds in 32 bits.
LONGEST_PAUSE_MS = 60_000  # A longer step, or one backwards, is a clock being reset.
FASTEST_CROSSING_MS = 40  # No hand crosses its own stroke faster, so a clock that says so is wrong.
SMALLEST_EXTENT = 50  # pixels; the tremor in a dot must not count as many crossings
DECIMALS = 3  # Finer than any tablet, and it keeps the files short.


class PenPoint(NamedTuple):
    """One event from any device. What the device cannot sense is NaN."""

    x: float
    y: float
    timestamp: int
    pressure: float = nan
    tilt_x: float = nan
    tilt_y: float = nan


def elapsed_ms(earlier: int, later: int) -> int:
    step = (later - earlier) % CLOCK_WRAP
    return step if step <= LONGEST_PAUSE_MS else 0


class Recording:
    """The stroke under the pen."""

    def __init__(self, first: PenPoint, start_ms: float, interval_ms: float) -> None:
        self.last = first
        self._start_ms, self._interval_ms = start_ms, interval_ms
        self._events = np.empty((256, len(first)))
        self._count = 0
        self._clock = 0
        self._length = 0.0
        self._box = (first.x, first.y, first.x, first.y)
        self.add(first)

    def add(self, point: PenPoint) -> None:
        if self._count and point[:PRESSURE] == self.last[:PRESSURE]:
            return  # A release often repeats the last move.
        if self._count == len(self._events):
            self._events = np.concatenate([self._events, np.empty_like(self._events)])
        x, y = point.x, point.y
        left, top, right, bottom = self._box
        self._box = (min(left, x), min(top, y), max(right, x), max(bottom, y))
        self._length += hypot(x - self.last.x, y - self.last.y)
        self._clock += elapsed_ms(self.last.timestamp, point.timestamp)
        self._events[self._count] = (x, y, self._clock, *point[PRESSURE:])
        self._count += 1
        self.last = point

    def rows(self) -> Rows:
        """The stroke so far: a row at every interval, and its last point."""
        events = self._events[: self._count]
        times = self._times()
        ticks = np.append(np.arange(0, times[-1], self._interval_ms), times[-1])
        place = np.interp(ticks, times, np.arange(self._count))
        before = place.astype(np.intp)
        after = np.minimum(before + 1, self._count - 1)
        rows = events[before] + (events[after] - events[before]) * (place - before)[:, None]
        rows[:, TIME] = self._start_ms + ticks
        return rows.round(DECIMALS)

    def _times(self) -> NDArray[np.float64]:
        """A strictly rising time for every event."""
        order = np.arange(self._count, dtype=np.float64)
        left, top, right, bottom = self._box
        crossings = self._length / max(right - left, bottom - top, SMALLEST_EXTENT)
        if self._clock <= crossings * FASTEST_CROSSING_MS:
            return order * self._interval_ms
        # A coarse clock stamps several events alike. They are spread evenly since the tick before.
        stamps = self._events[: self._count, TIME]
        known = np.append(np.flatnonzero(stamps[1:] != stamps[:-1]), self._count - 1)
        known[0] = 0
        return np.interp(order, known, stamps[known])
