"""The Explain window."""

from inklab_app.explain.window import ExplainWindow

__all__ = ["ExplainWindow"]
