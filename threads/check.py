"""Whether a text proposes an option that stands rejected, abandoned, or tried and failed in its topic."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from whythread.detectors.claude import judging
from whythread.detectors.claude.api import BadReply
from whythread.detectors.linking import Barred
from whythread.detectors.meaning import Meaning
from whythread.detectors.prose import SEGMENT_CHARS, own_words, sentences
from whythread.detectors.words import same_name, stems_of
from whythread.storage.records import EventRecord
from whythread.threads import standing, views
from whythread.threads.claude import spending
from whythread.threads.context import record_line, without_context
from whythread.threads.ledger import Ledger, in_time
from whythread.threads.meanings import meanings_of, profiles_of
from whythread.threads.present import event_view, objection_view
from whythread.threads.requests import Proposal
from whythread.threads.scope import Scope
from whythread.threads.shortlist import Candidate, by_thread, event_index, nearest_events, profiles_by_thread
from whythread.threads.standing import Bar

# Chosen on the held-out corpus files, and checked against our own cases.
FIRM, RELATED, MET = 0.5, 0.12, 0.3
_SAME_TOPIC = 0.6
_SHORTLIST, _LISTED, _JUDGED = 16, 5, 20
_READ_WHOLE_CHARS, _SENTENCES, _LONGEST_CHARS = 200, 60, 200_000


@dataclass
class Verdict:
    """The best chances among a text's sentences: to propose an option, meet a condition, or concern an event."""

    proposed: dict[tuple[str, str], tuple[float, Bar]] = field(default_factory=dict)
    met: dict[str, float] = field(default_factory=dict)
    concerned: dict[str, float] = field(default_factory=dict)

    @property
    def conflicts(self) -> list[Bar]:
        return [bar for bar in self.bars(FIRM) if bar.event.confirmed]

    def bars(self, least: float) -> list[Bar]:
        """Of two events that rule out one option, the later comes first."""
        ranked = sorted(
            self.proposed.values(), key=lambda pair: (round(pair[0], 1), in_time(pair[1].event)), reverse=True
        )
        return [bar for chance, bar in ranked if chance >= least]


def check(scope: Scope, proposal: Proposal) -> views.Check:
    if proposal.judge:
        spending.require_claude(scope)
    ledger, verdict = scope.ledger(), Verdict()
    for sentence in _sentences(scope, ledger, proposal.text) if ledger.events else ():
        _weigh(scope, ledger, sentence, verdict)
    conflicts = verdict.conflicts
    revisits, judged = _likeliest(ledger, verdict.met, MET), False
    if proposal.judge and (judgement := _judged(scope, ledger, proposal.text, verdict)):
        (conflicts, revisits), judged = judgement, True
    related = [*(bar.event for bar in verdict.bars(RELATED)), *_likeliest(ledger, verdict.concerned, _SAME_TOPIC)]
    related_ids = dict.fromkeys(e.id for e in related if all(e.id != bar.event.id for bar in conflicts))
    return views.Check(
        conflicts=[objection_view(ledger, bar) for bar in conflicts],
        related=[event_view(ledger, event) for event in ledger.live(related_ids)[:_LISTED]],
        revisits=[event_view(ledger, event) for event in revisits[:_LISTED]],
        judged=judged,
    )


def conditions_met(scope: Scope, ledger: Ledger, news: Meaning, near: Iterable[Candidate]) -> dict[str, float]:
    waiting = [one for one in near if one.event.revisit_if and not standing.successors(ledger, one.event)]
    chances = scope.models.linker.meets(news, [one.profile for one in waiting])
    return {one.event.id: chance for one, chance in zip(waiting, chances, strict=True)}


def proposed_in(scope: Scope, ledger: Ledger, sentence: str) -> list[Bar]:
    """The firm conflicts of one sentence."""
    verdict = Verdict()
    _weigh(scope, ledger, sentence, verdict)
    return verdict.conflicts


