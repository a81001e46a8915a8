"""Replaces the local detector's findings in a stretch with a large model's, once they are checked."""

from dataclasses import dataclass

from whythread.detectors.claude import extraction
from whythread.detectors.words import within_name
from whythread.storage.records import EventRecord, MessageRecord, SightingRecord
from whythread.storage.transaction import Transaction
from whythread.threads import graph, lookup, placing, sightings, standing, succession
from whythread.threads.claude.briefing import Ticket
from whythread.threads.digests import digest
from whythread.threads.ledger import Draft, in_time
from whythread.threads.placing import Found
from whythread.threads.reading import Stretch
from whythread.threads.scope import Scope, is_current


@dataclass(frozen=True)
class Applied:
    kept: int
    dropped: int


def apply(scope: Scope, ticket: Ticket, reply: extraction.Reply, detector: str) -> Applied | None:
    """None, and nothing written, where the messages have changed or been read since the model saw them."""
    while True:
        with scope.reading() as transaction:
            stretch, draft = _as_seen(transaction, ticket), Draft(scope.ledger(transaction))
        if stretch is None:
            return None
        known = {"threads": len(ticket.threads), "events": len(ticket.events)}
        checked = extraction.check(reply, stretch.turns, ticket.first_new, **known)
        standing_in = extraction.misquoted(reply, stretch.turns) | {
            n for n in stretch.core if stretch.messages[n].sealed
        }
        _Replacement(scope, draft, ticket, stretch.own, {stretch.messages[n].id for n in standing_in}).make(
            checked, stretch, detector
        )
        with scope.writing() as transaction:
            if is_current(transaction, draft) and _as_seen(transaction, ticket):
                unsettled = sightings.drop_orphans(transaction, draft)
                scope.save(transaction, draft, f"read {stretch.own[0].conversation}")
                # What only the connected assistant has read is never sent to Claude for lessons.
                transaction.messages.mark(ticket.new, claude="read", noted=detector != "claude")
                sightings.read_again(scope, transaction, unsettled)
                return Applied(len(checked), len(reply.events) - len(checked))


def _as_seen(transaction: Transaction, ticket: Ticket) -> Stretch | None:
    stored = transaction.messages.by_number([number for number, _ in ticket.messages])
    messages = [stored[n] for n, version in ticket.messages if n in stored and stored[n].version == version]
    stretch = Stretch(messages, range(ticket.first_new, len(messages)))
    unchanged = len(messages) == len(ticket.messages) and all(message.claude != "read" for message in stretch.own)
    return stretch if unchanged else None


class _Replacement:
    """A reply can add events and point at the ones that it was shown. It has no way to alter or remove those.

    What was found in the `kept` messages stands: they are sealed, or the model saw something there and misquoted it.
    """

    def __init__(
        self, scope: Scope, draft: Draft, ticket: Ticket, messages: list[MessageRecord], kept: set[str]
    ) -> None:
        self._scope, self._draft, self._ticket = scope, draft, ticket
        self._ids = {f"E{number}": id_ for number, id_ in enumerate(ticket.events, 1)}
        self._topics: dict[str, str] = {}
        stored = [s for m in messages for s in draft.sightings_at(m.conversation, m.id) if s.role != "mention"]
        self._origins = [sighting for sighting in stored if sighting.role == "origin"]
        self._judged = {one.id for one in stored if one.message in kept or sightings.is_judged(draft, one)}
        self._withdrawn = {s.id: sightings.withdraw(draft, s) for s in stored if s.id not in self._judged}

    def make(self, checked: list[extraction.Checked], stretch: Stretch, detector: str) -> None:
        bound = sightings.bind([one.finding for one in checked], stretch.messages, detector)
        for one, found in zip(checked, bound, strict=True):
            self._place(one.reported, found)

    def _place(self, reported: extraction.Reported, found: Found) -> None:
        draft, stand_in = self._draft, self._stand_in(found)
        if stand_in and stand_in.id in self._judged:
            self._ids[reported.id] = stand_in.event
            return
        if found.sighting.id in self._judged:
            found = Found(
                found.finding, found.sighting.but(id=digest(found.sighting.id)), found.happened_at, found.undated
            )
        if told := draft.events.get(self._ids.get(reported.retells or "", "")):
            placing.add_retelling(draft, found, told)
            self._ids[reported.id] = told.id
            return
        replaced = self._withdrawn.get(stand_in.id) if stand_in else None
        event = placing.new_event(draft, found, self._thread(reported, found, replaced), replaced)
        self._ids[reported.id] = event.id
        self._link(reported, event)

    def _stand_in(self, found: Found) -> SightingRecord | None:
        """The earlier finding of the same thing. Detectors may differ on which of its messages settles it."""
        cited, gist = [one.message for one in found.sighting.evidence], found.finding.gist

        def likeness(sighting: SightingRecord) -> int:
            event = self._draft.base.events.get(sighting.event)
            if event and (event.kind in standing.SETTLING) != (gist.kind in standing.SETTLING):
                return 0
            same_choice = bool(event and event.choice and gist.choice and within_name(event.choice, gist.choice))
            return 2 * (sighting.message == cited[0]) + (sighting.message in cited) + 2 * same_choice

        best = max(self._origins, key=likeness, default=None)
        if best is None or not likeness(best):
            return None
        self._origins.remove(best)
        return best

    def _thread(self, reported: extraction.Reported, found: Found, replaced: EventRecord | None) -> str:
        draft, topic = self._draft, found.finding.gist.subject or found.finding.gist.statement
        kept = draft.threads.get(replaced.thread) if replaced else None
        thread = (kept.id if kept and kept.named else None) or self._shown_thread(reported.thread)
        thread = thread or self._topics.get(topic.casefold())
        thread = thread or next(
            (event.thread for event in self._events([*reported.supersedes, *reported.outcome_of])), None
        )
        thread = thread or next((t.id for t in lookup.titled(draft, topic) if draft.events_of(t.id) or t.named), None)
        thread = thread or placing.new_thread(draft, topic, replaced)
        return self._topics.setdefault(topic.casefold(), thread) if reported.thread is None else thread

    def _shown_thread(self, reference: str | None) -> str | None:
        """While a batch was out, the thread's events may have moved: it is they that the model meant."""
        if reference is None:
            return None
        id_, events = self._ticket.threads[int(reference[1:]) - 1]
        thread = self._draft.threads.get(next((event.thread for event in self._draft.live(events)), id_))
        return lookup.current(self._draft, thread).id if thread else None

    def _link(self, reported: extraction.Reported, event: EventRecord) -> None:
        draft = self._draft
        links = {
            link: tuple(
                e.id for e in self._events(getattr(reported, link)) if not graph.leads_to(draft, e.id, event.id)
            )
            for link in ("depends_on", "outcome_of")
        }
        event = draft.put(event.but(**links))
        if event.kind not in standing.SETTLING or event.undated:
            return
        for old in self._events(reported.supersedes):
            if old.thread == event.thread and old.kind in standing.SETTLING and in_time(old) < in_time(event):
                succession.supersede(draft, event, old)
        if not draft.linking_to(event.id, "supersedes"):
            succession.link_later(self._scope, draft, draft.events[event.id])

    def _events(self, references: list[str]) -> list[EventRecord]:
        return self._draft.live(dict.fromkeys(self._ids[name] for name in references if name in self._ids))
