"""Drawing heat maps and line charts."""

from collections.abc import Iterator
from itertools import islice
from math import ceil, floor, log10

import numpy as np

from inklab.evaluation.svg import TEXT_SIZE
from inklab.explain.easel import LETTER, Box, Easel
from inklab.explain.figures import Axis, Chart, HeatMap, Numbers

LINE = TEXT_SIZE + 5  # the height of a line of text
FLATTEST, TALLEST = 2.5, 1.0  # a heat map's width over its height
KEY_WIDTH, KEY_SHADES = 8, 16
BLANK = 0.06  # the opacity of a cell of 0, which differs from no cell
MOST_BEADS = 30
TICK_GAP = 45  # pixels


def draw_heat_map(easel: Easel, heat: HeatMap, box: Box) -> None:
    rows, columns = heat.shades.shape
    left = LINE + 6 + LETTER * max(map(len, heat.rows.names))
    key = 12 + max(KEY_WIDTH, LETTER * max(map(len, heat.scale)))
    grid = box.inset(left, 4, key, 2 * LINE)
    grid = grid.with_aspect(float(np.clip(grid.width / grid.height, TALLEST, FLATTEST)))
    width, height = grid.width / columns, grid.height / rows
    gap = 1 if min(width, height) > 6 else 0
    for row, column in np.argwhere(~np.isnan(heat.shades)).tolist():
        x, y, shade = grid.left + column * width, grid.top + row * height, heat.shades[row, column]
        easel.box(x, y, width - gap, height - gap, easel.look.accent, BLANK + (1 - BLANK) * shade)

    for index, name in _fitting(heat.rows, height, TEXT_SIZE + 1):
        easel.text(grid.left - 5, grid.top + (index + 0.5) * height, name, "end", muted=True)
    for index, name in _fitting(heat.columns, width, LETTER * max(map(len, heat.columns.names)) + 8):
        easel.text(grid.left + (index + 0.5) * width, grid.bottom + LINE / 2, name, muted=True)
    easel.text(grid.left - left + LINE / 2, grid.centre[1], heat.rows.title, muted=True, upright=False)
    easel.text(grid.centre[0], grid.bottom + 1.5 * LINE, heat.columns.title, muted=True)
    _key(easel, heat.scale, Box(grid.right + 10, grid.top, KEY_WIDTH, min(grid.height, 170)))

    if heat.path is not None:
        points = (heat.path + 0.5) * (width, height) + (grid.left - gap / 2, grid.top - gap / 2)
        easel.stroke([points], easel.look.text, 1.5)
        bead = float(np.clip(0.55 * min(width, height), 4, 14))
        easel.beads(points, easel.look.text, bead + 2 * heat.rows_are_groups)
        for row in set(heat.path[:, 1].tolist()) if heat.rows_are_groups else ():
            easel.beads(points[heat.path[:, 1] == row], easel.colour(row), bead)


def draw_chart(easel: Easel, chart: Chart, box: Box) -> None:
    values = np.array([series.values for series in chart.series], np.float64)
    low, high = (0, 1) if chart.shares else (values.min(), max(values.max(), values.min() + 0.1))
    levels = _ticks(low, high, box.height / TICK_GAP, outwards=True)
    names = [f"{level:.0%}" if chart.shares else f"{level:g}" for level in levels]
    top = LINE + 2 if any(series.name for series in chart.series) else LINE / 2
    area = box.inset(LETTER * max(map(len, names)) + 12, top, 14, LINE * (2 if chart.x_title else 1) + 2)
    first, last = 0 if chart.shares else chart.x[0], chart.x[-1]

    def across(x: Numbers) -> Numbers:
        return area.left + area.width * (x - first) / max(last - first, 1)

    def up(y: Numbers) -> Numbers:
        return area.bottom - area.height * (y - levels[0]) / (levels[-1] - levels[0])

    for y, name in zip(up(levels).tolist(), names, strict=True):
        easel.line([(area.left, y), (area.right, y)], easel.look.grid)
        easel.text(area.left - 7, y, name, "end", muted=True)
    ticks = _ticks(first, max(last, first + 1), min(area.width / TICK_GAP, last - first), outwards=False)
    for x, tick in zip(across(ticks).tolist(), ticks.tolist(), strict=True):
        easel.text(x, area.bottom + LINE / 2 + 3, f"{tick:g}", muted=True)
    easel.text(area.centre[0], area.bottom + 1.5 * LINE + 2, chart.x_title, muted=True)

    xs = across(chart.x)
    if chart.cursor is not None:
        easel.line([(xs[chart.cursor], area.top), (xs[chart.cursor], area.bottom)], easel.look.muted)
    lines = [np.column_stack([xs, up(each)]) for each in values]
    for series, points in zip(chart.series, lines, strict=True):
        colour = easel.colour(series.tone)
        easel.stroke([points], colour, {"accent": 3, "faint": 1}.get(str(series.tone), 1.6))
        if chart.cursor is not None and series.name:
            easel.beads(points[chart.cursor][None], colour, 8)
        elif len(points) <= MOST_BEADS:
            easel.beads(points, colour, 7)
    _name_peaks(easel, chart, lines, area)


def _name_peaks(easel: Easel, chart: Chart, lines: list[Numbers], area: Box) -> None:
    """The uppermost lines are named first, each as near its peak as there is room."""
    taken: list[tuple[float, float, float]] = []
    for series, points in reversed(list(zip(chart.series, lines, strict=True))):
        half = LETTER * len(series.name) / 2 + 3
        for x, y in points[np.argsort(points[:, 1], kind="stable")].tolist() if series.name else ():
            x = min(max(x, area.left + half), area.right - half)
            if all(abs(x - left) > half + room or abs(y - top) > TEXT_SIZE for left, top, room in taken):
                easel.text(x, y - TEXT_SIZE, series.name)
                taken.append((x, y, half))
                break


def _fitting(axis: Axis, cell: float, needed: float) -> Iterator[tuple[int, str]]:
    """As many of the axis's names as there is room for."""
    return islice(enumerate(axis.names), 0, None, ceil(needed / cell))


def _key(easel: Easel, scale: tuple[str, str], box: Box) -> None:
    bar = box.inset(0, LINE, 0, LINE)
    height = bar.height / KEY_SHADES
    for step, opacity in enumerate(np.linspace(1, BLANK, KEY_SHADES).tolist()):
        easel.box(bar.left, bar.top + step * height, bar.width, height, easel.look.accent, opacity)
    easel.text(box.left, box.top + TEXT_SIZE / 2, scale[1], "start", muted=True)
    easel.text(box.left, box.bottom - TEXT_SIZE / 2, scale[0], "start", muted=True)


def _ticks(low: float, high: float, most: float, outwards: bool) -> Numbers:
    """Round numbers between `low` and `high`, or just beyond them."""
    rough = (high - low) / min(max(most, 1), 6)
    power = 10.0 ** floor(log10(rough))
    step = next(power * each for each in (1, 2, 5, 10) if power * each >= rough * (1 - 1e-9))
    first, last = (
        (floor(low / step), ceil(high / step)) if outwards else (ceil(low / step), floor(high / step))
    )
    return np.arange(first, last + 1) * step
