"""Lists the changes to a space, and reverts them."""

from collections.abc import Mapping, Sequence
from typing import Any

from whythread.storage.queries import revive
from whythread.storage.records import ENTITIES, ChangeRecord, Entity, Entry, EventRecord, MessageRecord, ThreadRecord
from whythread.storage.transaction import Transaction
from whythread.threads import graph, intake, sightings, views
from whythread.threads.errors import Conflict, Denied, InvalidInput, NotFound
from whythread.threads.ledger import Draft, new_id
from whythread.threads.paging import is_number, numbered_cursor
from whythread.threads.requests import ChangeFilter
from whythread.threads.scope import Scope, snapshot

# These follow from the other fields, or from the mere fact of an edit, so they never block a revert.
_INCIDENTAL = {"corrected", "confirmed", "named"}
_DERIVED = ("summary", "sighting", "suggestion")


def changes(scope: Scope, wanted: ChangeFilter) -> views.Page[views.Change]:
    """Newest first."""
    with scope.reading() as transaction:
        found = transaction.changes.latest(wanted.limit + 1, before=numbered_cursor(wanted), batch=wanted.batch)
        page = found[: wanted.limit]
        undone = _undone(transaction, [change.number for change in page])
    items = [change_view(change, undone.get(change.number)) for change in page]
    return views.Page(items=items, next=items[-1].id if len(found) > len(page) else None)


def one(scope: Scope, id_: str) -> views.Change | None:
    with scope.reading() as transaction:
        change = transaction.changes.get(int(id_)) if is_number(id_) else None
        return change_view(change, _undone(transaction, [change.number]).get(change.number)) if change else None


def last_about(scope: Scope, id_: str) -> str | None:
    """The id of the latest change to a record, if it is among the last few."""
    recent = changes(scope, ChangeFilter(limit=10)).items
    return next((change.id for change in recent if any(entry.id == id_ for entry in change.entries)), None)


def revert(scope: Scope, name: str, *, as_admin: bool = True) -> views.Reverted:
    """Revert a change, or all of a batch such as an import or a dream. It is done whole or not at all."""
    with scope.writing() as transaction:
        numbers = [int(name)] if is_number(name) else transaction.changes.numbers_in(name)
        first = transaction.changes.get(numbers[0]) if numbers else None
        if first is None:
            raise NotFound(f"there is no change or batch {name!r}")
        if len(numbers) == 1 and not first.entries and not first.reverts:
            raise InvalidInput(f"change {name} ({first.action}) cannot be reverted")
        undone = _undone(transaction, numbers)
        if len(undone) == len(numbers):
            raise Conflict(f"{name} has already been reverted, by change {max(undone.values())}")
        scope = scope.acting_as(scope.who, scope.source, new_id("revert-") if len(numbers) > 1 else None)
        ledger, made = scope.ledger(transaction), []
        for number in reversed(numbers):
            if number not in undone and (change := transaction.changes.get(number)):
                if not as_admin and any(entry.kind == "preferences" for entry in change.entries):
                    raise Denied("to revert a change of preferences needs the role admin")
                draft = Draft(ledger)
                made.append(_revert(scope, transaction, draft, change))
                ledger = ledger.advanced((after for _, after in draft.differences(Entity)), ledger.revision)
    scope.core.arrivals.set()
    return views.Reverted(changes=[change_view(change) for change in made if change])


def remove_message(scope: Scope, chat: str, id_: str) -> None:
    """Its author has deleted it. Like any change, this can be reverted."""
    with scope.writing() as transaction:
        draft = Draft(scope.ledger(transaction))
        for message in transaction.messages.in_chat(chat, [id_]).values():
            if not message.removed:
                logged = intake.rewrite(
                    transaction, [(message, message.but(removed=True, version=message.version + 1))]
                )
                withdraw_messages(scope, transaction, draft, [message])
                scope.save(transaction, draft, "remove a message", also=logged)


def change_view(change: ChangeRecord, reverted_by: int | None = None) -> views.Change:
    ids = {"id": change.number, "reverts": change.reverts, "reverted_by": reverted_by}
    return views.Change.model_validate(vars(change) | {name: id_ and str(id_) for name, id_ in ids.items()})


