"""The Evaluate page."""

from inklab_app.evaluate.page import EvaluatePage

__all__ = ["EvaluatePage"]
