"""Finding the points in a CSV file as people and spreadsheets save it."""

import csv
import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inklab.errors import InkError
from inklab.formats.numerals import is_number, read_numbers
from inklab.formats.points import Table, check_size
from inklab.formats.text import CUT_OFF, shown
from inklab.ink import MAX_POINTS

COLUMNS = ("x", "y", "milliseconds", "stroke", "pressure", "tilt_x", "tilt_y")

# What a heading means, by its words in lower case. The first match counts.
_HEADINGS = {
    "tilt_x": r"tilt ?x\b.*|x ?tilt\b.*",
    "tilt_y": r"tilt ?y\b.*|y ?tilt\b.*",
    "x": r"((pos|position|point|pen|mouse|coord) ?)?x( ?(pos|position|coord|coordinate|px|pixels|mm|cm))*",
    "y": r"((pos|position|point|pen|mouse|coord) ?)?y( ?(pos|position|coord|coordinate|px|pixels|mm|cm))*",
    "seconds": r"((t|time|timestamp) (in )?)(s|sec|seconds)|seconds",
    "milliseconds": r"(t|time|time ?stamp|ms|millis|milliseconds)( (in )?(ms|milliseconds))?",
    "stroke": r"(stroke|trace)s?( ?(id|index|number|no|nr))?",
    "pressure": r"p|pressure|force",
    "pen": r"pen( ?(up|down|state|status))?",
    "sample": r"(sample|drawing)( ?id)?|label",
}
_STARTS_LIKE_POINT = re.compile(r"""[\s"';,|]*([-+−]?[.,]?\d|[-+]?(nan|inf|infinity)\b)""", re.IGNORECASE)
_SPACED = re.compile(r"[^\s,]+(,[^\s,]+)?(\s+[^\s,]+(,[^\s,]+)?)+")
_MOST_TITLE_LINES = 100


class Sheet(NamedTuple):
    table: Table  # in the order of COLUMNS, NaN for an empty cell
    lines: list[int]  # each row's line in the file
    named: bool  # a header named the columns
    run_ends: tuple[int, ...]  # where blank lines divide the rows


class _Row(NamedTuple):
    line: int
    cells: list[str]  # without the empty ones at the end
    width: int  # with them


def read_sheet(text: str, source: str) -> Sheet:
    if not text.strip():
        raise InkError("the file is empty", source)
    if "\0" in text:
        raise InkError("this is not a text file", source, text.count("\n", 0, text.index("\0")) + 1)
    if text.count("\n") > 2 * MAX_POINTS:  # Twice, since every other line may be blank.
        check_size(text.count("\n"), source)
    lines = text.replace("\r\r\n", "\n").splitlines()
    separator = _separator(lines)
    rows = _split(lines, separator, source)
    header, rows = _find_header(rows, separator, source)
    comments = {row.line for row in rows if row.cells[0].startswith("#")}
    rows = [row for row in rows if row.line not in comments and not (header and row.cells == header.cells)]
    if not rows:
        raise InkError("there are no rows of x and y numbers", source, len(lines))
    check_size(len(rows), source)
    _check_widths(rows, header, source, ended=text.endswith(("\n", "\r")))
    places = _places(header, rows, source) if header else dict(zip(COLUMNS, range(len(COLUMNS)), strict=True))
    numbers = [row.line for row in rows]
    cells = {
        name: [row.cells[place] if place < len(row.cells) else "" for row in rows]
        for name, place in places.items()
    }
    columns = read_numbers(cells, numbers, separator, source)
    if "seconds" in columns:
        columns.setdefault("milliseconds", columns["seconds"] * 1000)
    table = np.column_stack([columns.get(name, np.full(len(rows), np.nan)) for name in COLUMNS])
    return Sheet(table, numbers, header is not None, _run_ends(numbers, comments))


