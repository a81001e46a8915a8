"""What a search over one space's passages gives, whether the database does it or the process."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[Any]

NO_PLACE = -1


@dataclass(frozen=True)
class Wanted:
    """`words` are each given as their stems. A search may leave out all but the `count` best and their neighbours."""

    vector: Numbers
    words: Iterable[Collection[str]]
    speaker: str | None
    as_of: datetime | None
    count: int


@dataclass(frozen=True)
class Pool:
    """Passages side by side in arrays. `near` and `worded` are in standard deviations over the whole space."""

    numbers: Numbers
    eligible: NDArray[np.bool_]
    near: Numbers
    worded: Numbers
    lengths: Numbers
    times: Numbers
    by_speaker: NDArray[np.bool_]
    # Small numbers that stand for the conversations, and the places in this pool of each one's neighbours.
    conversations: Numbers
    before: Numbers
    after: Numbers


@dataclass(frozen=True)
class Among:
    """What people said, with at least some cosine, and then: in other conversations, or only later."""

    least: float
    outside: str | None = None
    after_number: int = 0
    after_time: datetime | None = None


class Search(Protocol):
    def speakers(self) -> Collection[str]: ...

    def pool(self, wanted: Wanted) -> Pool: ...

    def nearest(self, vector: Numbers, limit: int, among: Among) -> list[int]:
        """The messages' numbers, nearest first."""
