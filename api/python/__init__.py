"""A decision-history memory: why things were chosen, what was turned down, and when to think again.

The names below are the whole public interface. Every module under this one is private.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whythread._memory import Memory, Space
    from whythread.threads.errors import Conflict, InvalidInput, NotFound, Unavailable, WhythreadError
    from whythread.threads.views import Event, Recall, Thread, Timeline

__all__ = [
    "Conflict",
    "Event",
    "InvalidInput",
    "Memory",
    "NotFound",
    "Recall",
    "Space",
    "Thread",
    "Timeline",
    "Unavailable",
    "WhythreadError",
]

# Lightest first. Loading on demand keeps `whythread --help` and the hooks quick.
_HOMES = ("threads.errors", "threads.views", "_memory")


def __getattr__(name: str) -> Any:
    if name in __all__:
        for home in _HOMES:
            if found := getattr(importlib.import_module(f"whythread.{home}"), name, None):
                return found
    raise AttributeError(f"module 'whythread' has no attribute {name!r}")
