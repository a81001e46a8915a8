"""What holds, what is ruled out, and how a thread stands. All of it follows from the events, and none is stored."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import cast

from whythread.detectors.words import Names, same_name, within_name
from whythread.storage.records import EventRecord, RejectedOption, ThreadRecord
from whythread.threads.ledger import Ledger, in_time
from whythread.threads.views import EventStatus, ThreadStatus

SETTLING = ("decision", "rejection")


@dataclass(frozen=True)
class Bar:
    """An option that an event rules out."""

    event: EventRecord
    option: RejectedOption

    @property
    def reason(self) -> str | None:
        """Where nothing was said against the option itself, it lost to what was said for the choice."""
        return self.option.reason or self.event.rationale


def successors(ledger: Ledger, event: EventRecord, as_of: datetime | None = None) -> list[EventRecord]:
    """An unconfirmed event supersedes nothing until a person confirms it."""
    later = ledger.linking_to(event.id, "supersedes")
    return later and [other for other in later if other.confirmed and (as_of is None or other.happened_at <= as_of)]


def predecessors(ledger: Ledger, event: EventRecord) -> list[EventRecord]:
    return ledger.live(event.supersedes) if event.supersedes and event.confirmed else []


def status_of(ledger: Ledger, event: EventRecord, as_of: datetime | None = None) -> EventStatus:
    return "retracted" if event.retracted else "superseded" if successors(ledger, event, as_of) else "active"


def holding(ledger: Ledger, thread: str, as_of: datetime | None = None) -> list[EventRecord]:
    """The thread's decisions and rejections that nothing has superseded, oldest first."""
    return [e for e in ledger.events_of(thread, as_of) if e.kind in SETTLING and not successors(ledger, e, as_of)]


def rejected_by(ledger: Ledger, event: EventRecord) -> list[RejectedOption]:
    """What the event turns down in words, and the choices that it abandons by superseding them."""
    options = list(event.rejected)
    for earlier in predecessors(ledger, event):
        named = (within_name(earlier.choice or "", option.option) for option in options)
        if earlier.choice and not any(named) and not same_name(earlier.choice, event.choice or ""):
            options.append(RejectedOption(option=earlier.choice))
    return options


def ruled_out(ledger: Ledger, thread: str, as_of: datetime | None = None) -> list[Bar]:
    """Each option that stands rejected, abandoned, or tried and failed, and that no later decision brought back."""
    events = ledger.events_of(thread, as_of)
    chosen = [event for event in events if event.kind == "decision" and event.choice and event.confirmed]
    choices = Names([event.choice or "" for event in chosen])

    def is_back(bar: Bar) -> bool:
        again = (chosen[n] for name in (bar.option.option, *bar.option.aliases) for n in choices.within(name))
        return any(in_time(decision) > in_time(bar.event) for decision in again)

    return [bar for event in events for bar in bars_of(ledger, event, as_of) if not is_back(bar)]


def thread_status(ledger: Ledger, thread: ThreadRecord) -> ThreadStatus:
    if thread.state in ("closed", "merged"):
        return cast("ThreadStatus", thread.state)
    if thread.state != "open" and not _recurs(ledger, thread):
        return "candidate"
    return "dormant" if thread.dormant_at and last_activity(ledger, thread) <= thread.dormant_at else "open"


def last_activity(ledger: Ledger, thread: ThreadRecord) -> datetime:
    events = ledger.events_of(thread.id)
    sighted = (sighting.at for event in events for sighting in ledger.sightings_of(event.id))
    return max((*sighted, *(event.happened_at for event in events)), default=thread.created_at)


def _recurs(ledger: Ledger, thread: ThreadRecord) -> bool:
    """It has come up twice and holds a decision or an attempt. A day's recorded events count as one conversation."""
    events = ledger.events_of(thread.id)
    if not any(event.kind in (*SETTLING, "attempt") for event in events):
        return False
    occasions: set[object] = set()
    for event in events:
        cited = {sighting.conversation for sighting in ledger.sightings_of(event.id)}
        cited |= {evidence.conversation for evidence in event.evidence}
        occasions |= cited or {event.happened_at.date()}
        if len(occasions) > 1:
            return True
    return False


def bars_of(ledger: Ledger, event: EventRecord, as_of: datetime | None = None) -> Iterator[Bar]:
    if event.rejected or event.supersedes:
        yield from (Bar(event, option) for option in rejected_by(ledger, event))
    if event.kind == "attempt" and event.choice:
        outcomes = [o for o in ledger.linking_to(event.id, "outcome_of") if as_of is None or o.happened_at <= as_of]
        verdict = next((told for told in reversed([event, *outcomes]) if told.failed is not None), None)
        if verdict and verdict.failed:
            yield Bar(event, RejectedOption(option=event.choice, reason=verdict.rationale or verdict.statement))
