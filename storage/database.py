"""What the store needs from a database beyond portable SQL."""

import contextlib
import threading
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import Any, Protocol

import pydantic_core
from sqlalchemy import URL, Connection, Engine, create_engine

from whythread.storage.search import Search


class StoreError(Exception):
    """The store cannot be opened, read or written. The message holds none of the users' text."""


class Unstorable(StoreError):
    """A value is one that the database cannot hold, such as text with a NUL."""


class Database(Protocol):
    name: str

    def reading(self) -> AbstractContextManager[Connection]:
        """A transaction that sees one moment, and blocks no writer."""

    def writing(self, space: str) -> AbstractContextManager[Connection]:
        """A transaction that no other writer of the space overlaps, and that is on disk once it ends."""

    def holding(self, space: str, work: str, *, wait: bool) -> AbstractContextManager[bool]:
        """A claim among all processes, which a holder's death releases. Gives whether it was got."""

    def migrating(self) -> AbstractContextManager[object]:
        """Keeps other processes from migrating too."""

    def before_migration(self, version: str | None) -> None:
        """Set up a new store, or keep a copy of one that has a format `version`, where that is ours to do."""

    def search(self, connection: Connection, space: str) -> Search | None:
        """None where the database cannot search, and each process keeps an index instead."""

    def sweep(self) -> None:
        """Clear what deleted rows have left in the files, as far as that is ours to do."""

    def faults(self) -> list[str]:
        """What the database's own check of its files finds."""

    def close(self) -> None: ...


class Turns:
    """A process's threads queue here for a claim. Among processes they have to poll, which starves some."""

    def __init__(self) -> None:
        self._locks: weakref.WeakValueDictionary[str, threading.Semaphore] = weakref.WeakValueDictionary()
        self._making = threading.Lock()

    @contextlib.contextmanager
    def taking(self, claim: str, *, wait: bool) -> Iterator[bool]:
        with self._making:
            lock = self._locks.setdefault(claim, threading.Semaphore())
        got = lock.acquire(blocking=wait)
        try:
            yield got
        finally:
            if got:
                lock.release()


def engine_for(url: URL, **options: Any) -> Engine:
    return create_engine(
        url,
        hide_parameters=True,
        json_serializer=lambda value: pydantic_core.to_json(value, inf_nan_mode="null").decode(),
        json_deserializer=pydantic_core.from_json,
        **options,
    )
