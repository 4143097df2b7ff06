"""The confusion matrix and the commonest mistakes, which open their samples."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QWidget

from inklab.evaluation import Evaluation
from inklab.evaluation.plots import shade, shortened
from inklab.evaluation.tables import mistake_table
from inklab.wording import counted
from inklab_app import theme
from inklab_app.evaluate.table_view import ROOT, Index, OpeningView, Role, TableView
from inklab_app.widgets import button, column, muted, row, tooltip

SMALLEST_CELL, LARGEST_CELL = 26, 72  # pixels; a pen can still hit the smallest
MISTAKES_WIDTH = 250
_CELL_PADDING = 14


class _Counts(QAbstractTableModel):
    def __init__(self, evaluation: Evaluation, parent: QWidget) -> None:
        super().__init__(parent)
        self.labels, self.counts = evaluation.labels, evaluation.confusion()
        self._totals = evaluation.breakdown("label")

    def pair(self, index: Index) -> tuple[str, str]:
        return self.labels[index.row()], self.labels[index.column()]

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.labels)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.labels)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        label, guess = self.pair(index)
        if not (number := self.counts[label, guess]):
            return None
        if role == Role.DisplayRole:
            return str(number)
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == Role.BackgroundRole:
            colour = theme.colours.accent if label == guess else theme.colours.error
            return theme.tint(colour, shade(number, self._totals[label].samples))
        if role in (Role.ToolTipRole, Role.AccessibleTextRole):
            text = f"{counted(number, 'sample')} {_describe(label, guess)}"
            return tooltip(text) if role == Role.ToolTipRole else text
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return shortened(self.labels[section])
        return tooltip(self.labels[section]) if role == Role.ToolTipRole else None


class Matrix(OpeningView):
    """Fills its space with few labels, and scrolls under fixed headings with many."""

    opened = Signal(str, str)

    def __init__(self) -> None:
        super().__init__("Confusion matrix")
        self._counts: _Counts | None = None
        self._narrowest = SMALLEST_CELL
        self.setCornerButtonEnabled(False)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setMinimumSectionSize(SMALLEST_CELL)
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
            header.setSectionsClickable(False)
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.cell_opened.connect(self._open)

    def show_evaluation(self, evaluation: Evaluation) -> None:
        previous, self._counts = self._counts, _Counts(evaluation, self)
        self.setModel(self._counts)
        if previous:
            previous.deleteLater()
        texts = [str(max(self._counts.counts.values())), *evaluation.labels]
        widest = max(map(self.fontMetrics().horizontalAdvance, texts))
        self._narrowest = min(widest + _CELL_PADDING, LARGEST_CELL)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        if self._counts:
            # The room without scroll bars, or their coming and going would change the answer.
            room, cells = self.maximumViewportSize(), len(self._counts.labels)
            height = min(max(room.height() // cells, SMALLEST_CELL), LARGEST_CELL)
            width = min(max(room.width() // cells, SMALLEST_CELL, self._narrowest), LARGEST_CELL)
            self.verticalHeader().setDefaultSectionSize(min(height, width))
            self.horizontalHeader().setDefaultSectionSize(width)

    def _open(self, index: QModelIndex) -> None:
        if self._counts and self._counts.counts[pair := self._counts.pair(index)]:
            self.opened.emit(*pair)


class ConfusionPanel(QWidget):
    samples_requested = Signal(list, str)

    def __init__(self) -> None:
        super().__init__()
        self.matrix, self.mistakes = Matrix(), TableView("Commonest mistakes")
        self.mistakes.setFixedWidth(MISTAKES_WIDTH)
        self._mistakes_caption = muted()
        self.open_all = button(
            "Open all misread samples", self._open_all, tip="Show them on the Samples page"
        )
        caption = muted(
            "Rows are labels, columns what was read. Click a cell to open its samples.", wrap=True
        )
        left = column(caption, self.matrix, spacing=theme.SMALL_GAP)
        right = column(self._mistakes_caption, self.mistakes, self.open_all, spacing=theme.SMALL_GAP)
        layout = row(left, right, spacing=theme.MARGIN)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.matrix.opened.connect(self._open)
        self.mistakes.opened.connect(lambda place: self._open(*self._evaluation.mistakes()[place][:2]))

    def show_evaluation(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        table = mistake_table(evaluation)
        self.matrix.show_evaluation(evaluation)
        self.mistakes.show_table(table)
        self._mistakes_caption.setText(table.title if table.rows else "No mistakes")
        self.open_all.setEnabled(bool(table.rows))

    def _open(self, label: str, guess: str) -> None:
        self.samples_requested.emit(self._evaluation.cell(label, guess), f"Samples {_describe(label, guess)}")

    def _open_all(self) -> None:
        self.samples_requested.emit(self._evaluation.misread(), "Misread samples")


def _describe(label: str, guess: str) -> str:
    return f"labelled “{label}” and read " + ("correctly" if label == guess else f"as “{guess}”")
