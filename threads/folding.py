"""Arranges a timeline for reading: old periods as their summaries, each of which unfolds to the next level."""

from collections.abc import Sequence
from dataclasses import dataclass

from whythread.threads.views import Event, Period, Summary, Timeline

_COARSEST_FIRST: tuple[Period, ...] = ("year", "month", "week", "day")


@dataclass(frozen=True)
class Fold:
    summary: Summary
    events: list[Event]
    inside: list["Fold | Event"]

    @property
    def label(self) -> str:
        first, last = self.summary.first_day, self.summary.last_day
        if self.summary.period == "year":
            return str(first.year)
        days = (
            "" if self.summary.period == "month" else f"{first.day} " if first == last else f"{first.day}–{last.day} "
        )
        return f"{days}{first:%b %Y}"


def fold(timeline: Timeline, events: Sequence[Event] | None = None) -> list[Fold | Event]:
    """Arranges `events`, by default all of the timeline's."""
    covering = {(summary.period, id_): summary for summary in timeline.summaries for id_ in summary.covers}
    return _fold(timeline.events if events is None else events, covering, _COARSEST_FIRST)


def _fold(
    events: Sequence[Event], covering: dict[tuple[Period, str], Summary], periods: Sequence[Period]
) -> list[Fold | Event]:
    """An event that came after the last dream is covered by nothing, and stands beside the fold of its period."""
    groups: dict[str, tuple[Summary | None, list[Event]]] = {}
    for event in events:
        summary = next((covering[period, event.id] for period in periods if (period, event.id) in covering), None)
        groups.setdefault(summary.id if summary else event.id, (summary, []))[1].append(event)
    items: list[Fold | Event] = []
    for summary, own in groups.values():
        if summary is None or len(own) == 1:  # A summary of one event is no shorter than the event.
            items += own
        else:
            inside = _fold(own, covering, periods[periods.index(summary.period) + 1 :])
            # A level that would unfold to a single fold of the same events is passed over.
            items.append(
                Fold(summary, own, inside[0].inside if len(inside) == 1 and isinstance(inside[0], Fold) else inside)
            )
    return items
