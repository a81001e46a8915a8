"""What can go wrong, in words fit to show the caller."""

import traceback
from collections.abc import Iterable, Mapping
from typing import Any


class WhythreadError(Exception):
    """The base of every error that whythread raises on purpose."""


class InvalidInput(WhythreadError, ValueError):
    """The request is wrong, and nothing was stored."""


class NotFound(WhythreadError, LookupError):
    """What was named does not exist."""


class Conflict(WhythreadError):
    """What was read has moved on since, and nothing was changed."""


class Denied(WhythreadError):
    """The key does not allow it."""


class Unidentified(Denied):
    """A key is needed, and none that is good was given."""


class Unavailable(WhythreadError):
    """Something that the work needs cannot be had for now. What was already stored is safe."""


class Busy(Unavailable):
    """Too much has been asked. Nothing was stored, and the same request will do after `retry_after` seconds."""

    def __init__(self, cause: str, retry_after: int) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


def trace(error: BaseException) -> str:
    """For the log: an error's type and place. Its own words are left out, since they may quote a message."""
    frames = traceback.extract_tb(error.__traceback__)[-8:]
    return f"{type(error).__name__} at " + " < ".join(f"{frame.filename}:{frame.lineno}" for frame in reversed(frames))


def describe(faults: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's errors as one line that names each field, and repeats none of the input."""
    lines = []
    for fault in faults:
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"]).lstrip(".")
        cause = "unknown field" if fault["type"] == "extra_forbidden" else fault["msg"].removeprefix("Value error, ")
        lines.append(f"{place}: {cause}" if place else cause)
    return "; ".join(lines[:5]) + (f"; and {len(lines) - 5} more" if len(lines) > 5 else "")
