"""Links in a collection are never followed, so one from a stranger cannot read or write anywhere else."""

import os
from pathlib import Path

from inklab.errors import InkError

NOT_FOLLOWED = "links inside a collection are not followed"


def refuse_links(path: Path) -> None:
    """`path` is in a collection, whose own folder has been resolved. It need not exist."""
    if Path(os.path.realpath(path)) != path:
        raise InkError(NOT_FOLLOWED, path)
