"""Reading ink while it is being written."""

import numpy as np

from inklab.engines.batch import Batch
from inklab.ink import Drawing, Ink
from inklab.kernels.lanes import Floats
from inklab.model import Model
from inklab.result import COMBINED, Reading

MEMORY = 0.2  # The bars follow about the last fifth of the path, however fast it is drawn or sampled.
CAUTION = 0.6  # Half a character often looks like the whole of another, so a moving pen gets flatter odds.
TAP_PIXELS = 6


class LiveReader:
    """Likelihoods that move steadily while the pen is down, and are the model's own once it lifts.

    Coordinates are in screen pixels.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self.reset()

    def reset(self) -> None:
        self._length = 0.0
        even = np.full(len(self.model.labels), 1 / len(self.model.labels), np.float32)
        self._shown: dict[str, Floats] = dict.fromkeys([*self.model.engines, COMBINED], even)

    def update(self, drawing: Drawing, pen_down: bool = False) -> Reading:
        ink = Ink.of(drawing)
        steps = np.abs(np.diff(ink.points, axis=0)).sum(axis=1)
        length = float(steps.sum())
        if length < self._length:
            self.reset()
        novelty = (
            1 - np.exp(-(length - self._length) / (MEMORY * length + 10 * TAP_PIXELS)) if pen_down else 1
        )
        self._length = length
        if np.ptp(ink.points, axis=0).max() < TAP_PIXELS:
            ink = Ink(ink.points[:1], (1,))

        verdicts = {name: self.model.verdict([ink], name) for name in self._shown}
        if pen_down:
            for name, verdict in verdicts.items():
                verdict.logits *= CAUTION
                blend = self._shown[name] + np.float32(novelty) * (verdict.probabilities - self._shown[name])
                verdict.logits = np.log(blend + 1e-20)
        self._shown = {name: verdict.probabilities[0] for name, verdict in verdicts.items()}
        result = self.model.results(verdicts[COMBINED])[0]
        batch = Batch.of([ink], self.model.dotted[self.model.labels.index(result.label)])
        return Reading(
            result, self._shown, {name: each.nearest(batch) for name, each in self.model.engines.items()}
        )
