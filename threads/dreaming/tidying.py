"""Suggests merging what is told twice, rehoming what has strayed, and linking what shares a reason."""

from collections.abc import Iterator

from whythread.detectors.meaning import Meaning
from whythread.detectors.words import same_name, stems, terms
from whythread.storage.records import EventRecord, SuggestionRecord
from whythread.threads import lookup, standing
from whythread.threads.dreaming.night import Night, quoted
from whythread.threads.gists import gist_of
from whythread.threads.ledger import in_time
from whythread.threads.meanings import meanings_of, profiles_of_gists
from whythread.threads.shortlist import Candidate, by_thread, nearest_events, profiles_by_thread

# A person's attention is dearer than a detector's guess, so these stand above the bar at which events are placed.
_ONE_TOPIC, _ONE_TOPIC_THOUGH_NAMED, _ASTRAY = 0.6, 0.85, 0.2
_SAME_WORDS = 0.95
_SHORTLIST, _SAMPLE = 12, 3
_THREADS_SHARING, _TELLING_WORD = 3, 0.75


def find(night: Night) -> Iterator[SuggestionRecord]:
    for event in night.new_events:
        if event.kind in standing.SETTLING and event.confirmed:
            new, near, chances = _surroundings(night, event)
            yield from _repeats(night, new, near, chances)
            if near and near[0].event.thread != event.thread and _is_astray(night, event):
                _, near, chances = _surroundings(night, event, untitled=True)
            yield from _misplaced(night, event, near, chances)
    yield from _shared_reasons(night)


def _surroundings(
    night: Night, event: EventRecord, *, untitled: bool = False
) -> tuple[Candidate, list[Candidate], dict[str, float]]:
    """The event, its nearest others, and the chance that it belongs with each of their threads.

    `untitled` goes by its own words, since the title of a thread that it has strayed to would mislead.
    """
    gist = gist_of(event, None if untitled else night.ledger.threads[event.thread])
    new = Candidate(event, *profiles_of_gists(night.scope, night.ledger, [gist]))
    near = [
        one
        for one in nearest_events(night.scope, night.ledger, new.profile.whole, _SHORTLIST)
        if one.event.id != event.id
    ]
    threads = by_thread(near)
    chances = night.scope.models.linker.same_topic(
        new.profile, profiles_by_thread(threads), nearby=[False] * len(threads)
    )
    return new, near, dict(zip(threads, chances, strict=True))


def _repeats(
    night: Night, new: Candidate, near: list[Candidate], chances: dict[str, float]
) -> Iterator[SuggestionRecord]:
    for other in near:
        first, second = sorted((new.event, other.event), key=in_time)
        if first.kind != second.kind or not night.stands(first) or not night.stands(second):
            continue
        if first.choice and second.choice:
            same = same_name(first.choice, second.choice)
        else:
            same = terms(first.statement) == terms(second.statement) or _reworded(new, other)
        if same and (first.thread == second.thread or chances[other.event.thread] >= _ONE_TOPIC_THOUGH_NAMED):
            text = f"{quoted(second.statement)} repeats {quoted(first.statement)}. Merge the two events?"
            action = {"do": "merge_events", "keep": first.id, "drop": second.id}
            yield night.suggest(
                "merge_events", sorted((first.id, second.id)), text, action, 0.5, events=[first, second]
            )
            return


def _reworded(one: Candidate, other: Candidate) -> bool:
    numbers = [{term for term in terms(own.event.statement) if term[0].isdigit()} for own in (one, other)]
    return one.profile.whole.cosine(other.profile.whole) >= _SAME_WORDS and numbers[0] == numbers[1]


