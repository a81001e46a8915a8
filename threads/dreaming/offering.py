"""Chooses which of a night's suggestions a person sees: never a declined one, and only so many at a time."""

from collections.abc import Iterable

from whythread.detectors.words import share_named, terms
from whythread.storage.records import SuggestionRecord
from whythread.threads import preferences
from whythread.threads.dreaming import review
from whythread.threads.dreaming.night import Night
from whythread.threads.dreaming.patterns import ALIKE
from whythread.threads.ledger import Draft, Ledger
from whythread.threads.meanings import meanings_of

PENDING_AT_MOST = 20
_KEPT_PER_NIGHT = 500
_FOCUS_WEIGHT = 1.0


def worth_offering(night: Night, found: Iterable[SuggestionRecord]) -> list[SuggestionRecord]:
    """Best first. What lies in the space's focus comes before all else."""
    wishes, kept_off = preferences.of(night.ledger), threads_left_alone(night.ledger)
    worth: dict[str, SuggestionRecord] = {}
    for suggestion in sorted(found, key=lambda one: -one.weight):
        titles = {
            event.thread: night.ledger.threads[event.thread].title for event in night.ledger.live(suggestion.rests_on)
        }
        told = " ".join([suggestion.text, *titles.values()])
        unwanted = any(name == suggestion.kind or share_named(name, told) == 1 for name in wishes.leave_alone)
        if suggestion.evidence and not unwanted and kept_off.isdisjoint(titles):
            id_ = _same_as(night, suggestion, [*night.ledger.all(SuggestionRecord).values(), *worth.values()])
            boost = _FOCUS_WEIGHT * bool(wishes.focus and terms(wishes.focus) & terms(told))
            worth.setdefault(id_, suggestion.but(id=id_, weight=suggestion.weight + boost))
    return sorted(worth.values(), key=lambda one: -one.weight)[:_KEPT_PER_NIGHT]


def offer(draft: Draft, found: Iterable[SuggestionRecord]) -> list[SuggestionRecord]:
    """Queue what is new, refresh what waits, and give those that there is now room for."""
    stored = draft.all(SuggestionRecord)
    for suggestion in found:
        known = stored.get(suggestion.id)
        if known is None or review.status_of(draft, known) == "outdated":
            draft.put(suggestion.but(number=known.number if known else 0))
        elif known.status in ("pending", "queued") and known.pattern:
            draft.put(suggestion.but(status=known.status, number=known.number))
    statuses = {id_: review.status_of(draft, one) for id_, one in stored.items()}
    room = PENDING_AT_MOST - sum(status == "pending" for status in statuses.values())
    queued = sorted(
        (stored[id_] for id_, status in statuses.items() if status == "queued"), key=lambda one: (-one.weight, one.text)
    )
    last = max((one.number for one in stored.values()), default=0)
    return [draft.put(one.but(status="pending", number=last + n)) for n, one in enumerate(queued[: max(room, 0)], 1)]


def threads_left_alone(ledger: Ledger) -> set[str]:
    names = {name.casefold() for name in preferences.of(ledger).leave_alone}
    return {thread.id for thread in ledger.threads.values() if thread.id in names or thread.title.casefold() in names}


def _same_as(night: Night, suggestion: SuggestionRecord, known: list[SuggestionRecord]) -> str:
    """The id that it goes by. A remark in other words, or on the same evidence, is the suggestion that we know."""
    if not suggestion.pattern or "said" not in suggestion.pattern:
        return suggestion.id
    others = [one for one in known if one.pattern and "said" in one.pattern]
    said, *sayings = meanings_of(
        night.scope, night.ledger, [(one.pattern or {})["said"] for one in (suggestion, *others)]
    )
    for other, saying in zip(others, sayings, strict=True):
        if said.cosine(saying) >= ALIKE or len(set(suggestion.evidence) & set(other.evidence)) > 1:
            return other.id
    return suggestion.id
