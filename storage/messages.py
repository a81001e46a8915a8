"""Queries over messages. A conversation is in order of time, then of arrival."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Integer, Select, Text, false, func, literal, or_, true, tuple_

from whythread.storage.queries import Queries, chunks
from whythread.storage.records import MessageRecord
from whythread.storage.tables import table_of

MESSAGES = table_of(MessageRecord)
_c = MESSAGES.c
_ORDER = (_c.time, _c.number)


class Queue(NamedTuple):
    conversation: str
    messages: int
    characters: int
    last_arrival: datetime
    pending: int


class Messages(Queries):
    def save(self, messages: Sequence[MessageRecord]) -> None:
        self._upsert(MESSAGES, map(vars, messages))

    def by_id(self, conversation: str, ids: Sequence[str]) -> dict[str, MessageRecord]:
        """Removed ones too."""
        query = self._select(MESSAGES).where(_c.conversation == conversation)
        return {m.id: m for some in chunks(ids) for m in self._records(MessageRecord, query.where(_c.id.in_(some)))}

    def by_number(self, numbers: Sequence[int]) -> dict[int, MessageRecord]:
        """Removed ones too."""
        return {message.number: message for message in self._where(MessageRecord, "number", numbers)}

    def begun(self, conversations: Collection[str]) -> dict[str, bool]:
        """Those that are stored, each with whether any of it has been read."""
        query = self._select(MESSAGES, _c.conversation, func.min(_c.pending.cast(Integer))).group_by(_c.conversation)
        queries = (query.where(_c.conversation.in_(some)) for some in chunks(list(conversations)))
        return {name: not waits for query in queries for name, waits in self._connection.execute(query)}

    def in_chat(self, chat: str, ids: Sequence[str]) -> dict[str, MessageRecord]:
        """Removed ones too."""
        query = self._select(MESSAGES).where(_c.chat == chat)
        return {m.id: m for some in chunks(ids) for m in self._records(MessageRecord, query.where(_c.id.in_(some)))}

    def last_in_chat(self, chat: str, until: datetime) -> MessageRecord | None:
        """Outside any reply thread."""
        query = self._select(MESSAGES).where(_c.chat == chat, _c.time <= until, _c.reply_to.is_(None))
        return next(iter(self._records(MessageRecord, query.order_by(_c.time.desc()).limit(1))), None)

    def opener_of(self, message: MessageRecord) -> list[MessageRecord]:
        """The message that opens this one's reply thread, if there is one."""
        found = self.in_chat(message.chat, [message.reply_to]) if message.chat and message.reply_to else {}
        return [opener for opener in found.values() if not opener.removed]

    def stretch(self, conversation: str, start: int, stop: int) -> list[MessageRecord]:
        query = self._within(conversation).order_by(*_ORDER).offset(start).limit(stop - start)
        return self._records(MessageRecord, query)

    def place_of(self, message: MessageRecord) -> int:
        """How many messages come before it in its conversation."""
        earlier = tuple_(*_ORDER) < tuple_(literal(message.time, _c.time.type), literal(message.number))
        return self._count(self._within(message.conversation, func.count()).where(earlier))

    def count(self, conversation: str | None = None) -> int:
        whole = self._select(MESSAGES, func.count()).where(_c.removed == false())
        return self._count(self._within(conversation, func.count()) if conversation else whole)

    def count_pending(self) -> int:
        return self._count(self._select(MESSAGES, func.count()).where(_c.pending == true()))

    def first_pending(self, limit: int, conversations: Collection[str] | None = None) -> list[MessageRecord]:
        query = self._select(MESSAGES).where(_c.pending == true()).order_by(*_ORDER).limit(limit)
        if conversations is not None:
            query = query.where(_c.conversation.concat("").in_(conversations))  # The concat keeps the pending index.
        return self._records(MessageRecord, query)

    def count_with_claude(self, *states: str) -> int:
        return self._count(self._select(MESSAGES, func.count()).where(_c.claude.in_(states), _c.removed == false()))

    def queues(self, state: str | None) -> list[Queue]:
        """For each conversation, its messages that stand so with Claude. The oldest conversation comes first."""
        figures = (
            func.count(),
            func.sum(func.length(_c.text)),
            func.max(_c.received_at),
            func.sum(_c.pending.cast(Integer)),
        )
        query = self._select(MESSAGES, _c.conversation, *figures).where(_c.claude == state, _c.removed == false())
        return list(
            map(Queue._make, self._connection.execute(query.group_by(_c.conversation).order_by(func.min(_c.time))))
        )

    def first_with_claude(self, conversation: str, state: str | None) -> MessageRecord | None:
        query = self._within(conversation).where(_c.claude == state).order_by(*_ORDER).limit(1)
        return next(iter(self._records(MessageRecord, query)), None)

    def requeue(self, conversations: Sequence[str], states: Collection[str | None], state: str | None) -> None:
        """Give a new standing with Claude to those messages of the conversations that have one of `states`."""
        now = or_(*(_c.claude == one for one in states))
        for some in chunks(conversations):
            self._connection.execute(self._update(MESSAGES).where(_c.conversation.in_(some), now).values(claude=state))

    def count_conversations(self, after: int = 0) -> int:
        """Those with a message that arrived after the one with this number."""
        query = self._select(MESSAGES, func.count(_c.conversation.distinct()))
        return self._count(query.where(_c.number > after, _c.removed == false()))

    def lowest_pending(self) -> int | None:
        query = self._select(MESSAGES, func.min(_c.number + 0)).where(_c.pending == true())
        lowest: int | None = self._connection.scalar(query)
        return lowest

    def with_tool_calls(self, limit: int, after: int = 0) -> list[MessageRecord]:
        """The latest to arrive, in order of time."""
        query = self._select(MESSAGES).where(_c.number > after, _c.removed == false(), _c.tool_calls.cast(Text) != "[]")
        found = self._records(MessageRecord, query.order_by(_c.number.desc()).limit(limit))
        return sorted(found, key=lambda message: (message.time, message.number))

    def to_note(self, limit: int) -> list[MessageRecord]:
        """Those that Claude has read for decisions but not yet for lessons, by conversation."""
        query = self._select(MESSAGES).where(_c.claude == "read", _c.noted == false(), _c.removed == false())
        return self._records(MessageRecord, query.order_by(_c.conversation, *_ORDER).limit(limit))

    def set_aside(self) -> list[MessageRecord]:
        query = self._select(MESSAGES).where(_c.fault.is_not(None))
        return [message for message in self._records(MessageRecord, query) if not message.removed]

    def mark(self, numbers: Sequence[int], **flags: object) -> None:
        for some in chunks(numbers):
            self._connection.execute(self._update(MESSAGES).where(_c.number.in_(some)).values(flags))

    def mark_pending(self, conversation: str, start: int, stop: int | None = None) -> None:
        numbers = self._within(conversation, _c.number).order_by(*_ORDER).offset(start)
        numbers = numbers if stop is None else numbers.limit(stop - start)
        self._connection.execute(self._update(MESSAGES).where(_c.number.in_(numbers)).values(pending=True))

    def mark_all_pending(self) -> None:
        self._connection.execute(self._update(MESSAGES).where(_c.removed == false()).values(pending=True))

    def _within(self, conversation: str, *columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
        return self._select(MESSAGES, *columns).where(_c.conversation == conversation, _c.removed == false())

    def _count(self, query: Select[*tuple[Any, ...]]) -> int:
        return int(self._connection.execute(query).scalar_one())
