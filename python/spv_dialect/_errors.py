"""The package's exception and warning."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

ErrorKind = Literal[
    "compile",
    "invalid",
    "unsupported",
    "out_of_memory",
    "kernel",
    "driver",
    "device_lost",
]


class Error(Exception):
    """A failure to compile, load or launch, or a fault in a kernel."""

    __module__ = "spv_dialect"

    def __init__(self, message: str, kind: ErrorKind = "invalid") -> None:
        super().__init__(message)
        self.kind = kind


class CompileWarning(UserWarning):
    """Holds the diagnostics of a compilation that succeeded."""

    __module__ = "spv_dialect"


@contextmanager
def about(subject: str) -> Iterator[None]:
    """Puts `subject` before the message of any Error."""
    try:
        yield
    except Error as error:
        raise Error(f"{subject}: {error}", error.kind) from None
