"""What can go wrong, in words fit to show the caller."""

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


class Unavailable(WhythreadError):
    """Something that the work needs cannot be had for now. What was already stored is safe."""


def describe(faults: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's errors as one line that names each field, and repeats none of the input."""
    lines = []
    for fault in faults:
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"]).lstrip(".")
        cause = "unknown field" if fault["type"] == "extra_forbidden" else fault["msg"].removeprefix("Value error, ")
        lines.append(f"{place}: {cause}" if place else cause)
    return "; ".join(lines[:5]) + (f"; and {len(lines) - 5} more" if len(lines) > 5 else "")
