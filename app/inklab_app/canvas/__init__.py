"""A widget that records handwriting. It works in any Qt program."""

from inklab_app.canvas.widget import Canvas

__all__ = ["Canvas"]
