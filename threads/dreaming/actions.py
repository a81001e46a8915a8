"""What accepting each kind of suggestion does. None of it loses a word."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from whythread.detectors.words import same_name
from whythread.storage.records import EventRecord, Evidence, RejectedOption, SuggestionRecord
from whythread.threads import arranging, editing, lookup, standing
from whythread.threads.ledger import LINKS, Draft, new_id


def carry_out(draft: Draft, suggestion: SuggestionRecord) -> None:
    arguments = dict(suggestion.action)
    _ACTIONS[arguments.pop("do")](draft, suggestion, **arguments)


def _merge_events(draft: Draft, _: SuggestionRecord, keep: str, drop: str) -> None:
    """The first takes in all that the second says. The second is retracted, and so can still be looked up."""
    kept, dropped = lookup.find_event(draft, keep), lookup.find_event(draft, drop)
    links = {link: _without((*getattr(kept, link), *getattr(dropped, link)), keep, drop) for link in LINKS}
    merged = kept.but(
        **links,
        choice=kept.choice or dropped.choice,
        rationale=_joined(kept.rationale, dropped.rationale),
        revisit_if=_joined(kept.revisit_if, dropped.revisit_if),
        rejected=_pooled((*kept.rejected, *standing.rejected_by(draft, dropped))),
        aliases=_without((*kept.aliases, *dropped.aliases, dropped.statement), kept.statement),
        evidence=tuple(dict.fromkeys((*kept.evidence, *dropped.evidence))),
        restated_at=max(dropped.happened_at, kept.restated_at or dropped.happened_at),
        corrected=True,
    )
    draft.put(dropped.but(retracted=True, corrected=True, relates_to=(keep,)))
    editing.put_linked(draft, merged)
    for link in ("depends_on", "outcome_of", "relates_to"):
        for other in draft.linking_to(drop, link):
            editing.put_linked(draft, other.but(**{link: _without((*getattr(other, link), keep), drop, other.id)}))
    for sighting in draft.sightings_of(drop):
        if sighting.role != "origin":
            draft.put(sighting.but(event=keep))


def _merge_threads(draft: Draft, _: SuggestionRecord, source: str, target: str) -> None:
    arranging.merge_into(draft, lookup.find_thread(draft, source), lookup.find_thread(draft, target))


def _move(draft: Draft, _: SuggestionRecord, event: str, thread: str) -> None:
    arranging.move(draft, [lookup.find_event(draft, event)], lookup.find_thread(draft, thread))


def _link(draft: Draft, _: SuggestionRecord, events: list[str]) -> None:
    for event in draft.live(events):
        draft.put(event.but(relates_to=_without((*event.relates_to, *events), event.id), corrected=True))


def _supersede(draft: Draft, _: SuggestionRecord, new: str, old: str) -> None:
    event = lookup.find_event(draft, new)
    editing.put_linked(draft, event.but(supersedes=_without((*event.supersedes, old)), corrected=True))


def _note(draft: Draft, suggestion: SuggestionRecord, statement: str, topic: str | None, on: str | None) -> None:
    now = datetime.now(UTC)
    cited = (grounds.model_dump(exclude={"event"}) for grounds in suggestion.evidence if grounds.message)
    event = EventRecord(
        id=new_id("e"),
        thread=lookup.find_event(draft, on).thread if on else editing.thread_titled(draft, topic or "Notes").id,
        kind="note",
        statement=statement,
        relates_to=(on,) if on else (),
        happened_at=now,
        recorded_at=now,
        # A tool's error is in no message's text, so it is no quote.
        evidence=() if suggestion.kind == "failing_tool" else tuple(Evidence(**one) for one in cited),
        origin="dream",
        corrected=True,
    )
    draft.put(event)


def _pooled(options: tuple[RejectedOption, ...]) -> tuple[RejectedOption, ...]:
    pooled: list[RejectedOption] = []
    for option in options:
        place = next((n for n, known in enumerate(pooled) if same_name(known.option, option.option)), None)
        if place is None:
            pooled.append(option)
        else:
            known = pooled[place]
            names = _without((*known.aliases, *option.aliases, option.option), known.option)
            pooled[place] = RejectedOption(
                option=known.option, reason=_joined(known.reason, option.reason), aliases=names
            )
    return tuple(pooled)


def _joined(one: str | None, other: str | None) -> str | None:
    return f"{one}; {other}" if one and other and other not in one else one or other


def _without(ids: tuple[str, ...], *unwanted: str) -> tuple[str, ...]:
    return tuple(id_ for id_ in dict.fromkeys(ids) if id_ not in unwanted)


_ACTIONS: dict[str, Callable[..., Any]] = {
    "merge_events": _merge_events,
    "merge_threads": _merge_threads,
    "move": _move,
    "link": _link,
    "supersede": _supersede,
    "note": _note,
}
