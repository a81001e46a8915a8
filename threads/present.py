"""Turns stored records into what callers see."""

from datetime import datetime

from whythread.storage.records import EventRecord, ThreadRecord
from whythread.threads import standing, views
from whythread.threads.ledger import Ledger


def event_view(ledger: Ledger, event: EventRecord, as_of: datetime | None = None) -> views.Event:
    retold = (s for s in ledger.sightings_of(event.id) if s.role == "retelling" and (as_of is None or s.at <= as_of))
    later = standing.successors(ledger, event, as_of)
    derived = {
        "status": standing.status_of(ledger, event, as_of),
        "superseded_by": [other.id for other in later],
        "supersedes": [other.id for other in standing.predecessors(ledger, event)],
        "rejected": standing.rejected_by(ledger, event),
        "evidence": list(dict.fromkeys((*event.evidence, *(sighting.evidence[0] for sighting in retold)))),
    }
    for link in ("depends_on", "outcome_of", "relates_to"):
        if targets := getattr(event, link):
            derived[link] = [other.id for other in ledger.live(targets)]
    return views.Event.model_validate(vars(event) | derived)


def objection_view(ledger: Ledger, bar: standing.Bar) -> views.Objection:
    return views.Objection(event=event_view(ledger, bar.event), option=bar.option.option, reason=bar.reason)


def thread_view(ledger: Ledger, thread: ThreadRecord, as_of: datetime | None = None) -> views.Thread:
    events = ledger.events_of(thread.id, as_of)
    return views.Thread(
        id=thread.id,
        title=thread.title,
        status=standing.thread_status(ledger, thread),
        version=thread.version,
        holds=[event.statement for event in standing.holding(ledger, thread.id, as_of) if event.confirmed],
        event_count=len(events),
        first_at=events[0].happened_at if events else thread.created_at,
        last_at=standing.last_activity(ledger, thread),
        merged_into=thread.merged_into,
    )


def timeline_view(ledger: Ledger, thread: ThreadRecord, as_of: datetime | None = None) -> views.Timeline:
    bars = [bar for bar in standing.ruled_out(ledger, thread.id, as_of) if bar.event.confirmed]
    # A summary tells how things stand today, so a view of the past has none.
    summaries = sorted(ledger.summaries_of(thread.id), key=lambda s: (s.first_day, s.last_day)) if as_of is None else []
    return views.Timeline(
        **vars(thread_view(ledger, thread, as_of)),
        ruled_out=[views.RuledOut(event=b.event.id, option=b.option.option, reason=b.reason) for b in bars],
        events=[event_view(ledger, event, as_of) for event in ledger.events_of(thread.id, as_of)],
        summaries=[views.Summary.model_validate(summary) for summary in summaries],
    )
