"""Opens a database, brings it to the current format, and hands out transactions."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import exists, make_url, select, true
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, ProgrammingError

from whythread.storage import schema
from whythread.storage.database import Database, StoreError
from whythread.storage.messages import MESSAGES
from whythread.storage.sqlite import Sqlite
from whythread.storage.transaction import SPACES, Transaction


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        with self._explained():
            schema.migrate(database)

    @classmethod
    def open(cls, home: Path, url: str | None = None) -> "Store":
        try:
            return cls(_database(url) if url else Sqlite(home / "whythread.db"))
        except OSError as error:
            raise StoreError(f"the store cannot be opened: {error.filename}: {error.strerror}") from error

    @contextlib.contextmanager
    def reading(self, space: str) -> Iterator[Transaction]:
        with self._explained(), self.database.reading() as connection:
            yield Transaction(connection, space)

    @contextlib.contextmanager
    def writing(self, space: str) -> Iterator[Transaction]:
        """Rolls back unless its block ends well."""
        with self._explained(), self.database.writing(space) as connection:
            yield Transaction(connection, space)

    def spaces(self, *, pending: bool = False) -> list[str]:
        """Every space's name; with `pending`, only of those with messages to read."""
        query = select(SPACES.c.space).order_by(SPACES.c.space)
        if pending:
            query = query.where(exists().where(MESSAGES.c.space == SPACES.c.space, MESSAGES.c.pending == true()))
        with self._explained(), self.database.reading() as connection:
            return list(connection.scalars(query))

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (IntegrityError, ProgrammingError):
            raise  # Our own mistake, and no trouble of the store's.
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            raise StoreError(f"the store {self.database.name} failed: {cause}") from error


def _database(url: str) -> Database:
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        raise StoreError("the database URL is malformed; it should look like sqlite:///path/to/store.db") from None
    if parsed.get_backend_name() == "sqlite" and parsed.database and parsed.database != ":memory:":
        return Sqlite(Path(parsed.database).absolute())
    raise StoreError(f"a database URL must name an SQLite file, not {parsed.render_as_string()}")
