"""Interpreter settings that keep the ink under the pen while other threads work."""

import gc
import sys

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication

from inklab_app.canvas import Canvas
from inklab_app.state.workspace import Workspace

# One frame takes the interpreter lock dozens of times, and by default waits 5 ms for a busy thread each time.
SWITCH_SECONDS = 0.0001
FULL_COLLECTION_MS = 60_000
NEVER = 2**31 - 1


def keep_smooth(workspace: Workspace) -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    # A full garbage collection walks every sample and stops every thread, so it waits for a lifted pen.
    young, middle, _ = gc.get_threshold()
    gc.set_threshold(young, middle, NEVER)
    timer = QTimer(workspace, interval=FULL_COLLECTION_MS)
    timer.timeout.connect(_collect_if_idle)
    timer.start()
    # What Qt's imports made lives for ever and needs no walking; so does numba's, by the first model.
    gc.freeze()
    gc.enable()
    workspace.recognizer.changed.connect(gc.freeze, Qt.ConnectionType.SingleShotConnection)


def _collect_if_idle() -> None:
    focus = QGuiApplication.focusObject()
    if not (isinstance(focus, Canvas) and focus.pen_down):
        gc.collect()