def _misplaced(
    night: Night, event: EventRecord, near: list[Candidate], chances: dict[str, float]
) -> Iterator[SuggestionRecord]:
    """An event that fits another thread: with its own thread's other events it is a merge, and alone it is a stray."""
    ledger, own = night.ledger, night.ledger.threads[event.thread]
    namesakes = {thread.id: 1.0 for thread in lookup.titled(ledger, own.title) if thread.id in chances}
    chance, id_ = max(((c, id_) for id_, c in (chances | namesakes).items() if id_ != own.id), default=(0, own.id))
    other = ledger.threads[id_]
    if chance < _ONE_TOPIC:
        return
    may_merge = chance >= _ONE_TOPIC_THOUGH_NAMED or not (own.named and other.named)
    like = next(one.event for one in near if one.event.thread == other.id)
    if namesakes.get(other.id) or (
        may_merge and _mostly_fits(night, own.id, other.id) and _mostly_fits(night, other.id, own.id)
    ):
        source, target = sorted(
            (own, other), key=lambda thread: (thread.named, len(ledger.events_of(thread.id)), thread.id)
        )
        text = (
            f"{quoted(source.title)} and {quoted(target.title)} look like one topic. Merge the first into the second?"
        )
        action = {"do": "merge_threads", "source": source.id, "target": target.id}
        yield night.suggest(
            "merge_threads", sorted((own.id, other.id)), text, action, 0.3 + chance / 3, events=[event, like]
        )
    elif _is_astray(night, event):
        text = f"{quoted(event.statement)} fits {quoted(other.title)} better than {quoted(own.title)}. Move it?"
        action = {"do": "move", "event": event.id, "thread": other.id}
        yield night.suggest("rehome", ("rehome", event.id), text, action, 0.2 + chance / 3, events=[event, like])


def _mostly_fits(night: Night, thread: str, other: str) -> bool:
    sample = [event for event in night.ledger.events_of(thread) if event.kind in standing.SETTLING][-_SAMPLE:]
    return 2 * sum(_surroundings(night, event)[2].get(other, 0) >= _ONE_TOPIC / 2 for event in sample) >= len(sample)


def _is_astray(night: Night, event: EventRecord) -> bool:
    """By its own words: a title that a person gave makes every event on the thread look at home there."""
    siblings = [other for other in night.ledger.events_of(event.thread) if other.id != event.id][-_SHORTLIST:]
    own, *others = profiles_of_gists(night.scope, night.ledger, [gist_of(one) for one in (event, *siblings)])
    return bool(others) and night.scope.models.linker.same_topic(own, [others], nearby=[False])[0] < _ASTRAY


def _shared_reasons(night: Night) -> Iterator[SuggestionRecord]:
    """A telling word that several threads give as a reason against something."""
    fresh = [one.reason for event in night.new_events for one in event.rejected if one.reason]
    if not fresh:
        return
    against: dict[str, dict[str, tuple[EventRecord, str]]] = {}
    for event in sorted((e for e in night.ledger.events.values() if e.rejected and not e.retracted), key=in_time):
        for one in event.rejected:
            for term in terms(one.reason or ""):
                against.setdefault(term, {}).setdefault(event.thread, (event, one.option))
    shared = [
        text for text in dict.fromkeys(fresh) if any(len(against[term]) >= _THREADS_SHARING for term in terms(text))
    ]
    for word in dict.fromkeys(
        w for reason in meanings_of(night.scope, night.ledger, shared) for w in _telling_words(reason)
    ):
        sharing = list(against.get(min(stems(word)), {}).values())
        if len(sharing) >= _THREADS_SHARING:
            events, options = [event for event, _ in sharing[:6]], ", ".join(option for _, option in sharing[:6])
            text = f"{len(sharing)} things were ruled out over {quoted(word)}: {options}. Link their decisions?"
            action = {"do": "link", "events": [event.id for event in events]}
            yield night.suggest(
                "link", sorted(event.id for event in events[:_THREADS_SHARING]), text, action, 0.35, events=events
            )


def _telling_words(reason: Meaning) -> list[str]:
    return [
        word
        for word, weight in zip(reason.words, reason.weights, strict=True)
        if weight >= _TELLING_WORD and word.isalpha()
    ]
