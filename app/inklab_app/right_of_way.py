"""While someone draws, background threads stand still for the few milliseconds that each frame takes.

A thread that is busy in Python takes the interpreter lock dozens of times in one frame, which makes the frame
several times as long. Progress reports are too far apart to pause at, so workers pause in a profile hook,
which Python calls at every function call. The hook slows them, so it is there only while drawing goes on.
"""

import sys
import threading
from functools import cache
from time import monotonic, sleep

from PySide6.QtCore import QAbstractEventDispatcher

DRAWING_SECONDS = 3  # Drawing counts as going on for this long after a frame, which spans lifts of the pen.
LONGEST_PAUSE_SECONDS = 0.02  # The window may itself be waiting for the worker, or for a lock that it holds.
# A worker that drops and retakes the lock in quick numpy calls keeps the window from even asking for it.
# Only real sleep lets the window in.
RUN_SECONDS, REST_SECONDS = 0.001, 0.00005

_frame_done = threading.Event()
_frame_done.set()
_drawing_until = _next_rest = 0.0


def claim() -> None:
    """On the window's thread: hold the workers until the event loop next has nothing to do."""
    global _drawing_until
    _release_when_idle()
    _drawing_until = monotonic() + DRAWING_SECONDS
    threading.setprofile(_pause)  # for the threads that workers start
    _frame_done.clear()


def heed() -> None:
    """On a worker's thread, now and then: start giving way if someone has begun to draw."""
    if monotonic() < _drawing_until:
        sys.setprofile(_pause)


@cache
def _release_when_idle() -> None:
    QAbstractEventDispatcher.instance().aboutToBlock.connect(lambda: _frame_done.set())


def _pause(frame: object, event: str, argument: object) -> None:
    global _next_rest
    if not _frame_done.is_set():
        if not _frame_done.wait(LONGEST_PAUSE_SECONDS):
            _frame_done.set()
    elif (now := monotonic()) > _drawing_until:
        sys.setprofile(None)
    elif now > _next_rest:
        _next_rest = now + RUN_SECONDS
        sleep(REST_SECONDS)
