"""Queries over the questions that are out with a model, and the tokens that answers have cost."""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import delete

from whythread.storage.queries import Queries, chunks
from whythread.storage.records import ErrandRecord, UsageRecord
from whythread.storage.tables import table_of

ERRANDS, USAGE = table_of(ErrandRecord), table_of(UsageRecord)


class Errands(Queries):
    def save(self, errands: Sequence[ErrandRecord]) -> None:
        self._upsert(ERRANDS, map(vars, errands))

    def all(self) -> list[ErrandRecord]:
        return self._records(ErrandRecord, self._select(ERRANDS).order_by(ERRANDS.c.id))

    def delete(self, ids: Sequence[str]) -> None:
        for some in chunks(ids):
            self._connection.execute(delete(ERRANDS).where(ERRANDS.c.space == self._space, ERRANDS.c.id.in_(some)))

    def usage(self, since: date) -> list[UsageRecord]:
        query = self._select(USAGE).where(USAGE.c.day >= since).order_by(USAGE.c.day, USAGE.c.model)
        return self._records(UsageRecord, query)

    def add_usage(self, day: date, model: str, **counts: int) -> None:
        fresh = UsageRecord(day=day, model=model)
        known = next((row for row in self.usage(day) if (row.day, row.model) == (day, model)), fresh)
        self._upsert(USAGE, [vars(known) | {name: getattr(known, name) + count for name, count in counts.items()}])
