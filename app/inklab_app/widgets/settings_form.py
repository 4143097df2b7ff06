"""A form for the settings of a preset."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QWidget

from inklab.presets import Preset
from inklab_app import theme
from inklab_app.widgets.text import tooltip

DECIMALS = 3  # The smallest limit of any setting is 0.001.


class SettingsForm(QWidget):
    changed = Signal()

    def __init__(self, preset: Preset, values: Mapping[str, float] | None = None) -> None:
        super().__init__()
        self.fields: dict[str, QDoubleSpinBox] = {}
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setVerticalSpacing(theme.SMALL_GAP)
        self.set_preset(preset, values)

    def set_preset(self, preset: Preset, values: Mapping[str, float] | None = None) -> None:
        """Show the preset's settings, at their defaults except for `values`."""
        self.preset = preset
        self.fields.clear()
        while self._form.rowCount():
            self._form.removeRow(0)
        for setting in preset.settings:
            field = self.fields[setting.name] = QDoubleSpinBox()
            if isinstance(setting.default, int):
                field.setDecimals(0)
            else:
                field.setDecimals(DECIMALS)
                field.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
            field.setRange(setting.low, setting.high)
            field.setValue((values or {}).get(setting.name, setting.default))
            field.setAccessibleName(setting.title)
            field.setToolTip(tooltip(f"{setting.help}. The default is {setting.default:g}."))
            field.valueChanged.connect(self.changed)
            self._form.addRow(setting.title, field)

    def values(self) -> dict[str, float]:
        return self.preset.resolve({name: field.value() for name, field in self.fields.items()})
