"""Queries over the versioned records, and over the history of changes to them."""

from collections.abc import Sequence
from typing import TypeVar

from sqlalchemy import func

from whythread.storage.queries import Queries, chunks
from whythread.storage.records import ENTITIES, ChangeRecord, Entity, PreferencesRecord
from whythread.storage.tables import table_of

E = TypeVar("E", bound=Entity)

_TABLES = {kind: table_of(kind) for kind in ENTITIES.values()}
CHANGES, PREFERENCES = table_of(ChangeRecord), table_of(PreferencesRecord)


class Entities(Queries):
    def since(self, revision: int) -> list[Entity]:
        """Everything written after a revision of the space, removed records too."""
        return [
            entity
            for kind, table in _TABLES.items()
            for entity in self._records(kind, self._select(table).where(table.c.revision > revision))
        ]

    def removed_since(self, kind: type[E], revision: int) -> list[E]:
        table = _TABLES[kind]
        return self._records(kind, self._select(table).where(table.c.revision > revision, table.c.removed))

    def all(self, kind: type[E]) -> list[E]:
        return [entity for entity in self._records(kind, self._select(_TABLES[kind])) if not entity.removed]

    def save(self, entities: Sequence[Entity]) -> None:
        for kind, table in _TABLES.items():
            self._upsert(table, (vars(entity) for entity in entities if type(entity) is kind))


class Changes(Queries):
    def save(self, change: ChangeRecord) -> None:
        self._upsert(CHANGES, [vars(change)])

    def get(self, number: int) -> ChangeRecord | None:
        return next(iter(self._records(ChangeRecord, self._select(CHANGES).where(CHANGES.c.number == number))), None)

    def latest(self, limit: int, *, before: int | None = None, batch: str | None = None) -> list[ChangeRecord]:
        query = self._newest(CHANGES, limit, before)
        if batch is not None:
            query = query.where(CHANGES.c.batch == batch)
        return self._records(ChangeRecord, query)

    def numbers_in(self, batch: str) -> list[int]:
        query = self._select(CHANGES, CHANGES.c.number).where(CHANGES.c.batch == batch)
        return sorted(self._connection.scalars(query))

    def reverters(self, numbers: Sequence[int]) -> dict[int, int]:
        """For each of these changes that was reverted, the change that last did so."""
        query = self._select(CHANGES, CHANGES.c.reverts, func.max(CHANGES.c.number)).group_by(CHANGES.c.reverts)
        queries = (query.where(CHANGES.c.reverts.in_(some)) for some in chunks(numbers))
        return {reverted: number for query in queries for reverted, number in self._connection.execute(query)}
