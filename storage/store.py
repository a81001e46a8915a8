"""Opens a database, brings it to the current format, and hands out transactions."""

import contextlib
import tempfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import ColumnElement, Select, delete, exists, false, func, make_url, select, true
from sqlalchemy.exc import ArgumentError, DataError, DBAPIError, IntegrityError, ProgrammingError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from whythread.storage import copying, schema
from whythread.storage.database import Database, StoreError, Unstorable
from whythread.storage.dreams import DREAMS
from whythread.storage.entities import PREFERENCES
from whythread.storage.erasure import SWEEPS
from whythread.storage.errands import USAGE
from whythread.storage.keys import Keys
from whythread.storage.messages import MESSAGES
from whythread.storage.sqlite import Sqlite
from whythread.storage.transaction import SPACES, Transaction

FILE = "whythread.db"


class Totals(NamedTuple):
    """Over all spaces."""

    pending: int
    set_aside: int
    tokens: dict[str, int]


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        with self._explained():
            schema.migrate(database)

    @classmethod
    def open(cls, home: Path, url: str | None = None) -> "Store":
        try:
            return cls(_database(url) if url else Sqlite(home / FILE))
        except OSError as error:
            raise StoreError(f"the store cannot be opened: {error.filename}: {error.strerror}") from error

    @classmethod
    @contextlib.contextmanager
    def copy_of(cls, path: Path) -> Iterator["Store"]:
        """The store in an SQLite file as it is now, in the current format. The file is not changed."""
        with tempfile.TemporaryDirectory() as folder, contextlib.closing(Sqlite(path)) as original:
            try:
                with original.reading() as connection:
                    if schema.checked_version(connection, original.name) is None:
                        raise StoreError(f"{path} is not a whythread store")
                original.copy_to(Path(folder, FILE))
            except DBAPIError as error:
                raise StoreError(f"{path} cannot be read as a store: {error.orig}") from error
            with contextlib.closing(cls.open(Path(folder))) as copy:
                yield copy

    def close(self) -> None:
        self.database.close()

    @contextlib.contextmanager
    def reading(self, space: str) -> Iterator[Transaction]:
        with self._explained(), self.database.reading() as connection:
            yield Transaction(connection, space, self.database.search(connection, space))

    @contextlib.contextmanager
    def writing(self, space: str) -> Iterator[Transaction]:
        """Rolls back unless its block ends well."""
        with self._explained(), self.database.writing(space) as connection:
            yield Transaction(connection, space)

    @contextlib.contextmanager
    def holding(self, space: str, work: str, *, wait: bool) -> Iterator[bool]:
        with self._explained(), self.database.holding(space, work, wait=wait) as got:
            yield got

    @contextlib.contextmanager
    def keys(self, *, writing: bool = False) -> Iterator[Keys]:
        with self._explained(), self.database.writing("") if writing else self.database.reading() as connection:
            yield Keys(connection)

    def spaces(self, *, pending: bool = False) -> list[str]:
        """Every space's name; with `pending`, only of those with messages to read."""
        query = select(SPACES.c.space)
        if pending:
            query = query.where(exists().where(MESSAGES.c.space == SPACES.c.space, MESSAGES.c.pending == true()))
        return self._listed(query)

    def spaces_to_mend(self, encoder: str) -> list[str]:
        """Those whose vectors are another encoder's, or that have a problem with Claude on record."""
        query = select(SPACES.c.space).where((SPACES.c.encoder != encoder) | SPACES.c.claude_problem.is_not(None))
        return self._listed(query)

    def spaces_that_may_dream(self, not_since: datetime | None) -> list[str]:
        """Those that have not dreamt since a moment, and those with preferences, which may ask for more dreams."""
        due = exists().where(PREFERENCES.c.space == SPACES.c.space)
        query = select(SPACES.c.space).where(due)
        if not_since:
            dreamt = exists().where(DREAMS.c.space == SPACES.c.space, DREAMS.c.started_at >= not_since)
            query = select(SPACES.c.space).where(due | ((SPACES.c.created_at < not_since) & ~dreamt))
        return self._listed(query)

    def totals(self) -> Totals:
        said, kinds = MESSAGES.c, ("input", "output", "cache_read", "cache_written")

        def count(*conditions: ColumnElement[bool]) -> Select[int]:
            """Space by space, since every index starts with that."""
            own = select(func.count()).where(said.space == SPACES.c.space, *conditions).scalar_subquery()
            return select(func.coalesce(func.sum(own), 0)).select_from(SPACES)

        with self._explained(), self.database.reading() as connection:
            spent = connection.execute(select(*(func.coalesce(func.sum(USAGE.c[kind]), 0) for kind in kinds))).one()
            return Totals(
                int(connection.execute(count(said.pending == true())).scalar_one()),
                int(connection.execute(count(said.fault.is_not(None), said.removed == false())).scalar_one()),
                dict(zip(kinds, spent, strict=True)),
            )

    def sweeps_due(self) -> list[str]:
        return self._listed(select(SWEEPS.c.id))

    def sweep(self) -> None:
        """If rows were destroyed, clear their bytes. Until that has worked, it stays due."""
        if due := self.sweeps_due():
            with self._explained():
                self.database.sweep()
                with self.database.writing("") as connection:
                    connection.execute(delete(SWEEPS).where(SWEEPS.c.id.in_(due)))

    def copy_to(self, target: "Store") -> dict[str, int]:
        with self._explained(f"copying {self.database.name} to {target.database.name}"):
            return copying.copy(self.database, target.database)

    def faults(self) -> list[str]:
        with self._explained():
            return self.database.faults()

    def _listed(self, query: Select[str]) -> list[str]:
        with self._explained(), self.database.reading() as connection:
            return sorted(connection.scalars(query))

    @contextlib.contextmanager
    def _explained(self, work: str = "") -> Iterator[None]:
        try:
            yield
        except (IntegrityError, ProgrammingError):
            raise  # Our own mistake, and no trouble of the store's.
        except DataError as error:
            raise Unstorable("a name or a number holds something that the store cannot, such as a NUL") from error
        except PoolTimeout as error:
            raise StoreError(f"every connection to the store {self.database.name} is busy") from error
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            raise StoreError(f"{work or f'the store {self.database.name}'} failed: {cause}") from error


def _database(url: str) -> Database:
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        raise StoreError("the database URL is malformed; it should look like postgresql://user@host/name") from None
    if parsed.get_backend_name() == "sqlite" and parsed.database and parsed.database != ":memory:":
        return Sqlite(Path(parsed.database).absolute())
    if parsed.get_backend_name() in ("postgresql", "postgres"):
        try:
            from whythread.storage.postgres.driver import Postgres

            return Postgres(parsed)
        except ImportError as error:
            raise StoreError(
                f"PostgreSQL needs {error.name}; install whythread with its extra, as in `pip install '.[postgres]'`"
            ) from None
    raise StoreError(
        f"a database URL must name a PostgreSQL database or an SQLite file, not {parsed.render_as_string()}"
    )
