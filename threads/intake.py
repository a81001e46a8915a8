"""Stores messages, and notes which parts of their conversations have to be read."""

from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from whythread.detectors.encoder_files import ENCODER_ID
from whythread.detectors.windows import AFTER, BEFORE
from whythread.storage.records import Entry, MessageRecord, ToolCall
from whythread.storage.transaction import Transaction
from whythread.storage.vectors import Passage
from whythread.threads import chats, limits
from whythread.threads.errors import Busy
from whythread.threads.forgetting.tombstones import Tombstones
from whythread.threads.requests import NewMessage
from whythread.threads.scope import Scope
from whythread.threads.views import Receipt

CONTENT = ("speaker", "person", "role", "time", "undated", "text", "tool_calls")
_RETRY_SECONDS = 60
_FEW_CONVERSATIONS = 2


def require_room(scope: Scope) -> None:
    """For those who send from afar. An import on this machine reads what it stores, and so paces itself."""
    with scope.reading() as transaction:
        if transaction.space.last_message >= limits.BACKLOG and transaction.messages.count_pending() >= limits.BACKLOG:
            raise Busy(f"the space's backlog is at its limit of {limits.BACKLOG:,} unread messages", _RETRY_SECONDS)


def add(scope: Scope, sent: Sequence[NewMessage], *, for_claude: bool = True) -> tuple[Receipt, set[str]]:
    """All or none are stored, and on disk when this returns. Gives also the conversations that they are in.

    A known id with new content is an edit. What the space has forgotten is not stored, and counts as a duplicate.
    """
    claude = "due" if for_claude and scope.core.settings.with_claude else None
    with scope.writing() as transaction:
        messages = Tombstones.of(transaction).admitted(transaction, sent)
        places = chats.places(transaction, messages)
        messages = [
            message.model_copy(update=place) if place else message
            for message, place in zip(messages, places, strict=True)
        ]
        known = _known(transaction, messages)
        stored, now, last = known.copy(), datetime.now(UTC), transaction.space.last_message
        accepted = 0
        for message, place in zip(messages, places, strict=True):
            old = known.get((message.conversation, message.id))
            fields = _content(message, old, now)
            if old and not old.removed and all(getattr(old, name) == value for name, value in fields.items()):
                continue
            accepted += 1
            last += not old
            fields |= {"received_at": now, "claude": claude}
            if old and _reads_alike(old, message):
                fields |= {"claude": old.claude, "noted": old.noted, "sealed": old.sealed}
            fresh = MessageRecord(
                number=last, id=message.id, **{"conversation": message.conversation, **place, **fields}
            )
            known[fresh.conversation, fresh.id] = (
                fresh.but(number=old.number, version=old.version + 1) if old else fresh
            )
        if changed := [(stored.get(key), new) for key, new in known.items() if new is not stored.get(key)]:
            transaction.update_space(last_message=last, encoder=transaction.space.encoder or ENCODER_ID)
            scope.log(
                transaction, f"add {len(changed)} message{'s' * (len(changed) > 1)}", rewrite(transaction, changed)
            )
    scope.core.received += accepted
    scope.core.arrivals.set()
    return Receipt(accepted=accepted, duplicates=len(sent) - accepted), {message.conversation for message in messages}


def rewrite(transaction: Transaction, changed: Sequence[tuple[MessageRecord | None, MessageRecord]]) -> list[Entry]:
    """Save messages, given before and after, and mark for reading every window that they show in or have shifted."""
    transaction.messages.save([new.but(pending=not new.removed, fault=None) for _, new in changed])
    shifted: dict[str, MessageRecord] = {}
    for old, new in changed:
        if old and (old.time, old.removed) == (new.time, new.removed):
            place = transaction.messages.place_of(new)
            transaction.messages.mark_pending(new.conversation, max(place - AFTER, 0), place + BEFORE + 1)
        else:
            rivals = (message for message in (old, new, shifted.get(new.conversation)) if message)
            shifted[new.conversation] = min(rivals, key=lambda message: (message.time, message.number))
    for conversation in _among_many(transaction, shifted, read=True):
        first = transaction.messages.place_of(shifted[conversation])
        transaction.messages.mark_pending(conversation, max(first - AFTER, 0))
    if gone := {new.number: Passage() for _, new in changed if new.removed}:
        transaction.vectors.save_passages(gone, transaction.advance("passage_revision"))
    return [_entry(old, new) for old, new in changed]


def _known(transaction: Transaction, messages: Iterable[NewMessage]) -> dict[tuple[str, str], MessageRecord]:
    ids: dict[str, list[str]] = {}
    for message in messages:
        ids.setdefault(message.conversation, []).append(message.id)
    stored = _among_many(transaction, ids, read=False)
    found = (old for name in stored for old in transaction.messages.by_id(name, ids[name]).values())
    return {(old.conversation, old.id): old for old in found}


def _among_many(transaction: Transaction, conversations: Collection[str], *, read: bool) -> Iterable[str]:
    """A batch of many conversations is mostly of new ones, and one query spares each of those several."""
    if len(conversations) <= _FEW_CONVERSATIONS:
        return conversations
    return [name for name, is_read in transaction.messages.begun(conversations).items() if is_read or not read]


def _reads_alike(old: MessageRecord, message: NewMessage) -> bool:
    """A tool call that gains its result is no reason to pay for a second reading."""
    same_time = message.time in (None, old.time)
    return (
        same_time
        and not old.removed
        and (old.speaker, old.role, old.text) == (message.speaker, message.role, message.text)
    )


def _content(message: NewMessage, old: MessageRecord | None, now: datetime) -> dict[str, Any]:
    """What a resent message leaves out, it does not take away."""
    calls = tuple(ToolCall(**vars(call)) for call in message.tool_calls or ())
    return {
        "speaker": message.speaker,
        "person": message.person or (old.person if old else None),
        "role": message.role,
        "time": message.time or (old.time if old else now),
        "undated": message.time is None and (not old or old.undated),
        "text": message.text,
        "tool_calls": old.tool_calls if old and message.tool_calls is None else calls,
    }


def _entry(old: MessageRecord | None, new: MessageRecord) -> Entry:
    """The history keeps a message's content only where an edit replaces it: otherwise its own row has it."""
    kept = {"conversation", "id", *(name for name in CONTENT if old and getattr(old, name) != getattr(new, name))}
    before, after = (m.model_dump(mode="json", include=kept) if m and not m.removed else None for m in (old, new))
    return Entry(kind="message", id=str(new.number), before=before, after=after)
