"""The plain summary of a period: what cannot be reconstructed, whole, and the routine cut down."""

from collections import Counter
from collections.abc import Sequence

from whythread.detectors.measurements import series_in
from whythread.detectors.prose import shorten
from whythread.detectors.words import terms
from whythread.threads.views import Event, Period

# The share of the routine's length that each level may spend on samples of it.
_SAMPLED: dict[Period, float] = {"day": 0.5, "week": 0.2, "month": 0.08, "year": 0.03}
_MOST_SAMPLES: dict[Period, int] = {"day": 6, "week": 5, "month": 4, "year": 3}


def plain_summary(events: Sequence[Event], period: Period) -> str:
    failed = {attempt for event in events if event.failed for attempt in event.outcome_of}
    essential = [event for event in events if event.id in failed or is_essential(event)]
    routine = [event.statement for event in events if not (event.id in failed or is_essential(event))]
    lines = [_line(event) for event in essential]
    lines += [series.text for series in series_in(routine)]
    if routine:
        samples = _samples(routine, int(sum(map(len, routine)) * _SAMPLED[period]), _MOST_SAMPLES[period])
        count = f"{len(routine)} note{'s' * (len(routine) > 1)}"
        lines.append(f"{count}: {'; '.join(samples)}" if samples else count)
    return "\n".join(lines)


def is_essential(event: Event) -> bool:
    """An attempt's outcome may lie in another period, so every attempt is kept."""
    return event.kind not in ("note", "outcome") or bool(event.failed or event.rejected or event.revisit_if)


def essentials(events: Sequence[Event]) -> list[str]:
    """The words that no summary of these events may drop."""
    standing = [event for event in events if event.status == "active"]
    return [
        *(
            event.choice or event.statement
            for event in standing
            if is_essential(event) and (event.choice or not event.rejected)
        ),
        *(rejected.option for event in events for rejected in event.rejected),
        *(event.revisit_if for event in standing if event.revisit_if),
    ]


def _line(event: Event) -> str:
    label = "Superseded" if event.status == "superseded" else "Failed" if event.failed else None
    label = label or {"attempt": "Tried"}.get(event.kind) or (None if event.confirmed else "Unconfirmed")
    parts = [f"{label}: {event.statement}" if label else event.statement]
    if event.choice and event.choice.casefold() not in event.statement.casefold():
        parts.append(f"Choice: {event.choice}")
    if event.rationale and event.rationale not in event.statement:
        parts.append(f"Why: {event.rationale}")
    options = [
        f"{rejected.option} ({rejected.reason})" if rejected.reason else rejected.option
        for rejected in event.rejected
        if rejected.reason or rejected.option not in event.statement
    ]
    if options:
        parts.append(f"Ruled out: {'; '.join(options)}")
    if event.revisit_if:
        parts.append(f"Revisit: {event.revisit_if}")
    return " ".join(" ".join(part.split()) + ("" if part[-1] in ".!?…" else ".") for part in parts)


def _samples(notes: list[str], budget: int, most: int) -> list[str]:
    """The notes that say the most that the others do not, in their own order."""
    words = {note: terms(note) for note in notes}
    spread = Counter(term for note in notes for term in words[note])
    rarest = sorted(words, key=lambda note: -sum(1 / spread[term] for term in words[note] if not term[0].isdigit()))
    chosen: dict[str, str] = {}
    for note in rarest[:most]:
        if budget >= 24:
            chosen[note] = shorten(note, min(budget, 120)).rstrip(".")
            budget -= len(chosen[note]) + 2
    return [chosen[note] for note in words if note in chosen]
