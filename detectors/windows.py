"""Long conversations are read in windows at fixed places, so that findings do not depend on how messages arrive."""

from collections.abc import Iterator
from dataclasses import dataclass

BEFORE, CORE, AFTER = 12, 32, 6
SIZE = BEFORE + CORE + AFTER


@dataclass(frozen=True)
class Window:
    """Reads from `start` to `stop`, and reports on `core`."""

    start: int
    stop: int
    core: range


def window_at(place: int, count: int) -> Window:
    """The window whose core holds `place`, among `count` places."""
    first = place - place % CORE
    return Window(max(first - BEFORE, 0), min(first + CORE + AFTER, count), range(first, min(first + CORE, count)))


def windows(count: int) -> Iterator[Window]:
    return (window_at(place, count) for place in range(0, count, CORE))