def withdraw_messages(scope: Scope, transaction: Transaction, draft: Draft, messages: Sequence[MessageRecord]) -> None:
    """What was found in messages goes with them. A person's verdict on it stays, in case they come back."""
    for message in messages:
        for sighting in draft.sightings_at(message.conversation, message.id):
            if not sightings.is_judged(draft, sighting):
                sightings.withdraw(draft, sighting)
    sightings.read_again(scope, transaction, sightings.drop_orphans(transaction, draft))


def _undone(transaction: Transaction, numbers: Sequence[int]) -> dict[int, int]:
    """The changes that stand reverted, and by which. A revert that was itself reverted does not count."""
    reverters = transaction.changes.reverters(numbers)
    redone = _undone(transaction, list(reverters.values())) if reverters else {}
    return {number: reverter for number, reverter in reverters.items() if reverter not in redone}


def _revert(scope: Scope, transaction: Transaction, draft: Draft, change: ChangeRecord) -> ChangeRecord | None:
    stored = transaction.messages.by_number([int(entry.id) for entry in change.entries if entry.kind == "message"])
    messages = [
        (stored[number], _message_before(stored[number], entry))
        for entry in change.entries
        if entry.kind == "message" and (number := int(entry.id)) in stored
    ]
    for entry in sorted(change.entries, key=lambda entry: entry.kind == "thread"):
        if entry.kind != "message":
            _restore(draft, entry)
    _require_whole(draft)
    logged = intake.rewrite(transaction, messages)
    withdraw_messages(scope, transaction, draft, [new for _, new in messages if new.removed])
    return scope.save(
        transaction, draft, f"revert: {change.action.removeprefix('revert: ')}", also=logged, reverts=change.number
    )


def _message_before(message: MessageRecord, entry: Entry) -> MessageRecord:
    if entry.before is None:
        return message.but(removed=True, version=message.version + 1)
    now = message.model_dump(mode="json")
    if entry.after and (message.removed or any(now[name] != value for name, value in entry.after.items())):
        raise Conflict(f"message {message.id!r} has been edited or removed since; revert that change first")
    # What Claude found in a message comes back with it. Other words have to be read again.
    claude = "read" if entry.after is None and message.claude == "read" else None
    return revive(
        MessageRecord, now | entry.before | {"removed": False, "claude": claude, "version": message.version + 1}
    )


def _restore(draft: Draft, entry: Entry) -> None:
    kind = ENTITIES[entry.kind]
    current = draft.all(kind).get(entry.id)
    if entry.before is None:
        if current and not _must_stay(draft, current):
            draft.remove(current)
    elif entry.after is None:
        if not current:
            draft.put(revive(kind, entry.before))
    elif current and (fields := _fields_before(current, entry.before, entry.after)) is not None:
        draft.put(revive(kind, snapshot(current) | fields))
    elif entry.kind not in _DERIVED:
        raise Conflict(f"{entry.kind} {entry.id} has changed since; revert the later change first")


def _must_stay(draft: Draft, made: Entity) -> bool:
    """A thread that has gained events stays. So do an origin and a judged suggestion, or they would be found again."""
    if isinstance(made, ThreadRecord):
        return bool(draft.all_events_of(made.id))
    return getattr(made, "role", None) == "origin" or getattr(made, "status", None) in ("accepted", "declined")


def _fields_before(current: Entity, before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any] | None:
    """The old values of what the change altered, or None where one of those has been altered again since."""
    now = snapshot(current)
    altered = {name for name in before if before[name] != after[name]} - {"version"}
    incidental = _INCIDENTAL | ({"title"} if isinstance(current, ThreadRecord) and not current.named else set())
    if any(now[name] != after[name] for name in altered - incidental):
        return None
    untouched_since = all(now[name] == after[name] for name in after if name != "version")
    return {name: before[name] for name in altered if untouched_since or name not in incidental}


def _require_whole(draft: Draft) -> None:
    for _, event in draft.differences(EventRecord):
        if event.removed:
            continue
        if event.thread not in draft.threads:
            raise Conflict(f"the thread of event {event.id} is gone; revert the change that removed it first")
        targets = (id_ for link in graph.DIRECTED for id_ in getattr(event, link) if id_ in draft.events)
        if any(graph.leads_to(draft, id_, event.id) for id_ in targets):
            raise Conflict(f"the old links of event {event.id} would now form a cycle; revert the later change first")
