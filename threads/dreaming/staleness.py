"""Suggests a second look at decisions that contradict each other, lost their premise, or have come due."""

from collections.abc import Iterator

from whythread.detectors import dates
from whythread.detectors.meaning import Meaning
from whythread.detectors.prose import SEGMENT_CHARS, own_words, sentences
from whythread.detectors.words import same_name, share_named, terms, within_name
from whythread.storage.records import EventRecord, Grounds, SuggestionRecord
from whythread.threads import graph, passages, standing, succession
from whythread.threads.dreaming.night import Night, note, quoted, said_in
from whythread.threads.ledger import in_time
from whythread.threads.shortlist import Candidate, candidates, nearest_events

# That two decisions are on the same matter, where nothing in the later one's wording said that it was a change.
_MAY_SUPERSEDE = 0.8
# Above the bar of `check`: here every new message gets a try.
_MET = 0.6
_RIVALS, _NEWS_TRIED, _SENTENCES_TRIED = 8, 3, 6


def find(night: Night) -> Iterator[SuggestionRecord]:
    for event in night.new_events:
        if night.stands(event):
            yield from _contradictions(night, event)
        for premise in standing.predecessors(night.ledger, event):
            yield from _fallen(night, premise, event)
    waiting = [
        event
        for event in night.ledger.events.values()
        if event.revisit_if and not event.retracted and night.stands(event)
    ]
    for event in waiting:
        yield from _due(night, event)


def _contradictions(night: Night, event: EventRecord) -> Iterator[SuggestionRecord]:
    """However often the earlier one was retold, it is the later decision that is offered to stand."""
    held = [other for other in standing.holding(night.ledger, event.thread) if other.confirmed]
    place = held.index(event)
    pairs = [
        (event, held[max(place - _RIVALS, 0) : place]),
        *((later, [event]) for later in held[place + 1 : place + 3]),
    ]
    for later, rivals in pairs:
        rivals = [
            rival for rival in rivals if not same_name(rival.choice or rival.statement, later.choice or later.statement)
        ]
        (new,) = candidates(night.scope, night.ledger, [later])
        chances = succession.chances(night.scope, night.ledger, new, rivals)
        scored = [
            (max(chance * _on_one_subject(later, rival), _clash(later, rival)), rival)
            for chance, rival in zip(chances, rivals, strict=True)
        ]
        chance, earlier = max(scored, key=lambda pair: pair[0], default=(0, event))
        if chance >= _MAY_SUPERSEDE:
            text = f"{quoted(earlier.statement)} and the later {quoted(later.statement)} may not both hold."
            text += " Let the later supersede the earlier?"
            action = {"do": "supersede", "new": later.id, "old": earlier.id}
            yield night.suggest(
                "contradiction", sorted((earlier.id, later.id)), text, action, 0.6 + chance / 3, events=[earlier, later]
            )


def _on_one_subject(one: EventRecord, other: EventRecord) -> bool:
    return not (one.subject and other.subject) or bool(terms(one.subject) & terms(other.subject))


def _clash(later: EventRecord, earlier: EventRecord) -> float:
    """One rules out what the other chose, or they say one thing of two different choices."""
    if earlier.choice and any(within_name(earlier.choice, option.option) for option in later.rejected):
        return 0.9
    frames = [terms(event.statement) - terms(event.choice) for event in (later, earlier) if event.choice]
    return 0.8 if len(frames) == 2 and frames[0] and frames[0] == frames[1] else 0


def _fallen(night: Night, premise: EventRecord, successor: EventRecord) -> Iterator[SuggestionRecord]:
    """What is linked as resting on a superseded decision, or gives its choice as a reason."""
    (fallen,) = candidates(night.scope, night.ledger, [premise])
    near = (one.event for one in nearest_events(night.scope, night.ledger, fallen.profile.whole, 2 * _RIVALS))
    citing = [
        event
        for event in near
        if premise.choice and event.rationale and in_time(premise) < in_time(event) < in_time(successor)
        if share_named(premise.choice, event.rationale) == 1 and not same_name(premise.choice, successor.choice or "")
    ]
    for event in (*graph.dependents(night.ledger, premise), *citing):
        if night.stands(event) and event.id != successor.id:
            text = f"{quoted(event.statement)} rests on {quoted(premise.statement)},"
            text += f" which {quoted(successor.statement)} has superseded."
            yield night.suggest(
                "stale_premise", (event.id, premise.id), text, note(text, on=event), 0.7, events=[event, successor]
            )


def _due(night: Night, event: EventRecord) -> Iterator[SuggestionRecord]:
    condition = event.revisit_if or ""
    day = None if event.undated else dates.falls_due(condition, event.happened_at.date())
    told = f"It may be time to revisit {quoted(event.statement)}"
    if day and day <= night.now.date():
        text = f"{told}: that was to be {quoted(condition)}, and {day} has come."
        yield night.suggest("revisit", ("revisit", event.id), text, note(text, on=event), 0.8, events=[event])
    elif night.has_new_messages:
        (waiting,) = candidates(night.scope, night.ledger, [event])
        for news in _news_meeting(night, waiting):
            text = f"{told}: that was to be {quoted(condition)}, and {news.speaker} has said {quoted(news.quote)}"
            yield night.suggest(
                "revisit", ("revisit", event.id), text, note(text, on=event), 0.85, events=[event], said=[news]
            )
            return


def _news_meeting(night: Night, waiting: Candidate) -> Iterator[Grounds]:
    assert waiting.profile.revisit
    models, event = night.scope.models, waiting.event
    for message in passages.arrived_since(
        night.scope, waiting.profile.revisit, night.seen_up_to, event.happened_at, _NEWS_TRIED
    ):
        if all(message.conversation != cited.conversation for cited in event.evidence):
            own = [found for stretch in own_words(message.text) for found in sentences(message.text, *stretch)]
            for said in (message.text[start:end][:SEGMENT_CHARS] for start, end in own[:_SENTENCES_TRIED]):
                if (
                    said[-1] != "?"
                    and models.linker.meets(Meaning.of(models.encoder.encode(said)), [waiting.profile])[0] >= _MET
                ):
                    yield said_in(message, said)
