"""Small samples and files for the tests of formats, commands and dialogs."""

import io
import zipfile

import pytest

from inklab import Sample
from inklab_app.cli import main

SEVEN = [[(0, 0), (10, 0), (4, 20)], [(3, 10), (9, 10)]]


def few_samples(count=6):
    """Different drawings that all start at the top."""
    return [
        Sample([[(0, 0), (10 + n, 1), (4, 20 + n)], [(3, 10), (9, 11)]], str(n % 3), ("ann", "Zoë B")[n % 2])
        for n in range(count)
    ]


def strokes(sample):
    return [[tuple(point) for point in stroke.tolist()] for stroke in sample.strokes]


def essence(samples):
    """What must survive a round trip, in an order that does not depend on the format."""
    return sorted((strokes(sample), sample.label or "", sample.writer) for sample in samples)


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def upward_unipen(samples):
    """Laid out like UCI's pendigits: y points up, and a comment names the writer."""
    lines, first = [".INCLUDE absent.doc", ".HIERARCHY DIGIT"], 0
    for number, sample in enumerate(samples):
        last = first + len(sample.strokes) - 1
        lines += [
            f'.SEGMENT DIGIT {first}-{last} ? "{sample.label}"',
            f".COMMENT {sample.label} {number % 4} 9",
        ]
        for stroke in sample.strokes:
            lines += [".PEN_DOWN", *(f" {x:g} {500 - y:g}" for x, y in stroke), ".PEN_UP", ".DT 100"]
        first = last + 1
    return "\n".join(lines) + "\n"


def run(capsys, *arguments):
    """A command's exit status, and its lines of standard output and standard error."""
    with pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    output = capsys.readouterr()
    return stop.value.code, output.out.splitlines(), output.err.splitlines()
