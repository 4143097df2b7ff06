"""Many drawings at once, in the forms that engines read."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from inklab.ink import Ink
from inklab.kernels import lanes, views
from inklab.kernels.dtw import FEATURES
from inklab.kernels.lanes import Flags, Floats, Indices
from inklab.kernels.outline import MAX_STEPS, outline

CHUNK = 512  # drawings: enough to make Python's share small, and few enough to stay in the cache
PATH_POINTS = 28
PT = np.array([0.3, 0.35, 0.28, 0.35, 1.0])
ST = np.array([0.7, 0.7, 0.32, 0.06, 0.15])


def grid(side, extent, count):
    x, y = np.meshgrid(*[np.linspace(-extent, extent, side)] * 2)
    keep = np.sort(np.argsort((x * x + y * y).ravel(), kind="stable")[:count])
    return np.stack([x.ravel()[keep], y.ravel()[keep]]).astype(np.float32)


CELLS = grid(7, 1.7, 48)


def lifted(path: Floats) -> Flags:
    """Where the pen is in the air along a path, or along an average of paths."""
    return path[:, 4] > PT[3] / 2


def offsets(counts: Indices) -> Indices:
    """Where each run starts when runs of these lengths lie end to end, and where the last one ends."""
    starts = np.zeros(len(counts) + 1, np.int64)
    counts.cumsum(out=starts[1:])
    return starts


@dataclass(slots=True)
class Batch:
    """Outlines, as `kernels.outline` defines them."""

    rows: Floats
    starts: Indices
    dots: Indices  # for each drawing: how many dots were near it, kept or not
    inks: Sequence[Ink] = ()  # the recordings, in a batch that came straight from them
    _paths: Floats | None = None

    @classmethod
    def of(cls, inks: Sequence[Ink], keep_dots: Flags | bool = True) -> "Batch":
        ends = [ink.ends for ink in inks]
        stroke_counts = np.fromiter(map(len, ends), np.int64, len(inks))
        drawings = offsets(stroke_counts)
        strokes = np.fromiter(chain([0], *ends), np.int64, drawings[-1] + 1)
        strokes[1:] += offsets(strokes[drawings[1:]])[:-1].repeat(stroke_counts)
        rows = np.empty((len(inks) * (MAX_STEPS + 1) + 2 * len(strokes), 3), np.float32)
        starts, dots = np.zeros(len(inks) + 1, np.int64), np.empty(len(inks), np.int64)
        points = np.ascontiguousarray(np.concatenate([ink.points for ink in inks]), np.float64)
        outline(points, strokes, drawings, np.full(len(inks), keep_dots), rows, starts, dots)
        return cls(rows[: starts[-1]].copy(), starts, dots, inks)

    @classmethod
    def join(cls, batches: Sequence["Batch"]) -> "Batch":
        return cls(
            np.concatenate([batch.rows for batch in batches]),
            offsets(np.concatenate([np.diff(batch.starts) for batch in batches])),
            np.concatenate([batch.dots for batch in batches]),
        )

    def __len__(self) -> int:
        return len(self.dots)

    def take(self, chosen: Indices) -> "Batch":
        lengths = np.diff(self.starts)[chosen]
        starts = offsets(lengths)
        rows = (self.starts[chosen] - starts[:-1]).repeat(lengths) + np.arange(starts[-1])
        return Batch(self.rows.take(rows, axis=0), starts, self.dots[chosen])

    @property
    def paths(self) -> Floats:
        """(drawings, PATH_POINTS, FEATURES): x, y, direction and pen lift. Two engines read it, so it is kept."""
        if self._paths is None:
            self._paths = np.empty((len(self), PATH_POINTS, FEATURES), np.float32)
            views.path_view(self.rows, self.starts, self._paths, PT)
        return self._paths

    def shapes(self, start: int = 0, end: int | None = None) -> Floats:
        """(drawings, maps * cells), for all drawings or a run of them."""
        starts = self.starts[start : None if end is None else end + 1]
        maps = lanes.empty(len(starts) - 1, views.MAPS, CELLS.shape[1])
        views.shape_view(self.rows, starts, CELLS, maps, ST)
        return maps.reshape(len(maps), -1)
