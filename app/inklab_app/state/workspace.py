"""Everything that the pages share: the collection, the model, the settings and a way to speak to the user."""

from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal

from inklab.home import home
from inklab_app import jobs
from inklab_app.state.open_collection import OpenCollection
from inklab_app.state.recognizer import Recognizer


class Workspace(QObject):
    notified = Signal(str, bool)  # text, whether it is an error
    samples_requested = Signal(list, str)  # samples to show on the Samples page, and a title for them
    explain_requested = Signal(object, object)  # Ink, and a label or None for the winner

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.settings = QSettings(str(home() / "settings.ini"), QSettings.Format.IniFormat, self)
        self.collection = OpenCollection(self.settings, self)
        self.recognizer = Recognizer(self.collection, self.settings, self)
        self.collection.reported.connect(self.notified)
        self.recognizer.reported.connect(self.notified)

    def start(self, folder: Path | None = None) -> None:
        """Open a collection, by default the last one used, and load the model. Both go on in the background."""
        self.collection.open(folder)
        self.recognizer.start()

    def notify(self, text: str, error: bool = False) -> None:
        """Show a message without interrupting."""
        self.notified.emit(text, error)

    def close(self) -> None:
        self.recognizer.close()
        self.collection.close()
        jobs.stop_all()
        self.settings.sync()
