"""Many arrays in one checksummed file, read back as views of one buffer.

An `.npz` would do the same, but reads at half the speed and holds the interpreter's lock meanwhile.
The layout is the arrays' bytes, a JSON table of them, the table's offset, and a CRC-32 of all that.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from zlib import crc32

import numpy as np

_ALIGNMENT = 8
_OFFSET_BYTES, _CHECKSUM_BYTES = 8, 4


def write_arrays(path: Path, arrays: Iterable[np.ndarray]) -> None:
    table, checksum = [], 0
    with path.open("xb") as file:
        for array in arrays:
            table.append((array.shape, array.dtype.str, file.tell()))
            content = array.tobytes() + bytes(-array.nbytes % _ALIGNMENT)
            checksum = crc32(content, checksum)
            file.write(content)
        tail = json.dumps(table).encode() + file.tell().to_bytes(_OFFSET_BYTES)
        file.write(tail + crc32(tail, checksum).to_bytes(_CHECKSUM_BYTES))


def read_arrays(path: Path) -> list[np.ndarray]:
    """None at all if the file is missing or damaged."""
    try:
        whole = np.fromfile(path, np.uint8).data
    except OSError:
        return []
    body, checksum = whole[:-_CHECKSUM_BYTES], whole[-_CHECKSUM_BYTES:]
    if len(body) <= _OFFSET_BYTES or crc32(body) != int.from_bytes(checksum):
        return []
    table = json.loads(bytes(body[int.from_bytes(body[-_OFFSET_BYTES:]) : -_OFFSET_BYTES]))
    return [np.ndarray(shape, dtype, whole, offset) for shape, dtype, offset in table]
