"""What a dream does without asking, because it changes no meaning."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import timedelta

from whythread.storage.records import EventRecord, SightingRecord, SummaryRecord
from whythread.threads import preferences, standing
from whythread.threads.dreaming import rollup
from whythread.threads.dreaming.night import Night
from whythread.threads.dreaming.offering import threads_left_alone
from whythread.threads.ledger import Draft

# Opens a draft that is saved as one change, or in a dry run thrown away.
Edit = Callable[[str], AbstractContextManager[Draft]]

QUIET_BEFORE_DORMANT = timedelta(days=120)
_SUMMARIES_PER_CHANGE = 500


def mark_restated(night: Night, edit: Edit) -> int:
    """A standing decision is known to have held on the day that it was last told again."""
    ledger, latest = night.ledger, {}
    for sighting in sorted(
        (s for s in ledger.all(SightingRecord).values() if s.role == "retelling"), key=lambda s: s.at
    ):
        latest[sighting.event] = sighting.at
    due = [e.id for e in ledger.live(latest) if night.stands(e) and (e.restated_at or e.happened_at) < latest[e.id]]
    if due:
        with edit("mark decisions as restated") as draft:
            for event in draft.live(due):
                draft.put(event.but(restated_at=latest[event.id]))
    return len(due)


def mark_dormant(night: Night, edit: Edit) -> int:
    ledger, kept_off = night.ledger, threads_left_alone(night.ledger)
    quiet = {
        thread.id: last
        for thread in ledger.threads.values()
        if thread.id not in kept_off and standing.thread_status(ledger, thread) == "open"
        if night.now - (last := standing.last_activity(ledger, thread)) > QUIET_BEFORE_DORMANT
    }
    if quiet:
        with edit("mark threads dormant") as draft:
            for id_ in quiet.keys() & draft.threads.keys():
                draft.put(draft.threads[id_].but(dormant_at=quiet[id_]))
    return len(quiet)


def roll_up(night: Night, edit: Edit) -> int:
    threads = sorted(_threads_to_roll(night) - threads_left_alone(night.ledger))
    due = [one for thread in threads for one in rollup.due(night.ledger, thread, night.now)]
    written = 0
    for start in range(0, len(due), _SUMMARIES_PER_CHANGE):
        with edit("roll events up") as draft:
            written += sum(rollup.save(draft, one) for one in due[start : start + _SUMMARIES_PER_CHANGE])
    return written


def _threads_to_roll(night: Night) -> set[str]:
    """Those where something has changed, or come of age, since the last dream."""
    ledger, last = night.ledger, night.last
    if last is None or preferences.changed_since(ledger, last.revision):
        return set(ledger.threads)
    with night.scope.reading() as transaction:
        lost = transaction.entities.removed_since(SummaryRecord, last.revision)
        gone = transaction.entities.removed_since(EventRecord, last.revision)
    changed = [*gone, *(event for event in ledger.events.values() if event.revision > last.revision)]
    threads = {one.thread for one in lost} | {event.thread for event in changed}
    threads |= {earlier.thread for event in changed for earlier in ledger.live(event.supersedes)}
    aged = {
        day
        for day in {e.happened_at.date() for e in ledger.events.values()}
        if rollup.comes_of_age(day, last.now, night.now)
    }
    return (
        threads | {e.thread for e in ledger.events.values() if e.happened_at.date() in aged}
    ) & ledger.threads.keys()
