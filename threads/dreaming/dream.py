"""The nightly pass over one space. It works on a snapshot, writes in small steps, and always leaves a report.

Each step can be run again, and a dream moves the space's mark only at its end. So one that is killed leaves the space
whole, and the next finishes its work.
"""

import contextlib
import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

from whythread.storage.records import DreamRecord, SuggestionRecord
from whythread.threads import meanings, preferences, views
from whythread.threads.claude import learning, summarising, work
from whythread.threads.dreaming import chores, offering, patterns, review, staleness, tidying
from whythread.threads.dreaming.night import Night
from whythread.threads.errors import Conflict, InvalidInput, WhythreadError, trace
from whythread.threads.forgetting import forget
from whythread.threads.ledger import Draft, new_id
from whythread.threads.paging import numbered_cursor
from whythread.threads.requests import DreamRequest, Paging
from whythread.threads.scope import Scope

log = logging.getLogger(__name__)


@dataclass
class Tally:
    summaries: int = 0
    dormant: int = 0
    restated: int = 0
    suggestions: list[views.Suggestion] = field(default_factory=list)
    applied: int = 0
    queued: int = 0
    follow_ups: list[views.FollowUp] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def dream(scope: Scope, request: DreamRequest, *, nightly: bool = False) -> views.DreamReport:
    """A second dream on the same space waits for the first. Nobody waits for a `nightly` one, so it uses batches."""
    with scope.holding("dream"):
        started_at, tally = datetime.now(UTC), Tally()
        if not request.dry_run:
            with _reported(scope, tally):
                forget.expire(scope.acting_as(scope.who, "dream"))
            with _reported(scope, tally):
                meanings.drop_outdated(scope)
        night = _snapshot(scope.acting_as(scope.who, "dream", new_id("dream-")), request.now or started_at)
        edit = _rehearsal(night) if request.dry_run else partial(_editing, night)
        with _reported(scope, tally):
            tally.restated = chores.mark_restated(night, edit)
            tally.dormant = chores.mark_dormant(night, edit)
            tally.summaries = chores.roll_up(night, edit)
        lessons: list[SuggestionRecord] = []
        if scope.core.settings.with_claude and not request.dry_run:
            with _reported(scope, tally):
                lessons = _ask_claude(night, tally, in_batch=nightly)
        with _reported(scope, tally):
            _suggest(night, edit, lessons, tally)
            if not request.dry_run:
                _apply_unasked(night, tally)
        return _report(night, started_at, tally, dry_run=request.dry_run)


def reports(scope: Scope, paging: Paging) -> views.Page[views.DreamReport]:
    """Newest first."""
    with scope.reading() as transaction:
        found = transaction.dreams.latest(paging.limit + 1, before=numbered_cursor(paging))
    items = [views.DreamReport.model_validate(record.report) for record in found[: paging.limit]]
    return views.Page(items=items, next=items[-1].id if len(found) > len(items) else None)


def _snapshot(scope: Scope, now: datetime) -> Night:
    with scope.reading() as transaction:
        last = next(iter(transaction.dreams.latest(1, status="done")), None)
        unread = transaction.messages.lowest_pending() or transaction.space.last_message + 1
        return Night(scope, scope.ledger(transaction), now, last, unread - 1)


@contextlib.contextmanager
def _editing(night: Night, action: str) -> Iterator[Draft]:
    """If our claim has lapsed and something was forgotten meanwhile, the snapshot must not write it back."""
    with night.scope.editing(action) as draft:
        if draft.epoch != night.ledger.epoch:
            raise Conflict("the space was rewritten while it dreamt")
        yield draft


def _rehearsal(night: Night) -> chores.Edit:
    draft = Draft(night.ledger)
    return lambda _action: contextlib.nullcontext(draft)


@contextlib.contextmanager
def _reported(scope: Scope, tally: Tally) -> Iterator[None]:
    """A step that fails goes into the report, and does not keep the others from running."""
    try:
        yield
    except WhythreadError as error:
        tally.failures.append(str(error))
    except Exception as error:  # noqa: BLE001
        log.error("the dream of space %s failed: %s", scope.space, trace(error))
        tally.failures.append(f"of an internal error ({type(error).__name__}); the log has its place")


def _ask_claude(night: Night, tally: Tally, *, in_batch: bool) -> list[SuggestionRecord]:
    scope, kept_off = night.scope, offering.threads_left_alone(night.ledger)
    tally.failures += work.run_errands(
        scope,
        lambda out: [*summarising.errands(scope.ledger(), {*out, *kept_off}), *learning.errands(night, out)],
        in_batch=in_batch,
    )
    return learning.weigh(night)


def _suggest(night: Night, edit: chores.Edit, lessons: list[SuggestionRecord], tally: Tally) -> None:
    found = offering.worth_offering(
        night, [*tidying.find(night), *staleness.find(night), *patterns.find(night), *lessons]
    )
    with edit("make suggestions") as draft:
        offered = offering.offer(draft, found)
    stored = draft.all(SuggestionRecord).values()
    tally.suggestions = [review.suggestion_view(draft, one) for one in offered]
    tally.queued = sum(review.status_of(draft, one) == "queued" for one in stored)
    follow_ups = (patterns.follow_up(night, one) for one in stored if one.status == "accepted" and one.pattern)
    tally.follow_ups = [follow_up for follow_up in follow_ups if follow_up]


def _apply_unasked(night: Night, tally: Tally) -> None:
    """Only tonight's: one that a person has reverted waits for them."""
    kinds = preferences.of(night.ledger).auto_apply
    for place, suggestion in enumerate(tally.suggestions):
        if suggestion.kind in kinds:
            with contextlib.suppress(Conflict, InvalidInput):  # An earlier one has overtaken it.
                (tally.suggestions[place],) = review.accept(night.scope, [suggestion.number])
                tally.applied += 1


def _report(night: Night, started_at: datetime, tally: Tally, *, dry_run: bool) -> views.DreamReport:
    scope = night.scope
    with scope.writing() as transaction:
        number = next((last.number for last in transaction.dreams.latest(1)), 0) + 1
        report = views.DreamReport(
            id=str(number),
            started_at=started_at,
            now=night.now,
            status="failed" if tally.failures else "done",
            dry_run=dry_run,
            text="A dry run, which changed nothing. " * dry_run + _in_words(tally),
            batch=scope.batch if transaction.changes.numbers_in(scope.batch or "") else None,
            **vars(tally),
        )
        if transaction.space.epoch == night.ledger.epoch != "" and not dry_run:
            record = DreamRecord(
                number=number,
                started_at=started_at,
                now=night.now,
                revision=night.ledger.revision,
                last_message=night.last_message,
                status=report.status,
                report=report.model_dump(mode="json"),
            )
            transaction.dreams.save(record)
    return report


def _in_words(tally: Tally) -> str:
    counts = {
        "summaries written": tally.summaries,
        "threads marked dormant": tally.dormant,
        "decisions marked as restated": tally.restated,
        "new suggestions": len(tally.suggestions),
        "applied without asking": tally.applied,
    }
    parts = ["; ".join(f"{what}: {count}" for what, count in counts.items() if count).capitalize()]
    parts += [f"Failed, because {'; '.join(dict.fromkeys(tally.failures))}"] if tally.failures else []
    told = ". ".join(filter(None, parts)) or "Nothing to do"
    return f"{told}." + (f" {tally.queued} more suggestions wait for room." if tally.queued else "")
