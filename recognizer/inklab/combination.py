"""Turning engines' scores into one answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inklab.engines.batch import Batch
from inklab.engines.engine import Engine
from inklab.kernels.lanes import Floats

# In units of support. The scout's lead can be overturned only by so much.
SETTLED = 7.0  # With this lead, and this fit, the other engines are not asked.
CLOSE = 5.5  # They are asked about the labels within this of the best.
USUAL = 5.0  # what they would have added to a settled winner
SHARPNESS = 1.2
REJECTS_BELOW = 6.0


@dataclass(slots=True)
class Verdict:
    logits: Floats  # (drawings, labels)
    fit: Floats  # (drawings,): how well the best label fits; below zero the drawing is rejected

    @property
    def probabilities(self) -> Floats:
        odds = np.exp(np.maximum(self.logits - self.logits.max(axis=1, keepdims=True), -40))
        return odds / odds.sum(axis=1, keepdims=True)


def judge(engines: Sequence[Engine], batch: Batch) -> Verdict:
    """Read with one engine, or with several: the last scouts every label and the rest rescore the close ones."""
    *others, scout = engines
    scores = scout.scores(batch)
    support = scout.support(scores)
    best = support.max(axis=1, keepdims=True)
    if not others:
        return Verdict(scores, best[:, 0] - scout.rejects_below)
    settled = (best[:, 0] >= SETTLED) & ((support > best - SETTLED).sum(axis=1) == 1)
    added = USUAL * (support == best).astype(np.float32)
    doubtful = np.flatnonzero(~settled)
    if len(doubtful):
        part, close = batch.take(doubtful), (support > best - CLOSE)[doubtful]
        added[doubtful] = sum(engine.support(engine.scores(part, close)) for engine in others)
    total = support + added
    return Verdict(SHARPNESS * total, total.max(axis=1) - REJECTS_BELOW)
