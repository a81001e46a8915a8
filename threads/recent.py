"""Remembers the values that were used last, for each epoch of a space."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Recent(Generic[K, V]):
    def __init__(self, size: int) -> None:
        self._size = size
        self._values: OrderedDict[tuple[str, K], V] = OrderedDict()
        self._lock = threading.Lock()

    def of(self, epoch: str, keys: Sequence[K], make: Callable[[Sequence[K]], Sequence[V]]) -> list[V]:
        """`make` is given all the missing keys at once, and runs with no lock held."""
        with self._lock:
            known = {key: self._values[epoch, key] for key in keys if (epoch, key) in self._values}
        if missing := [key for key in dict.fromkeys(keys) if key not in known]:
            known |= zip(missing, make(missing), strict=True)
        with self._lock:
            for key, value in known.items():
                self._values[epoch, key] = value
                self._values.move_to_end((epoch, key))
            while len(self._values) > self._size:
                self._values.popitem(last=False)
        return [known[key] for key in keys]
