"""How long work reports on itself, and how it is stopped."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the fraction done and the current step. It may raise `Cancelled`."""


def silent(fraction: float, step: str) -> None:
    """The default for callers who do not watch."""


def part(progress: Progress, start: float, end: float, step: str = "") -> Progress:
    """Map a subtask's 0 to 1 onto `start` to `end` of the whole, optionally under one name."""
    return lambda fraction, inner: progress(start + (end - start) * fraction, step or inner)
