"""A collection: a folder of samples whose files are the only truth. See docs/storage.md."""

from inklab.collection.moves import Edit, Move
from inklab.collection.settings import Settings
from inklab.collection.store import Collection, Contents, is_collection

__all__ = ["Collection", "Contents", "Edit", "Move", "Settings", "is_collection"]
