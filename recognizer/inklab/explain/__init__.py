"""Why a model read some ink as it did, as figures that any window or page can show."""

from inklab.explain.figures import Explanation, Figure, Section
from inklab.explain.plots import figure_svg, plots_svg
from inklab.explain.sections import explain

__all__ = ["Explanation", "Figure", "Section", "explain", "figure_svg", "plots_svg"]
