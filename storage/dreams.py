"""Queries over the reports that dreams leave."""

from whythread.storage.queries import Queries
from whythread.storage.records import DreamRecord
from whythread.storage.tables import table_of

DREAMS = table_of(DreamRecord)


class Dreams(Queries):
    def save(self, dream: DreamRecord) -> None:
        self._upsert(DREAMS, [vars(dream)])

    def latest(self, limit: int, *, before: int | None = None, status: str | None = None) -> list[DreamRecord]:
        query = self._select(DREAMS).order_by(DREAMS.c.number.desc()).limit(limit)
        if before is not None:
            query = query.where(DREAMS.c.number < before)
        if status is not None:
            query = query.where(DREAMS.c.status == status)
        return self._records(DreamRecord, query)