def _weigh(scope: Scope, ledger: Ledger, sentence: str, verdict: Verdict) -> None:
    models = scope.models
    text, stance = Meaning.of(models.encoder.encode(sentence)), models.detector.stance(sentence)
    near = nearest_events(scope, ledger, text, _SHORTLIST)
    threads = by_thread(near)
    chat = models.detector.small_talk(sentence)
    about = dict(zip(threads, models.linker.about(text, profiles_by_thread(threads), chat=chat), strict=True))
    held = {thread: [e for e in standing.holding(ledger, thread) if e.choice][-_SHORTLIST:] for thread in threads}
    barred = list(_barred(scope, ledger, near, held))
    for (bar, _), chance in zip(barred, models.linker.proposes(text, stance, [one for _, one in barred]), strict=True):
        key = (bar.event.id, bar.option.option)
        if chance > verdict.proposed.get(key, (0,))[0] and not _chosen_elsewhere(bar, held, about):
            verdict.proposed[key] = (chance, bar)
    for id_, chance in conditions_met(scope, ledger, text, near).items():
        verdict.met[id_] = max(chance, verdict.met.get(id_, 0))
    for thread, own in threads.items():
        verdict.concerned[own[0].event.id] = max(about[thread], verdict.concerned.get(own[0].event.id, 0))


def _barred(
    scope: Scope, ledger: Ledger, near: list[Candidate], held: dict[str, list[EventRecord]]
) -> Iterator[tuple[Bar, Barred]]:
    """Each name of each option that one of the events, or the decision that abandoned it, rules out."""
    events = {e.id for one in near for e in (one.event, *standing.successors(ledger, one.event))}
    for thread, standing_events in held.items():
        bars = [bar for bar in standing.ruled_out(ledger, thread) if bar.event.id in events]
        choices = meanings_of(scope, ledger, [event.choice or "" for event in standing_events]) if bars else []
        for bar, profile in zip(bars, profiles_of(scope, ledger, [bar.event for bar in bars]), strict=True):
            for name in meanings_of(scope, ledger, [bar.option.option[:SEGMENT_CHARS], *bar.option.aliases]):
                yield bar, Barred(profile, name, choices)


def _chosen_elsewhere(bar: Bar, held: dict[str, list[EventRecord]], about: dict[str, float]) -> bool:
    """Postgres, ruled out for analytics, is no conflict in a text about billing, which runs on it."""
    homes = (
        thread for thread, events in held.items() if any(same_name(e.choice or "", bar.option.option) for e in events)
    )
    return any(about[thread] >= about[bar.event.thread] for thread in homes if thread != bar.event.thread)


def _sentences(scope: Scope, ledger: Ledger, text: str) -> list[str]:
    """A short text whole, a long one by sentences; of very many, those whose words the events share most."""
    text = without_context(text[:_LONGEST_CHARS])
    stretches = list(own_words(text))
    whole = " ".join(text[start:end] for start, end in stretches)
    if len(whole) <= _READ_WHOLE_CHARS:
        return [whole] if whole else []
    found = list(
        dict.fromkeys(text[a:b][:SEGMENT_CHARS] for stretch in stretches for a, b in sentences(text, *stretch))
    )
    if len(found) > _SENTENCES:
        index = event_index(scope, ledger)
        with index.lock:
            found.sort(key=lambda sentence: -index.word_scores(stems_of(sentence)).max(initial=0))
    return found[:_SENTENCES]


def _likeliest(ledger: Ledger, chances: dict[str, float], least: float) -> list[EventRecord]:
    return ledger.live(sorted((id_ for id_ in chances if chances[id_] >= least), key=lambda id_: -chances[id_]))


def _judged(scope: Scope, ledger: Ledger, text: str, verdict: Verdict) -> tuple[list[Bar], list[EventRecord]] | None:
    """Claude's word on the shortlist; None where it cannot be had, and the local verdict stands."""
    bars, waiting = verdict.bars(0)[:_JUDGED], _likeliest(ledger, verdict.met, 0)[:_JUDGED]

    def record(event: EventRecord) -> dict[str, str]:
        return {"topic": ledger.threads[event.thread].title, "record": record_line(event_view(ledger, event))}

    ruled_out = [{"option": bar.option.option, **record(bar.event)} for bar in bars]
    conditions = [{"condition": event.revisit_if or "", **record(event)} for event in waiting]
    if bars or waiting:
        with spending.noting_outages(scope), contextlib.suppress(BadReply):
            reply = spending.ask(scope, judging.prompt(text, ruled_out, conditions))
            firm = [bar for bar in judging.picked(reply.conflicts, bars) if bar.event.confirmed]
            return firm, judging.picked(reply.revisits, waiting)
    return None
