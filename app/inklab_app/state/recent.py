"""The collections opened lately, and who was writing in each."""

import json
from pathlib import Path

from PySide6.QtCore import QSettings

KEY = "collection/recent"
KEPT = 10


class Recent:
    def __init__(self, store: QSettings) -> None:
        self._store = store

    def writers(self) -> dict[Path, str]:
        """By folder, the latest first."""
        try:
            return {Path(folder): str(writer) for folder, writer in json.loads(str(self._store.value(KEY)))}
        except (ValueError, TypeError):
            return {}

    def remember(self, folder: Path, writer: str) -> None:
        others = [(str(each), who) for each, who in self.writers().items() if each != folder]
        self._store.setValue(KEY, json.dumps([(str(folder), writer), *others][:KEPT]))
        self._store.sync()  # so that a session resumes with the same writer even after a crash
