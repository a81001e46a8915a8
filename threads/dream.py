"""The nightly pass over one space. It works on a snapshot, writes in small steps, and always leaves a report."""

import logging
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from whythread.storage.records import DreamRecord, Entity
from whythread.threads import browse, rollup, standing, views
from whythread.threads.claude import work
from whythread.threads.errors import WhythreadError
from whythread.threads.ledger import Ledger, new_id
from whythread.threads.requests import DreamRequest, Paging
from whythread.threads.scope import Scope

log = logging.getLogger(__name__)

QUIET_BEFORE_DORMANT = timedelta(days=120)
_SUMMARIES_PER_CHANGE = 500


@dataclass
class Tally:
    summaries: int = 0
    dormant: int = 0
    failures: list[str] = field(default_factory=list)


def dream(scope: Scope, request: DreamRequest, *, nightly: bool = False) -> views.DreamReport:
    """A second dream on the same space waits for the first. Nobody waits for a `nightly` one, so it uses batches."""
    with scope.holding("dream"):
        started_at = datetime.now(UTC)
        now, tally = request.now or started_at, Tally()
        scope = scope.acting_as(scope.who, "dream", new_id("dream-"))
        ledger = scope.ledger()
        with scope.reading() as transaction:
            last = next(iter(transaction.dreams.latest(1, status="done")), None)
        try:
            _roll_up(scope, ledger, now, last, tally)
            _mark_dormant(scope, ledger, now, tally)
            if scope.core.settings.with_claude:
                tally.failures += work.rewrite_summaries(scope, in_batch=nightly)
        except WhythreadError as error:
            tally.failures.append(str(error))
        except Exception as error:
            log.exception("dream failed", extra={"space": scope.space})
            tally.failures.append(f"an internal error ({type(error).__name__}); the log has its place")
        return _leave_report(scope, ledger, started_at, now, tally)


def reports(scope: Scope, paging: Paging) -> views.Page[views.DreamReport]:
    """Newest first."""
    with scope.reading() as transaction:
        found = transaction.dreams.latest(paging.limit + 1, before=browse.numbered_cursor(paging))
    items = [views.DreamReport.model_validate(record.report) for record in found[: paging.limit]]
    return views.Page(items=items, next=items[-1].id if len(found) > len(items) else None)


def _roll_up(scope: Scope, ledger: Ledger, now: datetime, last: DreamRecord | None, tally: Tally) -> None:
    due = [one for thread in _threads_to_roll(scope, ledger, now, last) for one in rollup.due(ledger, thread, now)]
    for start in range(0, len(due), _SUMMARIES_PER_CHANGE):
        with scope.editing("roll events up") as draft:
            tally.summaries += sum(rollup.save(draft, one) for one in due[start : start + _SUMMARIES_PER_CHANGE])


def _threads_to_roll(scope: Scope, ledger: Ledger, now: datetime, last: DreamRecord | None) -> list[str]:
    if last is None:
        return list(ledger.threads)
    with scope.reading() as transaction:
        written: list[Entity] = transaction.entities.since(last.revision)
    changed = {getattr(entity, "thread", None) for entity in written}
    changed |= {other.thread for entity in written for other in ledger.live(getattr(entity, "supersedes", ()))}
    days = {event.happened_at.date() for event in ledger.events.values()}
    aged = {day for day in days if rollup.comes_of_age(day, last.now, now)}
    changed |= {event.thread for event in ledger.events.values() if event.happened_at.date() in aged}
    return [thread for thread in ledger.threads if thread in changed]


def _mark_dormant(scope: Scope, ledger: Ledger, now: datetime, tally: Tally) -> None:
    quiet = {
        thread.id: last
        for thread in ledger.threads.values()
        if standing.thread_status(ledger, thread) == "open"
        and now - (last := standing.last_activity(ledger, thread)) > QUIET_BEFORE_DORMANT
    }
    if quiet:
        with scope.editing("mark threads dormant") as draft:
            for id_ in quiet.keys() & draft.threads.keys():
                draft.put(draft.threads[id_].but(dormant_at=quiet[id_]))
                tally.dormant += 1


def _leave_report(scope: Scope, ledger: Ledger, started_at: datetime, now: datetime, tally: Tally) -> views.DreamReport:
    with scope.writing() as transaction:
        number = next((last.number for last in transaction.dreams.latest(1)), 0) + 1
        report = views.DreamReport(
            id=str(number),
            started_at=started_at,
            now=now,
            status="failed" if tally.failures else "done",
            text=_in_words(tally),
            batch=scope.batch if transaction.changes.numbers_in(scope.batch or "") else None,
            **vars(tally),
        )
        if transaction.space.epoch:
            record = DreamRecord(
                number=number,
                started_at=started_at,
                now=now,
                revision=ledger.revision,
                status=report.status,
                report=report.model_dump(mode="json"),
            )
            transaction.dreams.save(record)
    return report


def _in_words(tally: Tally) -> str:
    counts = {"summaries written": tally.summaries, "threads marked dormant": tally.dormant}
    done = "; ".join(f"{what}: {count}" for what, count in counts.items() if count).capitalize()
    failed = f"Failed, because {'; '.join(tally.failures)}" if tally.failures else ""
    return ". ".join(part for part in (done, failed) if part) + "." if done or failed else "Nothing to do."
