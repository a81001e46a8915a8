"""Decides what a new decision supersedes, and what supersedes it. Sharing a topic is not enough."""

from collections.abc import Sequence

from whythread.detectors.profile import Profile
from whythread.detectors.words import same_name, within_name
from whythread.storage.records import EventRecord
from whythread.threads import graph, standing
from whythread.threads.ledger import Draft, Ledger, in_time
from whythread.threads.scope import Scope
from whythread.threads.shortlist import Candidate, candidates

# Chosen on the held-out corpus files. Short of the first, both decisions stand, and the dream may ask.
SUPERSEDES, _WORDED_AS_A_CHANGE, _BEYOND_DOUBT = 0.45, 0.3, 0.85
_RIVALS = 12


def link(scope: Scope, draft: Draft, event: EventRecord, profile: Profile, near: Sequence[EventRecord]) -> None:
    """Order is by when things happened: a decision that arrives late may be superseded at once, and undoes nothing.

    If it replaces one of the `near` decisions on another thread, that is its topic, and it moves there.
    """
    if event.kind not in standing.SETTLING or event.undated:
        return
    elsewhere = [other for other in near if other.thread != event.thread and _stood_before(draft, other, event)]
    rivals = [*_standing_before(draft, event), *elsewhere[:_RIVALS]]
    if replaced := _replaced_by(scope, draft, Candidate(event, profile), rivals):
        left, event = draft.threads[event.thread], draft.put(event.but(thread=replaced.thread))
        if not left.named and not draft.all_events_of(left.id):
            draft.remove(left)
        supersede(draft, event, replaced)
    link_later(scope, draft, draft.events[event.id])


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
    together = [rival.thread == new.event.thread for rival in rivals]
    return scope.models.linker.supersedes(new.profile, profiles, nearby=nearby, together=together)


def _replaced_by(scope: Scope, draft: Draft, new: Candidate, rivals: list[EventRecord]) -> EventRecord | None:
    """It must be on the same matter, and turn the earlier choice down, be worded as a change, or leave no doubt."""
    rivals = [rival for rival in rivals if not (rival.choice and same_name(rival.choice, new.event.choice or ""))]
    if len(plain := [rival for rival in rivals if _plainly_replaces(new.event, rival)]) == 1:
        return plain[0]
    scored = zip(chances(scope, draft, new, rivals), rivals, strict=True)
    chance, rival = max(scored, key=lambda pair: pair[0], default=(0, None))
    if rival is None or scope.models.linker.given_its_wording(chance, new.event.replaces) < SUPERSEDES:
        return None
    turns_it_down = any(within_name(rival.choice or "", option.option) for option in new.event.rejected)
    return rival if turns_it_down or chance >= _BEYOND_DOUBT or new.event.replaces >= _WORDED_AS_A_CHANGE else None


def _plainly_replaces(new: EventRecord, old: EventRecord) -> bool:
    """A terse change of mind gives the model too little to go on: "no Redis after all", "the ledger moves to MySQL"."""
    if not old.choice:
        return False
    same_subject = bool(new.subject and old.subject and same_name(new.subject, old.subject))
    if new.kind == "rejection":
        turned_down = any(same_name(option.option, old.choice) for option in new.rejected)
        return turned_down and (same_subject or not new.subject)
    return same_subject and new.thread == old.thread and not new.rejected and new.replaces >= _WORDED_AS_A_CHANGE


def _standing_before(draft: Draft, event: EventRecord) -> list[EventRecord]:
    return [other for other in draft.events_of(event.thread) if _stood_before(draft, other, event)][-_RIVALS:]


def _stood_before(draft: Draft, other: EventRecord, event: EventRecord) -> bool:
    is_earlier = other.kind in standing.SETTLING and in_time(other) < in_time(event) and not other.undated
    return is_earlier and not standing.successors(draft, other, event.happened_at)


def _may_be_linked(event: EventRecord) -> bool:
    return event.kind in standing.SETTLING and not event.undated and not event.corrected


def supersede(draft: Draft, new: EventRecord, old: EventRecord) -> None:
    if not graph.leads_to(draft, old.id, new.id):
        new = draft.events[new.id]
        draft.put(new.but(supersedes=tuple(dict.fromkeys((*new.supersedes, old.id)))))
