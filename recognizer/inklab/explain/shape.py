"""How the shape engine reads ink: maps of where it runs in each orientation."""

import numpy as np

from inklab.engines.shape import Shape, pictures
from inklab.explain.case import Case
from inklab.explain.figures import Figure, Numbers, Picture
from inklab.kernels.views import ORIENTATIONS

NAMES = {0: "Level", 45: "Rising", 90: "Upright", 135: "Falling"}


def orientations(engine: Shape, case: Case) -> list[Figure]:
    shape, styles = case.batch.shapes(), engine.styles[engine.owners == case.label]
    nearest = styles[[np.square(styles - shape).sum(axis=1).argmin()]]
    seen, expected = (pictures(each)[0, :ORIENTATIONS] for each in (shape, nearest))
    return [
        Figure.still(
            "Shape",
            "The engine sees a blurred picture, in which the order and direction of the strokes are gone.",
            Picture(_scaled(seen.sum(axis=0)), "This ink"),
            Picture(_scaled(expected.sum(axis=0)), f"An average {case.name}"),
        ),
        Figure.still(
            "Orientation maps of this ink",
            f"The picture is kept as {ORIENTATIONS} maps, each strong where the ink runs one way.",
            *_maps(seen),
        ),
        Figure.still(
            f"Orientation maps of {case.name}",
            "The label scores well when the ink's maps are like those of its averages, such as this one.",
            *_maps(expected),
        ),
    ]


def _maps(maps: Numbers) -> list[Picture]:
    # The maps turn clockwise, since y points down.
    angles = (-np.arange(ORIENTATIONS) * 180 // ORIENTATIONS % 180).tolist()
    return [
        Picture(shades, f"{NAMES.get(angle, 'At')} {angle}°")
        for angle, shades in sorted(zip(angles, _scaled(maps), strict=True), key=lambda pair: pair[0])
    ]


def _scaled(amounts: Numbers) -> Numbers:
    return amounts / (amounts.max() + 1e-9)
