"""Puts a finding where it belongs: as more evidence for an event, or as a new event on its topic's thread."""

from dataclasses import dataclass
from datetime import UTC, datetime

from whythread.detectors.findings import Finding, Gist
from whythread.detectors.profile import Profile
from whythread.detectors.words import same_name, within_name
from whythread.storage.records import EventRecord, SightingRecord, ThreadRecord
from whythread.threads import standing, succession
from whythread.threads.gists import fields_of
from whythread.threads.ledger import Draft, Ledger, new_id
from whythread.threads.meanings import profiles_of_gists
from whythread.threads.scope import Scope
from whythread.threads.shortlist import Candidate, by_thread, nearest_events, profiles_by_thread

# Chosen on the held-out corpus files, and checked against our own cases.
SAME_TOPIC = 0.25
# A finding less sure than this waits for a person's word.
SURE = 0.7
_SHORTLIST = 24
_SURELY_ITS_TOPIC = 0.8
_SAME_SUBJECT, _REWORDED = 0.6, 0.7
_OUTCOME_DAYS = 60


@dataclass(frozen=True)
class Found:
    """A finding tied to its messages."""

    finding: Finding
    sighting: SightingRecord
    happened_at: datetime
    undated: bool


@dataclass(frozen=True)
class Neighbourhood:
    """The events nearest to a new one, and the chance that it belongs on each of their threads."""

    profile: Profile
    events: list[Candidate]
    chances: dict[str, float]

    @property
    def thread(self) -> str | None:
        best = max(self.chances, key=self.chances.__getitem__, default=None)
        return best if best and self.chances[best] >= SAME_TOPIC else None


def place(scope: Scope, draft: Draft, found: Found, replaced: EventRecord | None = None) -> None:
    """`replaced` is the event that an earlier reading of the same message made."""
    finding = found.finding
    near = neighbourhood(scope, draft, finding.gist, found.sighting.conversation)
    if told := _retold(draft, found, near):
        add_retelling(draft, found, told)
        return
    attempt = _attempt_behind(draft, found, near) if finding.gist.kind == "outcome" else None
    kept = kept_thread(draft, replaced)
    thread = kept or (attempt.thread if attempt else near.thread)
    if finding.retold and not replaced and (thread or not finding.gist.choice):
        return  # It recalls something that we cannot pin down. Recurrence counts it as a mention.
    if finding.gist.kind == "outcome" and not thread:
        return
    event = new_event(draft, found, thread or new_thread(draft, finding.gist.statement, replaced), replaced)
    event = draft.put(event.but(outcome_of=(attempt.id,) if attempt else ()))
    succession.link(scope, draft, event, near.profile, [] if kept else [candidate.event for candidate in near.events])


def neighbourhood(scope: Scope, ledger: Ledger, gist: Gist, conversation: str | None = None) -> Neighbourhood:
    (profile,) = profiles_of_gists(scope, ledger, [gist])
    events = nearest_events(scope, ledger, profile.whole, _SHORTLIST)
    threads = by_thread(events)
    nearby = [any(is_from(one.event, conversation) for one in thread) for thread in threads.values()]
    chances = scope.models.linker.same_topic(profile, profiles_by_thread(threads), nearby=nearby)
    return Neighbourhood(profile, events, dict(zip(threads, chances, strict=True)))


def is_from(event: EventRecord, conversation: str | None) -> bool:
    return bool(event.evidence) and event.evidence[0].conversation == conversation


def new_event(draft: Draft, found: Found, thread: str, replaced: EventRecord | None) -> EventRecord:
    finding, sighting = found.finding, found.sighting
    event = EventRecord(
        **fields_of(finding.gist),
        id=replaced.id if replaced else new_id("e"),
        thread=thread,
        failed=finding.failed,
        happened_at=found.happened_at,
        undated=found.undated,
        recorded_at=replaced.recorded_at if replaced else datetime.now(UTC),
        restated_at=replaced.restated_at if replaced else None,
        author=sighting.evidence[0].speaker,
        evidence=sighting.evidence,
        origin=sighting.detector,
        confidence=finding.confidence,
        replaces=finding.replaces,
        confirmed=finding.confidence >= SURE,
    )
    draft.put(sighting.but(event=event.id))
    return draft.put(event)


