"""UNIPEN: keywords that start with a dot, each followed by its arguments or by rows of numbers."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from inklab.errors import InkError
from inklab.formats.points import (
    BAD_VALUE,
    Table,
    check_reuse,
    check_size,
    columns_with_times,
    first_bad_row,
    join_strokes,
)
from inklab.formats.text import CUT_OFF, checked_name, decode, numbers, shown
from inklab.ink import Sample
from inklab.progress import Progress

Y_POINTS_DOWN = ".COMMENT y points down"  # The format has no keyword for this, so our own files say it here.

_KEYWORD = re.compile(r"\n[ \t]*\.([A-Z][A-Z0-9_]*)")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"', re.DOTALL)
_RANGE = re.compile(r"(\d{1,9})(?::(\d{1,9}))?(?:-(\d{1,9})(?::(\d{1,9}))?)?")
_PENDIGITS_COMMENT = re.compile(r"\s*(\d)\s+(\d+)\s+\d+\s*")  # label, writer, a serial number
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_UNESCAPES = {escape: char for char, escape in _ESCAPES.items()}
_CHARACTER_LEVELS = ("CHARACTER", "DIGIT", "SYMBOL", "LETTER")

Components = list[tuple[Table, bool]]
"""Each run of points that is not empty, and whether the pen is down."""


@dataclass(slots=True)
class _Segment:
    level: str
    ranges: str  # "" for the components up to the next segment
    label: str | None
    writer: str
    line: int
    components: Components  # of its set
    first: int  # how many of them came before it


class _Parser:
    def __init__(self, source: str) -> None:
        self.source = source
        self.channels = ["X", "Y"]
        self.levels: list[str] = []
        self.writer = ""
        self.components: Components = []
        self.sets = [self.components]
        self.segments: list[_Segment] = []

    def take(self, keyword: str, body: str, line: int) -> None:
        if keyword in ("PEN_DOWN", "PEN_UP"):
            if body and not body.isspace():
                self.components.append((self._points(body, line), keyword == "PEN_DOWN"))
        elif keyword == "SEGMENT":
            self._segment(body, line)
        elif keyword == "COMMENT":
            last = self.segments[-1] if self.segments else None
            if last and not last.writer and (match := _PENDIGITS_COMMENT.fullmatch(body)):
                last.writer = match[2] if match[1] == last.label else ""
        elif keyword == "WRITER_ID":
            self.writer = checked_name(_unquoted(body.strip()), self.source, line)
        elif keyword == "HIERARCHY":
            self.levels = body.split()
        elif keyword == "COORD":
            self.channels = body.upper().split()
            if not {"X", "Y"} <= set(self.channels):
                raise InkError(".COORD does not list X and Y", self.source, line)
        elif keyword == "START_SET":
            self.components = []
            self.sets.append(self.components)

    def _segment(self, body: str, line: int) -> None:
        words, quote, rest = body.partition('"')
        level, ranges, _, bare_label = [*words.split(), "", "", "", ""][:4]
        if quote and not _QUOTED.match(quote + rest):
            raise InkError(f"the label has no closing quote; {CUT_OFF}", self.source, line)
        label = checked_name(_unquoted(quote + rest) if quote else bare_label, self.source, line) or None
        first = len(self.components)
        self.segments.append(
            _Segment(level, ranges.strip("?"), label, self.writer, line, self.components, first)
        )

    def _points(self, body: str, line: int) -> Table:
        width = len(self.channels)
        rows = body.strip().count("\n") + 1
        check_size(rows, self.source, line)
        values = numbers(body)
        if values is None or len(values) != width * rows:
            for number, row in enumerate(body.split("\n"), line):
                found = numbers(row)
                if found is None or len(found) % width:
                    expected = f"expected {' '.join(self.channels)}, but found {shown(row.strip())}"
                    raise InkError(expected, self.source, number)
        table = np.reshape(values, (-1, width))  # type: ignore[arg-type]
        if self.channels != ["X", "Y"]:
            table = table[:, [self.channels.index(name) for name in "XYT" if name in self.channels]]
        if (bad := first_bad_row(table)) is not None:
            raise InkError(BAD_VALUE, self.source, line + bad + body.lstrip(" \t").startswith("\n"))
        # Some collections give a time for a stroke's ends only, and 0 between them.
        return table[:, :2] if table.shape[1] > 2 and (table[1:-1, 2] < table[0, 2]).any() else table


def read(content: bytes, source: str, progress: Progress) -> list[Sample]:
    parser = _Parser(source)
    text = decode(content).replace("\r\n", "\n").replace("\r", "\n")
    before, *pieces = _KEYWORD.split("\n" + text)
    keywords, line, pen_line = pieces[::2], before.count("\n"), 0
    for index, (keyword, body) in enumerate(zip(keywords, pieces[1::2], strict=True)):
        line += 1
        parser.take(keyword, body, line)
        line += body.count("\n")
        pen_line = line if keyword == "PEN_DOWN" else pen_line
        if index % 2000 == 0:
            progress(0.8 * index / len(keywords), "")
    pen = [keyword for keyword in keywords if keyword.startswith("PEN_") and keyword != "PEN_INFO"]
    # A file may leave out every .PEN_UP, but one that misses only the last has lost its end.
    if pen[-1:] == ["PEN_DOWN"] and pen[-2:-1] != ["PEN_DOWN"]:
        raise InkError(f"the last stroke has no .PEN_UP; {CUT_OFF}", source, pen_line)
    return _samples(parser, progress)


def says_y_points_down(content: bytes) -> bool:
    return Y_POINTS_DOWN in decode(content[:1024])


def write(samples: Iterable[Sample]) -> Iterator[str]:
    yield f".VERSION 1.0\n{Y_POINTS_DOWN}\n.HIERARCHY CHARACTER\n"
    writer, width, first = "", 0, 0
    for sample in samples:
        columns = columns_with_times(sample.ink)
        if len(columns) != width:
            width = len(columns)
            yield f".COORD {' '.join('XYT'[:width])}\n"
        if sample.writer != writer:
            writer = sample.writer
            yield f".WRITER_ID {writer if writer.isalnum() else _quoted(writer)}\n"
        last = first + len(sample.ink.ends) - 1
        label = "" if sample.label is None else f" {_quoted(sample.label)}"
        yield f"\n.SEGMENT CHARACTER {first if first == last else f'{first}-{last}'} ?{label}\n"
        rows = list(map(" ".join, zip(*columns, strict=True)))
        yield "".join(".PEN_DOWN\n" + "\n".join(rows[span]) + "\n.PEN_UP\n" for span in sample.ink.spans)
        first = last + 1


def _samples(parser: _Parser, progress: Progress) -> list[Sample]:
    source = parser.source
    segments = _finest(parser.segments, parser.levels) or [
        _Segment("", "", None, parser.writer, 1, components, 0) for components in parser.sets if components
    ]
    stored = sum(len(table) for components in parser.sets for table, _ in components)
    samples, used = [], 0
    for index, segment in enumerate(segments):
        if segment.ranges:
            runs = _delineated(segment, source)
        else:
            following = segments[index + 1 : index + 2]
            end = following[0].first if following and following[0].components is segment.components else None
            runs = iter(segment.components[segment.first : end])
        strokes = []
        for table, down in runs:
            used += len(table) or 1
            check_reuse(used, stored, source)
            if down:
                strokes.append(table)
        ink = join_strokes(strokes, source, segment.line)
        writer = segment.writer or ("" if len(segments) > 1 else parser.writer)
        samples.append(Sample(ink, segment.label, writer, source=f"{source}:{segment.line}"))
        if index % 2000 == 0:
            progress(0.8 + 0.2 * index / len(segments), "")
    return samples


def _finest(segments: list[_Segment], hierarchy: list[str]) -> list[_Segment]:
    """The characters where there are any: words and lines hold the same ink again."""
    present = {segment.level for segment in segments}
    level = next((level for level in (*_CHARACTER_LEVELS, *reversed(hierarchy)) if level in present), None)
    if level is None:
        return segments
    alike = _CHARACTER_LEVELS if level in _CHARACTER_LEVELS else (level,)
    return [segment for segment in segments if segment.level in alike]


def _delineated(segment: _Segment, source: str) -> Iterator[tuple[Table, bool]]:
    """The runs named by a list such as `3,5-6` or `2:10-3:4`, where a colon counts points."""
    for part in segment.ranges.split(","):
        match = _RANGE.fullmatch(part)
        if not match:
            raise InkError(f"{shown(part)} is not a range of components", source, segment.line)
        first, start, last, end = match.groups()
        if last is None:
            last, end = first, start
        if int(last) >= len(segment.components):
            raise InkError(
                f"the segment needs component {last}, which is missing; {CUT_OFF}", source, segment.line
            )
        for index in range(int(first), int(last) + 1):
            table, down = segment.components[index]
            if end and index == int(last):
                table = table[: int(end) + 1]
            yield (table[int(start) :] if start and index == int(first) else table), down


def _quoted(text: str) -> str:
    return '"' + "".join(_ESCAPES.get(char, char) for char in text) + '"'


def _unquoted(text: str) -> str:
    match = _QUOTED.match(text)
    if not match:
        return " ".join(text.split())
    return re.sub(r"\\.", lambda escape: _UNESCAPES.get(escape[0], escape[0]), match[1])
