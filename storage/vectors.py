"""Queries over what is derived for search: messages' passages, and the meanings of events' texts."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import delete, exists, false

from whythread.storage import tables
from whythread.storage.messages import MESSAGES
from whythread.storage.queries import Queries, chunks

PASSAGES, MEANINGS = tables.table_of(tables.Passages), tables.table_of(tables.Meanings)


class Passage(NamedTuple):
    vector: bytes | None = None
    terms: str = ""
    act: str = ""
    act_chance: float = 0


class PassageRow(NamedTuple):
    number: int
    vector: bytes | None
    terms: str
    act: str
    act_chance: float
    conversation: str
    speaker: str
    role: str
    time: datetime


class Vectors(Queries):
    def save_passages(self, passages: Mapping[int, Passage], revision: int) -> None:
        self._upsert(PASSAGES, ({"number": n, "revision": revision, **one._asdict()} for n, one in passages.items()))

    def passages_since(self, revision: int) -> Iterator[PassageRow]:
        own, said = PASSAGES.c, MESSAGES.c
        columns = (
            own.number,
            own.vector,
            own.terms,
            own.act,
            own.act_chance,
            said.conversation,
            said.speaker,
            said.role,
            said.time,
        )
        query = self._select(PASSAGES, *columns).where(
            own.revision > revision, said.space == own.space, said.number == own.number
        )
        return map(PassageRow._make, self._connection.execute(query))

    def of_passages(self, numbers: Sequence[int]) -> list[bytes]:
        query = self._select(PASSAGES, PASSAGES.c.vector).where(PASSAGES.c.vector.is_not(None))
        return [
            v for some in chunks(numbers) for v in self._connection.scalars(query.where(PASSAGES.c.number.in_(some)))
        ]

    def unindexed(self) -> list[int]:
        """The messages that count as read, and yet have no passage."""
        said = MESSAGES.c
        indexed = exists().where(PASSAGES.c.space == said.space, PASSAGES.c.number == said.number)
        query = self._select(MESSAGES, said.number).where(said.pending == false(), said.removed == false(), ~indexed)
        return list(self._connection.scalars(query))

    def save_meanings(self, meanings: Mapping[str, tuple[bytes, bytes]]) -> None:
        self._upsert(
            MEANINGS, ({"digest": d, "vector": vector, "words": words} for d, (vector, words) in meanings.items())
        )

    def meanings(self, digests: Sequence[str]) -> dict[str, tuple[bytes, bytes]]:
        query = self._select(MEANINGS, MEANINGS.c.digest, MEANINGS.c.vector, MEANINGS.c.words)
        queries = (query.where(MEANINGS.c.digest.in_(some)) for some in chunks(digests))
        return {row.digest: (row.vector, row.words) for query in queries for row in self._connection.execute(query)}

    def sentence_vectors(self, digests: Sequence[str]) -> dict[str, bytes]:
        query = self._select(MEANINGS, MEANINGS.c.digest, MEANINGS.c.vector)
        queries = (query.where(MEANINGS.c.digest.in_(some)) for some in chunks(digests))
        return {row.digest: row.vector for query in queries for row in self._connection.execute(query)}

    def drop_meanings_not_under(self, prefix: str) -> None:
        stale = ~MEANINGS.c.digest.startswith(prefix, autoescape=True)
        self._connection.execute(delete(MEANINGS).where(MEANINGS.c.space == self._space, stale))

    def clear(self) -> None:
        for table in (PASSAGES, MEANINGS):
            self._connection.execute(delete(table).where(table.c.space == self._space))
