"""Real Qt input events, with the timestamps and devices that QTest cannot set."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QInputDevice, QMouseEvent, QPointingDevice, QTabletEvent
from PySide6.QtWidgets import QApplication

TIP, SIDE, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.NoButton
PLAIN = Qt.KeyboardModifier.NoModifier


def eight(points=100, size=200, centre=(200, 180)):
    turn = np.linspace(0, 2 * np.pi, points)
    return np.column_stack([-np.sin(2 * turn) / 4, -np.cos(turn) / 2]) * size + centre


def line(start, end, points=20):
    return np.linspace(start, end, points)


class Mouse:
    """Sends events to one widget. Its clock moves on by `step_ms` for each, unless a timestamp is given."""

    kinds = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseMove, QEvent.Type.MouseButtonRelease)

    def __init__(self, widget, step_ms=8):
        self.widget, self.step_ms, self.clock = widget, step_ms, 1000

    def press(self, point, button=TIP, held=NONE, timestamp=None):
        return self._send(self.kinds[0], point, button, button | held, timestamp)

    def move(self, point, held=TIP, timestamp=None):
        return self._send(self.kinds[1], point, NONE, held, timestamp)

    def release(self, point, button=TIP, held=NONE, timestamp=None):
        return self._send(self.kinds[2], point, button, held, timestamp)

    def drag(self, points, button=TIP, timestamps=None):
        """Press and move, without lifting."""
        stamps = [None] * len(points) if timestamps is None else timestamps
        self.press(points[0], button, timestamp=stamps[0])
        for point, stamp in zip(points[1:], stamps[1:], strict=True):
            self.move(point, button, stamp)

    def stroke(self, points, button=TIP, timestamps=None):
        self.drag(points, button, timestamps)
        self.release(points[-1], button, timestamp=self.clock)

    def write(self, strokes):
        for points in strokes:
            self.stroke(points)

    def _send(self, kind, point, button, held, timestamp):
        self.clock = self.clock + self.step_ms if timestamp is None else int(timestamp)
        place = QPointF(float(point[0]), float(point[1]))
        event = self._event(kind, place, button, held)
        event.setTimestamp(self.clock)
        event.ignore()
        QApplication.sendEvent(self.widget, event)
        return event

    def _event(self, kind, place, button, held):
        return QMouseEvent(kind, place, self.widget.mapToGlobal(place), button, held, PLAIN)


class Pen(Mouse):
    kinds = (QEvent.Type.TabletPress, QEvent.Type.TabletMove, QEvent.Type.TabletRelease)

    def __init__(self, widget, end=QPointingDevice.PointerType.Pen):
        super().__init__(widget)
        can = QInputDevice.Capability
        senses = can.Position | can.Pressure | can.XTilt | can.YTilt
        self.device = QPointingDevice("pen", 7, QInputDevice.DeviceType.Stylus, end, senses, 1, 3)
        self.pressure, self.tilt = 0.5, (20.0, -10.0)

    def set_in_range(self, near):
        kind = QEvent.Type.TabletEnterProximity if near else QEvent.Type.TabletLeaveProximity
        QApplication.sendEvent(QApplication.instance(), self._event(kind, QPointF(), NONE, NONE))

    def _event(self, kind, place, button, held):
        pressure = self.pressure if held & TIP else 0.0
        on_screen = self.widget.mapToGlobal(place)
        return QTabletEvent(
            kind, self.device, place, on_screen, pressure, *self.tilt, 0, 0, 0, PLAIN, button, held
        )
