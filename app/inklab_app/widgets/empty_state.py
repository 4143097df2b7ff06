"""What a page shows while it has nothing to show."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QWidget

from inklab_app import theme
from inklab_app.widgets.controls import button
from inklab_app.widgets.layout import column, row
from inklab_app.widgets.text import muted, title

ICON_SIZE = 44


class _Picture(QWidget):
    def __init__(self, icon: str) -> None:
        super().__init__()
        self._icon = theme.icon(icon, "faint")
        self.setFixedHeight(ICON_SIZE)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())


class EmptyState(QWidget):
    """An icon, a headline, what to do next, and buttons that do it."""

    def __init__(self, headline: str, advice: str = "", icon: str = "scribble-loop") -> None:
        super().__init__()
        self.headline, self.advice = title(headline), muted(advice, wrap=True)
        for each in (self.headline, self.advice):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._buttons = row(None, None)
        items = (_Picture(icon), self.headline, self.advice, self._buttons)
        self.setLayout(column(None, *items, None, margin=theme.MARGIN))

    def set_text(self, headline: str, advice: str = "") -> None:
        self.headline.setText(headline)
        self.advice.setText(advice)

    def add_button(self, text: str, run: Callable[[], object], primary: bool = False) -> QPushButton:
        made = button(text, run, role="primary" if primary else "")
        self._buttons.insertWidget(self._buttons.count() - 1, made)
        return made
