"""Queries over the reports that dreams leave, and the lessons that Claude notes for them."""

from collections.abc import Sequence

from whythread.storage.queries import Queries
from whythread.storage.records import DreamRecord, LessonRecord
from whythread.storage.tables import table_of

DREAMS, LESSONS = table_of(DreamRecord), table_of(LessonRecord)


class Dreams(Queries):
    def save(self, dream: DreamRecord) -> None:
        self._upsert(DREAMS, [vars(dream)])

    def latest(self, limit: int, *, before: int | None = None, status: str | None = None) -> list[DreamRecord]:
        query = self._newest(DREAMS, limit, before)
        if status is not None:
            query = query.where(DREAMS.c.status == status)
        return self._records(DreamRecord, query)

    def save_lessons(self, lessons: Sequence[LessonRecord]) -> None:
        self._upsert(LESSONS, map(vars, lessons))

    def lessons(self) -> list[LessonRecord]:
        return self._records(LessonRecord, self._select(LESSONS).order_by(LESSONS.c.id))
