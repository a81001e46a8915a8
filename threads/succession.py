"""Decides what a new decision supersedes, and what supersedes it. Sharing a topic is not enough."""

from whythread.detectors.profile import Profile
from whythread.detectors.words import same_name, within_name
from whythread.storage.records import EventRecord
from whythread.threads import graph, standing
from whythread.threads.ledger import Draft, Ledger, in_time
from whythread.threads.scope import Scope
from whythread.threads.shortlist import Candidate, candidates

# Short of either, both decisions stand, and the dream may ask. The first is chosen on the held-out corpus files.
SUPERSEDES, WORDED_AS_A_CHANGE = 0.45, 0.3
# Wording such as "switching the ledger to MySQL" is evidence too, and halves the first bar.
PLAINLY_A_CHANGE = 0.6
_RIVALS = 12


def link(scope: Scope, draft: Draft, event: EventRecord, profile: Profile) -> None:
    """Order is by when things happened: a decision that arrives late may be superseded at once, and undoes nothing."""
    if event.kind not in standing.SETTLING or event.undated:
        return
    if replaced := _replaced_by(scope, draft, Candidate(event, profile), _standing_before(draft, event)):
        supersede(draft, event, replaced)
    link_later(scope, draft, event)


def link_later(scope: Scope, draft: Draft, event: EventRecord) -> None:
    """Find the decision, if any is on record, that came after this one and replaced it."""
    later = [e for e in draft.events_of(event.thread) if in_time(e) > in_time(event) and _may_be_linked(e)]
    for candidate in candidates(scope, draft, later[:_RIVALS]):
        rivals = [*(e for e in _standing_before(draft, candidate.event) if e.id != event.id), event]
        if _replaced_by(scope, draft, candidate, rivals) is event:
            supersede(draft, candidate.event, event)
            return


def chances(scope: Scope, ledger: Ledger, new: Candidate, rivals: list[EventRecord]) -> list[float]:
    conversation = new.event.evidence[0].conversation if new.event.evidence else None
    nearby = [any(cited.conversation == conversation for cited in rival.evidence[:1]) for rival in rivals]
    profiles = [rival.profile for rival in candidates(scope, ledger, rivals)]
    return scope.models.linker.supersedes(new.profile, profiles, nearby=nearby)


def _replaced_by(scope: Scope, draft: Draft, new: Candidate, rivals: list[EventRecord]) -> EventRecord | None:
    """It must be on the same matter, and either turn the earlier choice down or be worded as a change."""
    rivals = [rival for rival in rivals if not (rival.choice and same_name(rival.choice, new.event.choice or ""))]
    scored = zip(chances(scope, draft, new, rivals), rivals, strict=True)
    chance, rival = max(scored, key=lambda pair: pair[0], default=(0, None))
    if rival is None or chance < (SUPERSEDES / 2 if new.event.replaces >= PLAINLY_A_CHANGE else SUPERSEDES):
        return None
    turns_it_down = any(within_name(rival.choice or "", option.option) for option in new.event.rejected)
    return rival if turns_it_down or new.event.replaces >= WORDED_AS_A_CHANGE else None


def _standing_before(draft: Draft, event: EventRecord) -> list[EventRecord]:
    held = standing.holding(draft, event.thread, event.happened_at)
    return [other for other in held if in_time(other) < in_time(event) and not other.undated][-_RIVALS:]


def _may_be_linked(event: EventRecord) -> bool:
    return event.kind in standing.SETTLING and not event.undated and not event.corrected


def supersede(draft: Draft, new: EventRecord, old: EventRecord) -> None:
    if not graph.leads_to(draft, old.id, new.id):
        new = draft.events[new.id]
        draft.put(new.but(supersedes=tuple(dict.fromkeys((*new.supersedes, old.id)))))
