"""One transaction on one space."""

import secrets
from datetime import UTC, datetime

from sqlalchemy import Connection

from whythread.storage.dreams import Dreams
from whythread.storage.entities import Changes, Entities
from whythread.storage.erasure import Erasure
from whythread.storage.errands import Errands
from whythread.storage.messages import Messages
from whythread.storage.queries import Queries
from whythread.storage.records import SpaceRecord
from whythread.storage.rows import Rows
from whythread.storage.search import Search
from whythread.storage.tables import Marks, table_of
from whythread.storage.vectors import Vectors

SPACES, MARKS = table_of(SpaceRecord), table_of(Marks)


class Transaction(Queries):
    def __init__(self, connection: Connection, space: str, search: Search | None = None) -> None:
        super().__init__(connection, space)
        self.search = search
        self.messages = Messages(connection, space)
        self.entities = Entities(connection, space)
        self.changes = Changes(connection, space)
        self.vectors = Vectors(connection, space)
        self.errands = Errands(connection, space)
        self.rows = Rows(connection, space)
        self.dreams = Dreams(connection, space)
        self.erasure = Erasure(connection, space)
        self._record: SpaceRecord | None = None

    @property
    def space(self) -> SpaceRecord:
        """The space's own row. One that does not exist yet has an empty epoch."""
        if self._record is None:
            found = self._where(SpaceRecord)
            self._record = found[0] if found else SpaceRecord(space=self._space, epoch="", created_at=datetime.now(UTC))
        return self._record

    def update_space(self, **fields: object) -> None:
        """The first call makes the space."""
        self._record = self.space.but(**{"epoch": self.space.epoch or _new_epoch(), **fields})
        self._upsert(SPACES, [vars(self._record)])

    def advance(self, counter: str) -> int:
        """Raise one of the space's counters, and give its new value."""
        value: int = getattr(self.space, counter) + 1
        self.update_space(**{counter: value})
        return value

    def is_marked(self, key: str) -> bool:
        return self._connection.execute(self._select(MARKS).where(MARKS.c.key == key)).first() is not None

    def mark(self, key: str) -> None:
        self._upsert(MARKS, [{"key": key}])

    def start_epoch(self) -> None:
        self.update_space(epoch=_new_epoch())


def _new_epoch() -> str:
    return secrets.token_hex(8)
