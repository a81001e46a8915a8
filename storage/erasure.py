"""The only queries that destroy, and those over the tombstones that they leave."""

import secrets
from collections.abc import Collection, Iterable, Iterator
from typing import Any, TypeVar

from sqlalchemy import Table, delete, false, select

from whythread.storage.messages import MESSAGES
from whythread.storage.queries import Queries, chunks
from whythread.storage.records import Record
from whythread.storage.tables import IN_A_SPACE, metadata, table_of
from whythread.storage.vectors import MEANINGS, PASSAGES

R = TypeVar("R", bound=Record)

TOMBSTONES, SWEEPS = metadata.tables["tombstones"], metadata.tables["sweeps"]
_NOBODY = ""
_ROWS_AT_ONCE = 200


class Erasure(Queries):
    def every(self, kind: type[R]) -> Iterator[R]:
        """Removed ones too. They come in pages, so the caller may write as it goes."""
        table = table_of(kind)
        key = _key_of(table)
        first = query = self._select(table).order_by(key).limit(_ROWS_AT_ONCE)
        while page := self._records(kind, query):
            yield from page
            query = first.where(key > getattr(page[-1], key.name))

    def speakers(self) -> set[tuple[str, str | None, str]]:
        """Each name with its id at the source and its role."""
        query = self._select(MESSAGES, MESSAGES.c.speaker, MESSAGES.c.person, MESSAGES.c.role).distinct()
        return {(speaker, person, role) for speaker, person, role in self._connection.execute(query)}

    def destroy(self, kind: type[Record], keys: Iterable[int | str]) -> None:
        self._delete(table_of(kind), keys)

    def destroy_passages(self, numbers: Iterable[int]) -> None:
        self._delete(PASSAGES, numbers)

    def keep_only_meanings(self, digests: Collection[str]) -> None:
        stored = self._connection.scalars(self._select(MEANINGS, MEANINGS.c.digest)).all()
        self._delete(MEANINGS, (digest for digest in stored if digest not in digests))

    def destroy_space(self) -> None:
        for table in IN_A_SPACE.values():
            self._connection.execute(delete(table).where(table.c.space == self._space))

    def seal(self, conversations: Collection[str]) -> None:
        """Those of their messages that have been read."""
        for some in chunks(list(conversations)):
            read = (MESSAGES.c.conversation.in_(some), MESSAGES.c.pending == false())
            self._connection.execute(self._update(MESSAGES).where(*read).values(sealed=True))

    def ask_for_sweep(self) -> None:
        self._connection.execute(SWEEPS.insert().values(id=secrets.token_hex(8)))

    def add_tombstones(self, digests: Iterable[str], person: str = _NOBODY) -> None:
        self._upsert(TOMBSTONES, ({"person": person, "digest": digest} for digest in digests))

    def tombstones_among(self, digests: Iterable[str]) -> set[str]:
        query = self._select(TOMBSTONES, TOMBSTONES.c.digest).where(TOMBSTONES.c.person == _NOBODY)
        queries = (query.where(TOMBSTONES.c.digest.in_(some)) for some in chunks(list(digests)))
        return {digest for query in queries for digest in self._connection.scalars(query)}

    def tombstones_of_people(self) -> set[str]:
        query = self._select(TOMBSTONES, TOMBSTONES.c.digest).where(TOMBSTONES.c.person > _NOBODY)
        return set(self._connection.scalars(query))

    def lift_tombstones(self, digests: Collection[str]) -> bool:
        """All those of each person who has one of these. Says whether there was such a person."""
        own = (TOMBSTONES.c.space == self._space, TOMBSTONES.c.person > _NOBODY)
        people = self._connection.scalars(
            select(TOMBSTONES.c.person).where(*own, TOMBSTONES.c.digest.in_(digests))
        ).all()
        self._connection.execute(delete(TOMBSTONES).where(*own, TOMBSTONES.c.person.in_(people)))
        return bool(people)

    def _delete(self, table: Table, keys: Iterable[int | str]) -> None:
        for some in chunks(list(keys)):
            self._connection.execute(delete(table).where(table.c.space == self._space, _key_of(table).in_(some)))


def _key_of(table: Table) -> Any:
    """What tells its rows apart within a space."""
    return table.primary_key.columns.values()[-1]
