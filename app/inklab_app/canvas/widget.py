"""The canvas itself: the strokes, and the paper that they are shown on."""

from math import nan

import numpy as np
from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from inklab.ink import CHANNELS, Drawing, Ink
from inklab_app import theme
from inklab_app.canvas.pointer import MOUSE, Pointer
from inklab_app.canvas.recording import TIME, PenPoint, Recording, Rows, elapsed_ms
from inklab_app.canvas.sheet import Sheet

ERASER_REACH = 12  # pixels


class Canvas(QWidget):
    """Records strokes from a mouse, pen or finger, in the widget's own pixels with y down."""

    changed = Signal()  # on every new point, and whenever strokes are removed or replaced
    stroke_started = Signal()
    stroke_finished = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.interval_ms: float = 10
        self.device = MOUSE  # "mouse", "pen" or "touch": what drew the latest stroke
        self._placeholder = ""
        self._strokes: list[Rows] = []
        self._recording: Recording | None = None
        self._lifted_at = 0  # the timestamp of the last stroke's last event
        self._sheet: Sheet | None = None
        self._sheet_key: object = None

        self._pointer = Pointer(self)
        self._pointer.began.connect(self._begin)
        self._pointer.moved.connect(self._extend)
        self._pointer.ended.connect(self._finish)
        self._pointer.abandoned.connect(self._abandon)
        self._pointer.erased.connect(self._erase)

        # Qt otherwise merges the moves that arrive while the program is busy, and a fast 8 loses its loops.
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents, False)
        self.setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        self.setMouseTracking(True)
        self.setTabletTracking(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(160, 160)
        self.setAccessibleName("Drawing canvas")

    @property
    def pen_down(self) -> bool:
        return self._recording is not None

    @property
    def is_empty(self) -> bool:
        return not self._strokes and not self._recording

    def ink(self) -> Ink | None:
        """Everything drawn, the stroke in progress included; None when the canvas is empty."""
        strokes = [*self._strokes, self._recording.rows()] if self._recording else self._strokes
        return Ink.of(strokes) if strokes else None

    def set_ink(self, drawing: "Drawing | None") -> None:
        """Replace the strokes. Coordinates are taken as they are, in pixels."""
        strokes = []
        if drawing is not None:
            ink = Ink.of(drawing)
            channels = (
                np.full((len(ink.points), len(CHANNELS)), nan) if ink.channels is None else ink.channels
            )
            rows = np.hstack([ink.points, channels])
            strokes = [rows[span] for span in ink.spans]
        self._pointer.end()
        self._replace(strokes)

    def clear(self) -> None:
        self.set_ink(None)

    def undo_stroke(self) -> None:
        self._pointer.end()
        self._replace(self._strokes[:-1])

    def set_placeholder(self, text: str) -> None:
        """Text to show while the canvas is empty."""
        self._placeholder = text
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(480, 360)

    def event(self, event: QEvent) -> bool:
        # Qt sends a widget events while it is being built, before the pointer exists.
        pointer = getattr(self, "_pointer", None)
        return (pointer is not None and pointer.handle(event)) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and not self.is_empty:
            self.clear()
        elif event.key() == Qt.Key.Key_Backspace and not self.is_empty:
            self.undo_stroke()
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours
        with QPainter(self) as painter:
            paper = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
            if paper.adjusted(theme.RADIUS, theme.RADIUS, -theme.RADIUS, -theme.RADIUS).contains(
                event.rect()
            ):
                painter.fillRect(event.rect(), QColor(colours.paper))
            else:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QColor(colours.border))
                painter.setBrush(QColor(colours.paper))
                painter.drawRoundedRect(paper, theme.RADIUS, theme.RADIUS)
            if self.is_empty:
                font = self.font()
                font.setPointSizeF(font.pointSizeF() * 1.3)
                painter.setFont(font)
                painter.setPen(QColor(colours.muted))
                painter.drawText(
                    paper, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._placeholder
                )
            else:
                self._current_sheet().paint(painter)

    def _current_sheet(self) -> Sheet:
        """The sheet, painted afresh if the size, the screen, the theme or the strokes changed."""
        key = (self.size(), self.devicePixelRatioF(), theme.colours.ink)
        if self._sheet is None or key != self._sheet_key:
            self._sheet, self._sheet_key = Sheet(*key), key
            for rows in self._strokes:
                self._sheet.add_stroke(rows)
                self._sheet.end()
            if self._recording:
                self._sheet.add_stroke(self._recording.rows())
        return self._sheet

    def _replace(self, strokes: list[Rows]) -> None:
        self._strokes = strokes
        self._sheet = None
        self.update()
        self.changed.emit()

    def _begin(self, point: PenPoint, device: str) -> None:
        start_ms = 0.0
        if self._strokes:
            pause = elapsed_ms(self._lifted_at, point.timestamp) or self.interval_ms
            start_ms = np.nan_to_num(self._strokes[-1][-1, TIME]) + pause
        elif self._placeholder:
            self.update()
        self.update(self._current_sheet().begin(point.x, point.y, point.pressure))
        self._recording = Recording(point, start_ms, self.interval_ms)
        self.device = device
        self.setFocus()
        self.stroke_started.emit()
        self.changed.emit()

    def _extend(self, point: PenPoint) -> None:
        if self._recording:
            self.update(self._current_sheet().extend(point.x, point.y, point.pressure))
            self._recording.add(point)
            self.changed.emit()

    def _finish(self) -> None:
        if self._recording:
            self._current_sheet().end()
            self._strokes.append(self._recording.rows())
            self._lifted_at = self._recording.last.timestamp
            self._recording = None
            self.changed.emit()
            self.stroke_finished.emit()

    def _abandon(self) -> None:
        self._recording = None
        self._replace(self._strokes)

    def _erase(self, point: PenPoint) -> None:
        kept = [rows for rows in self._strokes if _distance(rows, point) > ERASER_REACH]
        if len(kept) < len(self._strokes):
            self._replace(kept)


def _distance(rows: Rows, point: PenPoint) -> float:
    """From `point` to the nearest place on a stroke, whose rows may be far apart."""
    starts = rows[:, :2] - (point.x, point.y)
    steps = np.diff(starts, axis=0, append=starts[-1:])
    along = -(starts * steps).sum(axis=1) / np.maximum((steps**2).sum(axis=1), 1e-9)
    nearest = starts + steps * along.clip(0, 1)[:, None]
    return float(np.hypot(*nearest.T).min())
