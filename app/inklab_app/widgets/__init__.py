"""Small widgets that every page uses."""

from inklab_app.widgets.controls import Segmented, action, action_button, button
from inklab_app.widgets.empty_state import EmptyState
from inklab_app.widgets.job_bar import JobBar
from inklab_app.widgets.layout import Card, column, row
from inklab_app.widgets.settings_form import SettingsForm
from inklab_app.widgets.text import ElidedLabel, heading, label, literal, muted, title, tooltip

__all__ = [
    "Card",
    "ElidedLabel",
    "EmptyState",
    "JobBar",
    "Segmented",
    "SettingsForm",
    "action",
    "action_button",
    "button",
    "column",
    "heading",
    "label",
    "literal",
    "muted",
    "row",
    "title",
    "tooltip",
]
