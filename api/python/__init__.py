"""A decision-history memory: why things were chosen, what was turned down, and when to think again.

The names below are the whole public interface. Every module under this one is private.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whythread._client import Client, RemoteSpace
    from whythread._memory import Memory, Space
    from whythread._wrapping import wrap
    from whythread.threads.errors import Conflict, Denied, InvalidInput, NotFound, Unavailable, WhythreadError
    from whythread.threads.views import Check, Event, Recall, Thread, Timeline

__all__ = [
    "Check",
    "Client",
    "Conflict",
    "Denied",
    "Event",
    "InvalidInput",
    "Memory",
    "NotFound",
    "Recall",
    "RemoteSpace",
    "Space",
    "Thread",
    "Timeline",
    "Unavailable",
    "WhythreadError",
    "wrap",
]

# Lightest first. Loading on demand keeps `whythread --help` and the hooks quick.
_HOMES = ("threads.errors", "threads.views", "_client", "_memory", "_wrapping")


def __getattr__(name: str) -> Any:
    if name in __all__:
        for home in _HOMES:
            if found := getattr(importlib.import_module(f"whythread.{home}"), name, None):
                return found
    raise AttributeError(f"module 'whythread' has no attribute {name!r}")
