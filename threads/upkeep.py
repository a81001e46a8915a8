"""What must follow from any change to events, in the same change."""

from collections.abc import Iterable

from whythread.detectors import wording
from whythread.storage.records import EventRecord
from whythread.threads.gists import gist_of
from whythread.threads.ledger import Draft
from whythread.threads.standing import SETTLING

_SUMMED_UP = ("thread", "kind", "statement", "choice", "rationale", "rejected", "revisit_if", "failed", "happened_at")
_EVENTS_TITLED_FROM = 12


def keep_up(draft: Draft) -> None:
    changed = [(before, after) for before, after in draft.differences(EventRecord) if _matters(before, after)]
    outdated = {before.id for before, _ in changed if before}
    for thread in {event.thread for pair in changed for event in pair if event}:
        for summary in draft.summaries_of(thread):
            if not outdated.isdisjoint(summary.covers):
                draft.remove(summary)  # The next dream writes it again. Until then the events show.
        _refit(draft, thread)


def title_for(events: Iterable[EventRecord]) -> str:
    ranked = sorted(events, key=lambda event: (event.kind not in SETTLING, not event.confirmed))
    ranked = [event for event in ranked if event.origin in ("claude", "assistant") and event.subject] or ranked
    return wording.title([gist_of(event) for event in ranked[:_EVENTS_TITLED_FROM]])


def _matters(before: EventRecord | None, after: EventRecord) -> bool:
    names = (*_SUMMED_UP, "subject", "confirmed", "retracted", "removed")
    return not before or any(getattr(before, name) != getattr(after, name) for name in names)


def _refit(draft: Draft, id_: str) -> None:
    """A thread that no person has named takes its title from its events, and goes when the last of them does."""
    thread = draft.threads.get(id_)
    if not thread or thread.named:
        return
    if events := draft.events_of(id_):
        draft.put(thread.but(title=title_for(events)))
    elif not thread.state and not draft.all_events_of(id_):
        draft.remove(thread)