def new_thread(draft: Draft, title: str, replaced: EventRecord | None = None) -> str:
    """An event that was alone on its thread keeps it, so that links to the thread stay good."""
    if replaced and replaced.thread in draft.threads and not draft.all_events_of(replaced.thread):
        return replaced.thread
    return draft.put(ThreadRecord(id=new_id("t"), title=title, created_at=datetime.now(UTC))).id


def kept_thread(draft: Draft, replaced: EventRecord | None) -> str | None:
    """Reading a message again does not pull its event from a thread that a person, or later events, have built on."""
    thread = draft.threads.get(replaced.thread) if replaced else None
    if not replaced or not thread:
        return None
    built_on = thread.named or any(e.recorded_at > replaced.recorded_at for e in draft.events_of(thread.id))
    return thread.id if built_on else None


def _retold(draft: Draft, found: Found, near: Neighbourhood) -> EventRecord | None:
    """The event that says the same, with no change of mind between the two tellings."""
    for candidate in near.events:
        event = candidate.event
        if _says_the_same(found.finding, near, candidate) and (found.finding.retold or _unbroken(draft, found, event)):
            return event
    return None


def _says_the_same(finding: Finding, near: Neighbourhood, old: Candidate) -> bool:
    new, was = finding.gist, old.profile.gist
    if new.kind not in standing.SETTLING or new.kind != was.kind:
        return False
    if new.quotes and new.quotes[-1:] == was.quotes[-1:] and new.choice == was.choice and new.subject == was.subject:
        return new.rejected == was.rejected and bool(new.choice or new.rejected)
    known = all(any(within_name(option.name, other.name) for other in was.rejected) for option in new.rejected)
    if not (known or (finding.retold and new.choice)):
        return False
    alike = within_name if finding.replaces < 0.5 else same_name
    if not (alike(new.choice, was.choice) if new.choice and was.choice else new.rejected and not was.choice):
        return False
    subject, other = near.profile.subject, old.profile.subject
    if subject and other and not within_name(subject.text, other.text):
        return subject.cosine(other) > _SAME_SUBJECT or (finding.retold and near.thread == old.event.thread)
    # "We chose uv" names no topic to go by, and is told again in much the same words.
    is_reworded = not subject and near.profile.whole.cosine(old.profile.whole) >= _REWORDED
    # A part of a name may be another thing: "this flat" is not "a flat rate".
    is_a_part = not finding.retold and bool(new.choice and was.choice and not same_name(new.choice, was.choice))
    return is_reworded or near.chances[old.event.thread] >= (_SURELY_ITS_TOPIC if is_a_part else SAME_TOPIC / 2)


def _unbroken(draft: Draft, found: Found, event: EventRecord) -> bool:
    if event.happened_at <= found.happened_at:
        return not standing.successors(draft, event, found.happened_at)
    return all(earlier.happened_at < found.happened_at for earlier in draft.live(event.supersedes))


def add_retelling(draft: Draft, found: Found, event: EventRecord) -> None:
    """An older telling that arrives late is the true origin, and the one that we knew becomes the retelling."""
    origin = next((s for s in draft.sightings_of(event.id) if s.role == "origin"), None)
    is_older = not found.undated and (found.happened_at < event.happened_at or event.undated)
    if (
        origin
        and is_older
        and not found.finding.retold
        and not event.corrected
        and event.origin == found.sighting.detector
    ):
        draft.put(origin.but(role="retelling"))
        earlier = new_event(draft, found, event.thread, event)
        kept = {
            name: getattr(earlier, name) or getattr(event, name) for name in ("rationale", "rejected", "revisit_if")
        }
        kept |= {
            name: max(getattr(earlier, name), getattr(event, name)) for name in ("confidence", "confirmed", "replaces")
        }
        draft.put(earlier.but(supersedes=event.supersedes, **kept))
    else:
        draft.put(found.sighting.but(event=event.id, role="retelling"))


def _attempt_behind(draft: Draft, found: Found, near: Neighbourhood) -> EventRecord | None:
    """The last attempt without an outcome: in the same conversation, or else lately on the outcome's thread."""
    attempts = [
        event
        for event in (candidate.event for candidate in near.events)
        if event.kind == "attempt" and event.failed is None and not draft.linking_to(event.id, "outcome_of")
        if 0 <= (found.sighting.at - event.happened_at).days <= _OUTCOME_DAYS
    ]
    here = [event for event in attempts if is_from(event, found.sighting.conversation)]
    return max(here or [e for e in attempts if e.thread == near.thread], key=lambda e: e.recorded_at, default=None)
