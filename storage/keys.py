"""Queries over keys, and the browsers that have signed in with them. These belong to no one space."""

from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, delete, select, update

from whythread.storage.queries import revive
from whythread.storage.records import KeyRecord
from whythread.storage.tables import metadata

KEYS, VISITS = metadata.tables["keys"], metadata.tables["visits"]
_ANY = select(KEYS.c.id).limit(1)


class Keys:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def add(self, key: KeyRecord) -> None:
        self._connection.execute(KEYS.insert(), vars(key))

    def revoke(self, id_: str, at: datetime) -> None:
        self._connection.execute(update(KEYS).where(KEYS.c.id == id_).values(revoked_at=at))

    def all(self) -> list[KeyRecord]:
        return self._where()

    def exist(self) -> bool:
        return self._connection.scalar(_ANY) is not None

    def by_digest(self, digest: str) -> KeyRecord | None:
        return next(iter(self._where(KEYS.c.digest == digest)), None)

    def by_visit(self, digest: str) -> KeyRecord | None:
        visit = (VISITS.c.digest == digest, VISITS.c.until > datetime.now(UTC), VISITS.c.key == KEYS.c.id)
        return next(iter(self._where(*visit)), None)

    def start_visit(self, digest: str, key: str, until: datetime) -> None:
        self._connection.execute(delete(VISITS).where(VISITS.c.until < datetime.now(UTC)))
        self._connection.execute(VISITS.insert().values(digest=digest, key=key, until=until))

    def end_visit(self, digest: str) -> None:
        self._connection.execute(delete(VISITS).where(VISITS.c.digest == digest))

    def _where(self, *conditions: ColumnElement[bool]) -> list[KeyRecord]:
        query = select(KEYS).where(*conditions).order_by(KEYS.c.created_at)
        return [revive(KeyRecord, row._asdict()) for row in self._connection.execute(query)]