def _separator(lines: list[str]) -> str:
    """Judge by a line from the middle of the points, since titles and the last line may hold anything."""
    points = [line for line in lines[: 2 * _MOST_TITLE_LINES] if _STARTS_LIKE_POINT.match(line)] or lines
    line = points[len(points) // 2 if len(points) > 2 else -1].strip()
    if ";" in line.rstrip(";"):
        return ";"
    if re.search(r"[^\s,]\s*\t\s*[^\s,]", line):
        return "\t"
    if "|" in line:
        return "|"
    return " " if _SPACED.fullmatch(line) else ","


def _split(lines: list[str], separator: str, source: str) -> list[_Row]:
    rows = []
    for number, line in enumerate(lines, 1):
        line = " ".join(line.split()) if separator == " " else line
        try:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        except csv.Error as error:
            raise InkError(f"this is not CSV: {error}", source, number) from None
        cells = [cell.strip().rstrip(";").strip("'") for cell in cells]
        width = len(cells)
        while cells and not cells[-1].strip(","):
            cells.pop()
        if cells:
            rows.append(_Row(number, cells, width))
    return rows


def _meaning(heading: str) -> str | None:
    words = " ".join(re.findall(r"[^\W_]+", heading.lower()))
    return next((name for name, pattern in _HEADINGS.items() if re.fullmatch(pattern, words)), None)


def _is_point(row: _Row) -> bool:
    """True for a damaged point too, which must be reported and not passed over as a title."""
    filled = [cell for cell in row.cells if cell]
    return bool(_STARTS_LIKE_POINT.match(filled[0])) and 2 * sum(map(is_number, filled)) >= len(filled)


def _find_header(rows: list[_Row], separator: str, source: str) -> tuple[_Row | None, list[_Row]]:
    """The row that names x and y, if there is one, and the rows after it and any titles."""
    top = rows[:_MOST_TITLE_LINES]
    start = next((index for index, row in enumerate(top) if _is_point(row) and len(row.cells) > 1), len(top))
    for index in reversed(range(start)):
        row = top[index]
        if row.cells[0] == "#" and separator == " ":
            row = row._replace(cells=row.cells[1:])
        elif len(row.cells) == 1:  # A header typed with other separators than the points have.
            row = row._replace(cells=re.split(r"[,;\t]", row.cells[0]))
        if {"x", "y"} <= set(map(_meaning, row.cells)):
            return row, rows[index + 1 :]
    start = next((index for index, row in enumerate(top) if _is_point(row)), len(rows))
    if 0 < start < len(rows) and separator != " ":
        above = rows[start - 1]
        if len(above.cells) == len(rows[start].cells) > 2:
            raise InkError("the header does not say which columns are x and y", source, above.line)
    return None, rows[start:]


def _check_widths(rows: list[_Row], header: _Row | None, source: str, ended: bool) -> None:
    last = rows[-1]
    if len(rows) > 1 and last.width < min(len(row.cells) for row in rows[:-1]) and not (header and ended):
        raise InkError(f"the last row is shorter than the others; {CUT_OFF}", source, last.line)
    first = header or rows[0]
    for row in rows:
        if len(row.cells) < 2 and row.width < 2:
            raise InkError(f"expected x and y, but found {shown(row.cells[0])}", source, row.line)
        if header:
            fits = len(row.cells) <= len(header.cells)
        else:  # Only pressure and tilt may come and go: anything else would shift a column.
            fits = row.width == first.width or min(len(row.cells), 4) == min(len(first.cells), 4)
        if not fits:
            cause = f"this row has {len(row.cells)} values, but line {first.line} has {len(first.cells)}"
            raise InkError(
                f"{cause}; if commas are decimal marks, separate with semicolons", source, row.line
            )


def _places(header: _Row, rows: list[_Row], source: str) -> dict[str, int]:
    """The position of each column that matters."""
    places: dict[str, int] = {}
    for place, heading in enumerate(header.cells):
        name = _meaning(heading)
        if name in ("sample", "pen"):
            values = {cell for row in rows for cell in row.cells[place : place + 1]}
            if name == "sample" and 1 < len(values) < len(rows):
                cause = f"column {shown(heading)} shows several drawings, but a stroke CSV holds one"
                raise InkError(cause, source, header.line)
            if name == "pen" and len(values) > 1 and "stroke" not in map(_meaning, header.cells):
                cause = f"column {shown(heading)} could mark pen lifts in several ways; use a stroke column"
                raise InkError(cause, source, header.line)
        elif name in places:
            raise InkError(f"two columns could be {name}", source, header.line)
        elif name:
            places[name] = place
    return places


def _run_ends(lines: list[int], comments: set[int]) -> tuple[int, ...]:
    gaps = [sum(line not in comments for line in range(a + 1, b)) for a, b in pairwise(lines)]
    spacing = min(gaps) if len(gaps) > 1 else 0  # A blank line after every row is only double spacing.
    return (*(row for row, gap in enumerate(gaps, 1) if gap > spacing), len(lines))
