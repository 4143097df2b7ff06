"""Opening .zip, .gz and .Z in memory, within limits. Nothing is ever unpacked to disk."""

import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import IO, Any, NamedTuple

from uncompresspy import LZWFile

from inklab.collection import names
from inklab.errors import InkError

MAX_FILE_BYTES = 512 * 2**20  # About 700,000 samples as ndjson.
MAX_UNPACKED_BYTES = 2 * 2**30  # from one file, through all its layers
MAX_NESTING = 4

_ZIP, _GZIP, _COMPRESS = (b"PK\x03\x04", b"PK\x05\x06"), b"\x1f\x8b", b"\x1f\x9d"
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, OverflowError)
_CHUNK = 2**20


class File(NamedTuple):
    source: str  # as the user would find it
    parts: tuple[str, ...]  # its folders below the given path, and its name without .gz or .Z
    content: bytes
    share: tuple[float, float] = (0, 1)  # where it starts and ends in the work on the outermost file


class Unpacker:
    """Opens one file on disk, layer by layer."""

    def __init__(self) -> None:
        self._room = MAX_UNPACKED_BYTES

    def files(self, file: File, depth: int = 0) -> Iterator[File | InkError]:
        """The plain files inside, and what is wrong with those that cannot be had."""
        if not file.content.startswith((*_ZIP, _GZIP, _COMPRESS)) or _is_document(file):
            yield file
            return
        try:
            if depth == MAX_NESTING:
                raise InkError(f"archives are nested more than {MAX_NESTING} deep", file.source)
            layer = self._members(file) if file.content.startswith(_ZIP) else [self._decompressed(file)]
            for inner in layer:
                yield from [inner] if isinstance(inner, InkError) else self.files(inner, depth + 1)
        except InkError as error:
            yield error
        except (*_DAMAGE, NotImplementedError) as error:
            yield _damaged(error, file.source)

    def _decompressed(self, file: File) -> File:
        opener: Any = gzip.open if file.content.startswith(_GZIP) else partial(LZWFile, warn_truncation=False)
        with opener(BytesIO(file.content)) as stream:
            content = self._read(stream, file.source)
        name = re.sub(r"\.(gz|z)$", "", file.parts[-1], flags=re.IGNORECASE)
        return file._replace(parts=(*file.parts[:-1], name), content=content)

    def _members(self, file: File) -> Iterator[File | InkError]:
        with zipfile.ZipFile(BytesIO(file.content)) as archive:
            members = _wanted(archive)
            total = sum(member.file_size for _, member in members)
            self._check_room(total, file.source)
            (start, end), stem = file.share, file.parts[-1].rpartition(".")[0]
            for parts, member in members:
                source = "/".join((file.source, *parts))
                share = start, start + (file.share[1] - file.share[0]) * member.file_size / (total or 1)
                start = min(share[1], end)
                # Zipping a folder puts its name first, and that is no label.
                parts = parts[1:] if len(parts) == 2 and parts[0] == stem else parts
                try:
                    check_file_size(member.file_size, source)
                    with archive.open(member) as stream:
                        content = self._read(stream, source)
                except InkError as error:
                    yield error
                    self._check_room(0, file.source)
                except (*_DAMAGE, RuntimeError) as error:
                    yield _damaged(error, source)
                else:
                    yield File(source, parts, content, share)

    def _read(self, stream: IO[bytes], source: str) -> bytes:
        """Sizes in headers may lie, so count what comes out."""
        content = BytesIO()
        while chunk := stream.read(_CHUNK):
            self._room -= content.write(chunk)
            self._check_room(0, source)
            check_file_size(content.tell(), source)
        return content.getvalue()

    def _check_room(self, size: int, source: str) -> None:
        if size > self._room:
            raise InkError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**20:,} MB", source)


def check_file_size(size: int, source: str) -> None:
    if size > MAX_FILE_BYTES:
        raise InkError(f"it holds more than the limit of {MAX_FILE_BYTES // 2**20:,} MB for one file", source)


def _wanted(archive: zipfile.ZipFile) -> list[tuple[tuple[str, ...], zipfile.ZipInfo]]:
    """Each file by its path, in order, but for litter and a collection's own trash and settings."""
    paths = [(tuple(re.findall(r"[^/\\]+", member.filename)), member) for member in archive.infolist()]
    paths = [(tuple(part for part in parts if part not in (".", "..")), member) for parts, member in paths]
    collections = {parts[: parts.index(names.LABELLED)] for parts, _ in paths if names.LABELLED in parts}
    private = {(*root, name) for root in collections for name in (names.TRASH, names.SETTINGS)}
    wanted = [
        (parts, member)
        for parts, member in paths
        if parts and not member.is_dir() and not any(map(names.is_litter, parts))
        if not any(parts[:length] in private for length in range(1, min(len(parts), 32)))
    ]
    return sorted(wanted, key=lambda pair: pair[0])


def _is_document(file: File) -> bool:
    """These are zips too, but a message about each of their parts would help nobody."""
    return file.parts[-1].lower().endswith((".npz", ".inkmodel", ".xlsx", ".docx", ".pptx", ".ods", ".odt"))


def _damaged(error: Exception, source: str) -> InkError:
    if isinstance(error, RuntimeError):
        return InkError("it needs a password, or is packed in a way that cannot be read", source)
    return InkError(f"the archive is damaged or cut off ({error})", source)
