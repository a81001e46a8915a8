"""A store that any number of processes, on any number of machines, share."""

import contextlib
from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import Any

from sqlalchemy import URL, Connection, event, text
from sqlalchemy.exc import DBAPIError

from whythread.storage.database import StoreError, engine_for
from whythread.storage.postgres.claims import Claims
from whythread.storage.postgres.search import PostgresSearch
from whythread.storage.tables import IN_A_SPACE

_CONNECTIONS = 10
_EXTENSIONS = ("vector", "btree_gin")
_ONE_WRITER = text("SELECT pg_advisory_xact_lock(hashtextextended(:space, 0))")


class Postgres:
    def __init__(self, url: URL) -> None:
        self.name = url.set(query={}).render_as_string(hide_password=True)
        self._engine = engine_for(
            url.set(drivername="postgresql+psycopg", query={"connect_timeout": "10", **url.query}),
            pool_size=_CONNECTIONS,
            max_overflow=_CONNECTIONS,
            pool_pre_ping=True,  # A restart of the database leaves dead connections in the pool.
        )
        event.listen(self._engine, "connect", _configure)
        self._snapshots = self._engine.execution_options(isolation_level="REPEATABLE READ")
        self._claims = Claims(self._engine)

    def reading(self) -> AbstractContextManager[Connection]:
        return self._snapshots.connect()

    @contextlib.contextmanager
    def writing(self, space: str) -> Iterator[Connection]:
        """At READ COMMITTED, so that what follows the lock sees all that its last holder wrote."""
        with self._engine.begin() as connection:
            connection.execute(_ONE_WRITER, {"space": space})
            yield connection

    def holding(self, space: str, work: str, *, wait: bool) -> AbstractContextManager[bool]:
        return self._claims.holding(space, work, wait=wait)

    def migrating(self) -> AbstractContextManager[object]:
        """A migration is one transaction, whose lock is enough."""
        return contextlib.nullcontext()

    def before_migration(self, version: str | None) -> None:
        with self.writing("") as connection:
            for name in _EXTENSIONS:
                try:
                    connection.exec_driver_sql(f"CREATE EXTENSION IF NOT EXISTS {name}")
                except DBAPIError as error:
                    cause = str(error.orig).partition("\n")[0]
                    raise StoreError(
                        f"{self.name} needs the extension {name} ({cause}). Install it on the server, "
                        f"and have a superuser run CREATE EXTENSION {name}"
                    ) from error

    def search(self, connection: Connection, space: str) -> PostgresSearch:
        return PostgresSearch(connection, space)

    def sweep(self) -> None:
        """Frees the dead rows' room. To rewrite the tables would stop every space, so that is left to their owner."""
        with self._engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql(f"VACUUM (SKIP_LOCKED) {', '.join(IN_A_SPACE)}")

    def faults(self) -> list[str]:
        with self.reading() as connection:
            settings = {
                name: connection.exec_driver_sql(f"SHOW {name}").scalar() for name in ("fsync", "synchronous_commit")
            }
        return [
            f"{name} is off, so a crash can lose acknowledged writes." for name, on in settings.items() if on == "off"
        ]

    def close(self) -> None:
        self._claims.close()
        self._engine.dispose()


def _configure(connection: Any, _record: object) -> None:
    # Compiling a search takes longer than running it.
    connection.execute("SET jit = off; SET timezone = 'UTC'")
    connection.commit()
