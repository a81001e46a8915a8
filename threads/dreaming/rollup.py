"""Rolls a thread's ageing events up into summaries of days, weeks, months and years. The events stay."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta

import pendulum

from whythread.storage.records import SummaryRecord
from whythread.threads.digests import digest
from whythread.threads.dreaming.summaries import plain_summary
from whythread.threads.ledger import Draft, Ledger
from whythread.threads.present import event_view
from whythread.threads.views import Event, Period

# How many days after its end a period is rolled up.
AGES: dict[Period, int] = {"day": 7, "week": 28, "month": 90, "year": 180}


@dataclass(frozen=True)
class RollUp:
    summary: SummaryRecord
    events: list[Event]


def due(ledger: Ledger, thread: str, now: datetime) -> Iterator[RollUp]:
    """The summaries that are missing, or whose events have changed."""
    events = [event_view(ledger, event) for event in ledger.events_of(thread) if not event.undated]
    stored = ledger.all(SummaryRecord)
    for period, age in AGES.items():
        periods: dict[tuple[date, date], list[Event]] = {}
        for event in events:
            periods.setdefault(days_of(period, event.happened_at.date()), []).append(event)
        for (first_day, last_day), own in periods.items():
            old = stored.get(id_ := f"{thread}-{period}-{first_day}")
            if old or (now.date() - last_day).days > age:
                source = digest([(e.id, e.status, e.confirmed, e.rejected) for e in own])
                if not old or old.digest != source:
                    summary = SummaryRecord(
                        id=id_,
                        thread=thread,
                        period=period,
                        first_day=first_day,
                        last_day=last_day,
                        text=plain_summary(own, period),
                        covers=tuple(event.id for event in own),
                        origin="plain",
                        digest=source,
                    )
                    yield RollUp(summary, own)


def save(draft: Draft, roll_up: RollUp) -> bool:
    """Unless one of its events has changed meanwhile. One added meanwhile is covered by the next dream."""
    unchanged = all((now := draft.events.get(e.id)) and now.version == e.version for e in roll_up.events)
    if unchanged:
        draft.put(roll_up.summary)
    return unchanged


def comes_of_age(day: date, last_run: datetime, now: datetime) -> bool:
    """Whether some period around a day has become old enough between two dreams."""
    return any(
        last_run.date() <= days_of(period, day)[1] + timedelta(days=age) < now.date() for period, age in AGES.items()
    )


@functools.lru_cache(20_000)
def days_of(period: Period, day: date) -> tuple[date, date]:
    """The period's first and last day, in UTC. A week ends with its month, so that each level nests in the next."""
    moment = pendulum.date(day.year, day.month, day.day)
    first, last = moment.start_of(period), moment.end_of(period)
    if period == "week":
        first, last = max(first, moment.start_of("month")), min(last, moment.end_of("month"))
    return date.fromordinal(first.toordinal()), date.fromordinal(last.toordinal())
