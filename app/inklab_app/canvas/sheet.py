"""The picture of the ink. Each new point adds one curve, so a long scribble paints as fast as a short one."""

from math import isnan

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap

from inklab_app.canvas.recording import PRESSURE, Rows

WIDTH = 5.0  # pixels, at middling pressure or with none
THINNEST = 0.45  # of WIDTH, so that the lightest touch still shows
SHORTEST_STEP = 2.0  # pixels; a slow mouse moves in whole pixels, which would show as stairs


class Sheet:
    def __init__(self, size: QSize, pixel_ratio: float, colour: str) -> None:
        self.pixmap = QPixmap(size * pixel_ratio)
        self.pixmap.setDevicePixelRatio(pixel_ratio)
        self.pixmap.fill(Qt.GlobalColor.transparent)
        self._pen = QPen(QColor(colour), WIDTH, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        # The curve has reached `_drawn`, and will bend round `_corner` on its way to `_tip`.
        self._drawn = self._corner = self._tip = QPointF()
        self._curves: list[tuple[QPainterPath, float]] = []  # not yet on the pixmap
        self._width = WIDTH
        self._open = False

    def begin(self, x: float, y: float, pressure: float) -> QRect:
        """Start a stroke. Like `extend` and `end`, return the area that changed."""
        self._drawn = self._corner = self._tip = QPointF(x, y)
        self._open = True
        return self.extend(x, y, pressure)

    def extend(self, x: float, y: float, pressure: float) -> QRect:
        before = self._tail_area()
        self._tip = QPointF(x, y)
        self._width = WIDTH if isnan(pressure) else WIDTH * (THINNEST + 2 * (1 - THINNEST) * pressure)
        if (self._tip - self._corner).manhattanLength() >= SHORTEST_STEP:
            middle = (self._corner + self._tip) / 2
            self._curves.append((self._curve(middle), self._width))
            self._drawn, self._corner = middle, self._tip
        return before | self._tail_area()

    def end(self) -> QRect:
        self._curves.append((self._tail(), self._width))
        self._open = False
        return self._tail_area()

    def add_stroke(self, rows: Rows) -> None:
        """Leaves the stroke open."""
        first, *rest = rows[:, [0, 1, PRESSURE]].tolist()
        self.begin(*first)
        for point in rest:
            self.extend(*point)

    def paint(self, painter: QPainter) -> None:
        if self._curves:
            with QPainter(self.pixmap) as on_pixmap:
                self._stroke(on_pixmap, self._curves)
            self._curves = []
        painter.drawPixmap(0, 0, self.pixmap)
        if self._open:
            self._stroke(painter, [(self._tail(), self._width)])

    def _stroke(self, painter: QPainter, curves: list[tuple[QPainterPath, float]]) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for path, width in curves:
            self._pen.setWidthF(width)
            painter.strokePath(path, self._pen)

    def _curve(self, end: QPointF) -> QPainterPath:
        path = QPainterPath(self._drawn)
        path.quadTo(self._corner, end)
        return path

    def _tail(self) -> QPainterPath:
        """The last piece, up to the tip. It is nudged because Qt paints nothing for a path of no length."""
        return self._curve(self._tip + QPointF(0.01, 0))

    def _tail_area(self) -> QRect:
        reach = WIDTH + SHORTEST_STEP
        area = QRectF(self._drawn, self._tip).normalized()
        return area.adjusted(-reach, -reach, reach, reach).toAlignedRect()
