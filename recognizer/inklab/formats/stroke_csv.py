"""One drawing as CSV: `x,y,milliseconds,stroke,pressure,tilt_x,tilt_y`, of which x and y are needed."""

import numpy as np

from inklab.errors import InkError
from inklab.formats.points import BAD_VALUE, Table, first_bad_row, to_ink
from inklab.formats.sheet import COLUMNS, read_sheet
from inklab.formats.text import decode, spell
from inklab.ink import CHANNELS, MAX_POINTS, Ink

_TIME, _STROKE = COLUMNS.index("milliseconds"), COLUMNS.index("stroke")
_WITHOUT_STROKE = [column for column in range(len(COLUMNS)) if column != _STROKE]
_CLEAN_BYTES = b"0123456789.,-+e\n"
_NAME_THE_COLUMNS = "add a first line that names the columns, such as x,y,time,stroke,pressure"


def parse(content: bytes, source: str = "") -> Ink:
    table = _read_clean(content)
    if table is not None and first_bad_row(table) is None:
        return _to_ink(table, _unnamed_stroke_ends(table, source))
    sheet = read_sheet(decode(content), source)
    table = sheet.table
    if (row := first_bad_row(table)) is not None:
        raise InkError(BAD_VALUE, source, sheet.lines[row])
    ends = _stroke_ends(table) if sheet.named else _unnamed_stroke_ends(table, source, sheet.lines)
    return _to_ink(table, ends or sheet.run_ends)


def render(ink: Ink) -> bytes:
    return "".join(row + "\n" for row in rows(ink)).encode()


def rows(ink: Ink) -> list[str]:
    """One line of COLUMNS for each point."""
    strokes = [str(number) for number, span in enumerate(ink.spans) for _ in range(span.start, span.stop)]
    if ink.channels is None:
        times, *others = [[""] * len(strokes)] * len(CHANNELS)
    else:
        times, *others = map(spell, ink.channels.T)
    return list(map(",".join, zip(*map(spell, ink.points.T), times, strokes, *others, strict=True)))


def _read_clean(content: bytes) -> Table | None:
    """The table of a file that holds bare numbers and commas, or None to have it read the careful way."""
    content = content.replace(b"\r\n", b"\n")
    if content.translate(None, _CLEAN_BYTES) or content.count(b"\n") >= MAX_POINTS:
        return None
    lines = (content.removesuffix(b"\n") + b"\n").replace(b",,", b",nan,").replace(b",,", b",nan,")
    text = lines.replace(b",\n", b",nan\n").decode().splitlines()
    if "" in text:
        return None
    try:
        table = np.loadtxt(text, delimiter=",", comments=None, ndmin=2)
    except ValueError:
        return None
    return table[:, : len(COLUMNS)] if table.shape[1] >= 2 else None


def _to_ink(table: Table, ends: tuple[int, ...] | None) -> Ink:
    if table.shape[1] > _STROKE:
        table = table[:, _WITHOUT_STROKE[: table.shape[1] - 1]]
    return to_ink(table, ends or (len(table),))


def _stroke_ends(table: Table) -> tuple[int, ...] | None:
    """Where the stroke column changes. An empty cell continues the stroke above it."""
    if table.shape[1] <= _STROKE:
        return None
    (filled,) = (~np.isnan(table[:, _STROKE])).nonzero()
    numbers = table[filled, _STROKE]
    return (*filled[1:][numbers[1:] != numbers[:-1]].tolist(), len(table)) if len(filled) else None


def _unnamed_stroke_ends(table: Table, source: str, lines: list[int] | None = None) -> tuple[int, ...] | None:
    """As `_stroke_ends`, once the columns are seen to be what their position says."""
    ends = _stroke_ends(table)
    if ends is None:
        if table.shape[1] > _TIME and _counts_strokes(table[:, _TIME]):
            raise InkError(f"column 3 could be times or strokes; {_NAME_THE_COLUMNS}", source, 1)
        return None
    numbers = table[[0, *ends[:-1]], _STROKE].tolist()
    # Numbers may skip where strokes were erased, but a column that skips on most rows is something else.
    largest_step = np.inf if 2 * len(ends) <= len(table) else 1
    for row, before, number in zip((0, *ends), [numbers[0] - 1, *numbers], numbers, strict=False):
        if number % 1 > 0 or number < before or number > before + largest_step:
            cause = f"{number:g} in column 4 is not a stroke number, or commas are also decimal marks"
            raise InkError(f"{cause}; {_NAME_THE_COLUMNS}", source, lines[row] if lines else row + 1)
    return ends


def _counts_strokes(column: Table) -> bool:
    steps = np.abs(np.diff(column))
    return column[0] in (0, 1) and 0 < 2 * np.count_nonzero(steps) < len(steps) and steps.max() == 1
