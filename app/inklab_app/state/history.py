"""One step that can be undone and done again, on disk."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QUndoCommand

from inklab.collection import Collection, Edit
from inklab.progress import Progress

Make = Callable[[Progress], Edit]
Perform = Callable[[Make, int, Callable[[Edit], None]], object]
"""Makes an edit of so many samples, at once or in the background, and then hands it on."""


class Step(QUndoCommand):
    """Pushed after `edit` was made. `also(done)` keeps anything else, such as the label set, in step."""

    def __init__(
        self,
        text: str,
        collection: Collection,
        edit: Edit,
        perform: Perform,
        also: Callable[[bool], None] | None = None,
    ) -> None:
        super().__init__(text)
        self._collection, self._perform, self._also = collection, perform, also
        self._latest = edit
        self._pushed = False
        self._done = True  # on disk, which differs from the stack's idea after a failure

    def undo(self) -> None:
        self._reach(False)

    def redo(self) -> None:
        if self._pushed:
            self._reach(True)
        self._pushed = True

    def _reach(self, done: bool) -> None:
        if self._also:
            self._also(done)
        self._perform(partial(self._reverse, done), len(self._latest.moves), lambda edit: None)

    def _reverse(self, done: bool, progress: Progress) -> Edit:
        if done == self._done:
            return Edit()
        moves = self._latest.moves
        if moves and moves[0].before is moves[0].after:  # New samples have nowhere to go back to.
            edit = self._collection.delete(self._latest.samples, progress)
        else:
            edit = self._collection.undo(self._latest, progress)
        if edit.moves:
            self._latest, self._done = edit, done
        return edit
