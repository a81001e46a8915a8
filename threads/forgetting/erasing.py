"""Carries a redaction out on every table, in one transaction."""

from dataclasses import dataclass

from whythread.storage.records import (
    ENTITIES,
    ChangeRecord,
    DreamRecord,
    Entity,
    ErrandRecord,
    EventRecord,
    LessonRecord,
    MessageRecord,
    ThreadRecord,
)
from whythread.storage.transaction import Transaction
from whythread.threads import meanings, views
from whythread.threads.forgetting.redaction import Redaction
from whythread.threads.forgetting.targets import Target
from whythread.threads.ledger import Ledger, new_id

_STATEMENTS_LISTED = 50


@dataclass(frozen=True)
class Plan:
    """`masked` are messages that stay, less a name. `altered` are entities as they were, and what is left of each."""

    ledger: Ledger
    target: Target
    redaction: Redaction
    masked: list[MessageRecord]
    altered: list[tuple[Entity, Entity | None]]

    @classmethod
    def of(cls, transaction: Transaction, ledger: Ledger, target: Target) -> "Plan":
        redaction = Redaction(transaction, ledger, target)
        said = transaction.erasure.every(MessageRecord) if target.person else ()
        staying = (message for message in said if (message.conversation, message.id) not in target.messages)
        masked = [anew for message in staying if (anew := target.tombstones.masked(message)) is not message]
        stored = (entity for kind in ENTITIES.values() for entity in transaction.erasure.every(kind))
        altered = [(entity, left) for entity in stored if (left := redaction.entity(entity)) != entity]
        return cls(ledger, target, redaction, masked, altered)

    def report(self, *, preview: bool) -> views.Forgotten:
        live = [(was, left) for was, left in self.altered if not was.removed]
        events = [was for was, left in live if isinstance(was, EventRecord) and not left]
        person = self.target.person
        return views.Forgotten(
            preview=preview,
            messages=len(self.target.messages),
            events=len(events),
            threads=sum(isinstance(was, ThreadRecord) and not left for was, left in live),
            messages_changed=len(self.masked),
            events_changed=sum(isinstance(left, EventRecord) for _, left in live),
            speakers=sorted({message.speaker for message in self.target.messages.values() if preview}),
            statements=[event.statement for event in events[:_STATEMENTS_LISTED] if preview],
            notes=list(person.notes(in_words=preview)) if person else [],
        )


def carry_out(transaction: Transaction, plan: Plan) -> None:
    """A new epoch tells every process to drop what it remembers of the space."""
    transaction.update_space(salt=plan.target.tombstones.salt)
    transaction.start_epoch()
    _erase_messages(transaction, plan)
    _erase_entities(transaction, plan)
    _erase_history(transaction, plan.redaction)
    _erase_claudes_notes(transaction, plan)
    _leave_tombstones(transaction, plan)
    transaction.erasure.ask_for_sweep()


def _erase_messages(transaction: Transaction, plan: Plan) -> None:
    """A masked message is read again, for its vector and its words alone."""
    gone = plan.target.messages
    numbers = [message.number for message in gone.values()]
    transaction.erasure.seal({conversation for conversation, _ in gone})
    transaction.erasure.destroy(MessageRecord, numbers)
    transaction.erasure.destroy_passages([*numbers, *(message.number for message in plan.masked)])
    transaction.messages.save(
        [m.but(version=m.version + 1, pending=not m.removed, sealed=m.sealed or not m.pending) for m in plan.masked]
    )


def _erase_entities(transaction: Transaction, plan: Plan) -> None:
    revision = transaction.advance("revision")
    for kind in ENTITIES.values():
        transaction.erasure.destroy(kind, (was.id for was, left in plan.altered if type(was) is kind and not left))
    transaction.entities.save(
        [left.but(version=left.version + 1, revision=revision) for _, left in plan.altered if left]
    )
    after = plan.ledger.advanced((left or was.but(removed=True) for was, left in plan.altered), revision)
    transaction.erasure.keep_only_meanings(meanings.keys_in_use(after))


def _erase_history(transaction: Transaction, redaction: Redaction) -> None:
    for change in transaction.erasure.every(ChangeRecord):
        if (left := redaction.change(change)) is None:
            transaction.erasure.destroy(ChangeRecord, [change.number])
        elif left != change:
            transaction.changes.save(left)
    for dream in transaction.erasure.every(DreamRecord):
        transaction.dreams.save(redaction.dream(dream))


def _erase_claudes_notes(transaction: Transaction, plan: Plan) -> None:
    """Answers that are out with Claude could bring the words back, so it is asked anew."""
    lessons = transaction.dreams.lessons()
    transaction.dreams.save_lessons(plan.target.tombstones.masked(lessons))
    transaction.erasure.destroy(LessonRecord, (one.id for one in lessons if plan.redaction.is_drawn_on_by(one)))
    transaction.erasure.destroy(ErrandRecord, (errand.id for errand in transaction.errands.all()))
    transaction.messages.requeue(
        [queue.conversation for queue in transaction.messages.queues("sent")], ["sent"], "for batch"
    )


def _leave_tombstones(transaction: Transaction, plan: Plan) -> None:
    target, tombstones = plan.target, plan.target.tombstones
    places = ((place, m.id) for m in target.messages.values() for place in (m.conversation, m.chat) if place)
    transaction.erasure.add_tombstones(digest for place in places for digest in tombstones.of_message(*place))
    transaction.erasure.add_tombstones(tombstones.digest("event", id_) for id_ in plan.redaction.destroyed)
    transaction.erasure.add_tombstones(target.digests, person=new_id("p"))
