"""Everything that is SQLite's own."""

import contextlib
import glob
import hashlib
import sqlite3
import threading
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, event

from whythread.storage.database import StoreError, Turns, engine_for

_BUSY_SECONDS = 60


class Sqlite:
    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self.path = path
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
        # The driver's own transactions start too late to make read-then-write safe, so we issue BEGIN ourselves.
        self._engine = engine_for(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None},
            max_overflow=-1,
        )
        event.listen(self._engine, "connect", _configure)
        # SQLite makes a waiting writer poll, which starves some. Within a process they queue here instead.
        self._writer = threading.Lock()
        self._turns = Turns()

    @contextlib.contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextlib.contextmanager
    def writing(self, space: str) -> Iterator[Connection]:
        with self._writer, self._engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextlib.contextmanager
    def holding(self, space: str, work: str, *, wait: bool) -> Iterator[bool]:
        name = hashlib.sha256(f"{work} {space}".encode()).hexdigest()[:16]
        with self._turns.taking(name, wait=wait) as got, contextlib.ExitStack() as held:
            try:
                if got:
                    held.enter_context(FileLock(Path(f"{self.path}-locks", name), timeout=-1 if wait else 0))
            except Timeout:
                got = False
            yield got

    def migrating(self) -> contextlib.AbstractContextManager[object]:
        return self.holding("", "migration", wait=True)

    def search(self, connection: Connection, space: str) -> None:
        return None

    def before_migration(self, version: str | None) -> None:
        if version:
            copy = self.path.with_name(f"{self.path.name}.format-{version}")
            copy.unlink(missing_ok=True)
            self.copy_to(copy)
        with self._engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")

    def copy_to(self, target: Path) -> None:
        """`VACUUM INTO` copies one moment of a live store, and unlike the backup API leaves deleted remnants out."""
        target.touch(mode=0o600, exist_ok=False)
        with self._engine.connect() as connection:
            connection.exec_driver_sql("VACUUM INTO ?", (str(target),))

    def sweep(self) -> None:
        """Deleted words stay in free pages, in the write-ahead log, and in copies made before a migration."""
        for copy in self.path.parent.glob(f"{glob.escape(self.path.name)}.format-*"):
            copy.unlink(missing_ok=True)
        with self._writer, self._engine.connect() as connection:
            connection.exec_driver_sql("VACUUM")
            # A blocked checkpoint raises nothing: it says so in its result.
            if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]:
                raise StoreError(f"another program is still reading the store {self.name}")

    def faults(self) -> list[str]:
        with self.reading() as connection:
            return [
                found for found in connection.exec_driver_sql("PRAGMA integrity_check(5)").scalars() if found != "ok"
            ]

    def close(self) -> None:
        self._engine.dispose()


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    # In WAL mode, only FULL keeps a commit through a power cut.
    connection.execute("PRAGMA synchronous=FULL")
