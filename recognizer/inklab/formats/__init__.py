"""Reading and writing ink: one module for each format, behind the table in `catalogue`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inklab.formats.exporting import export as export
    from inklab.formats.reading import Scan as Scan
    from inklab.formats.reading import SkippedFileWarning as SkippedFileWarning
    from inklab.formats.reading import read as read
    from inklab.formats.reading import scan as scan

__all__ = ["Scan", "SkippedFileWarning", "export", "read", "scan"]


def __getattr__(name: str) -> Any:
    # These load on first use: they need the store, which itself needs `stroke_csv` from this package.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{'exporting' if name == 'export' else 'reading'}"), name)
