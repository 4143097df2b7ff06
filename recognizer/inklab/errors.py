"""The errors that inklab raises on purpose."""

from os import PathLike


class InkError(ValueError):
    """Input that cannot be used. Its text is one line: the file, the place and the cause."""

    def __init__(self, cause: str, source: str | PathLike[str] = "", line: int | None = None) -> None:
        super().__init__(cause, source, line)
        self.cause, self.source, self.line = cause, str(source), line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.source, f"line {self.line}" if self.line else ""]))
        return f"{place}: {self.cause}" if place else self.cause


class Cancelled(Exception):
    """Raise this from a progress callback to stop the work."""
