"""A cache of a collection's parsed samples: one checksummed file of arrays, in the user's own folder.

It is never the truth. Each entry counts only while its file's stamp is the same, and an index that is
missing, damaged or cannot be written just makes reading slower.
"""

import gc
import json
import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b
from io import BytesIO
from pathlib import Path
from threading import current_thread, main_thread
from typing import Any

import numpy as np

from inklab.collection.survey import Survey
from inklab.files import write_whole
from inklab.home import home
from inklab.ink import CHANNELS, Ink, Sample

VERSION = 1  # Raise it when the layout here, or what a file parses to, changes.
KEPT_INDEXES = 8  # Those of the collections indexed longest ago are deleted.
_FEW_FILES = 200  # These parse in less time than anyone notices.
_STALE_SHARE = 0.005  # Parsing this share of the files again costs far less than rewriting the index.


def index_path(root: Path) -> Path:
    name = blake2b(bytes(root), digest_size=12).hexdigest()
    return home() / "index" / f"{name}-{VERSION}.npz"


def read_index(root: Path) -> Survey:
    try:
        with (
            index_path(root).open("rb") as file,
            np.load(file, allow_pickle=False) as arrays,
            _collector_paused(),
        ):
            return _unpack(dict(arrays))
    except Exception:  # Damage surfaces as almost any error of zipfile's or numpy's.
        return Survey()


def update_index(root: Path, found: Survey) -> None:
    """Write the index anew, if enough had to be parsed to make that worth while."""
    if found.opened < max(_FEW_FILES, _STALE_SHARE * len(found.samples)):
        return
    path = index_path(root)
    content = BytesIO()
    np.savez(content, **_pack(found))
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content.getvalue())
        for old in sorted(path.parent.iterdir(), key=lambda each: each.stat().st_mtime)[:-KEPT_INDEXES]:
            old.unlink()


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Looking for cycles among the new samples, which have none, would take a third of the time.

    Not on other threads, though: catching up afterwards would stall a window that is running meanwhile.
    """
    pausing = gc.isenabled() and current_thread() is main_thread()
    if pausing:
        gc.disable()
    try:
        yield
    finally:
        if pausing:
            gc.enable()


def _pack(found: Survey) -> dict[str, Any]:
    kinds: dict[tuple[str | None, str, str], int] = {}
    rows, ends, recorded, points = [], [], [], []
    channels = [np.empty((0, len(CHANNELS)), np.float32)]
    for path, sample in found.samples.items():
        ink = sample.ink
        kind = kinds.setdefault((sample.label, sample.writer, sample.device), len(kinds))
        rows += [found.stamps[path], kind, len(ink.ends), ink.channels is not None]
        recorded.append(math.nan if sample.recorded is None else sample.recorded)
        ends += ink.ends
        points.append(ink.points)
        if ink.channels is not None:
            channels.append(ink.channels)
    return {
        "paths": np.frombuffer("\0".join(found.samples).encode(errors="surrogatepass"), np.uint8),
        "kinds": np.frombuffer(json.dumps(list(kinds)).encode(), np.uint8),
        "rows": np.array(rows, np.int64).reshape(-1, 4),
        "recorded": np.array(recorded),
        "ends": np.array(ends),
        "points": np.concatenate(points),
        "channels": np.concatenate(channels),
    }


def _unpack(arrays: dict[str, np.ndarray]) -> Survey:
    paths = arrays["paths"].tobytes().decode(errors="surrogatepass").split("\0")
    kinds = json.loads(arrays["kinds"].tobytes())
    all_ends, all_points, all_channels = tuple(arrays["ends"].tolist()), arrays["points"], arrays["channels"]
    columns = zip(paths, arrays["recorded"].tolist(), *arrays["rows"].T.tolist(), strict=True)
    found = Survey()
    stroke = point = channel = 0
    for path, recorded, stamp, kind, strokes, has_channels in columns:
        ends = all_ends[stroke : stroke + strokes]
        length = ends[-1]
        ink = Ink(all_points[point : point + length], ends)
        stroke += strokes
        point += length
        if has_channels:
            ink.channels = all_channels[channel : channel + length]
            channel += length
        label, writer, device = kinds[kind]
        when = None if math.isnan(recorded) else recorded
        found.samples[path] = Sample(ink, label, writer, device, when, path)
        found.stamps[path] = stamp
    return found
