"""Listing, accepting and declining suggestions."""

from collections.abc import Sequence

from whythread.storage.records import Entity, SuggestionRecord
from whythread.threads import views
from whythread.threads.dreaming import actions
from whythread.threads.dreaming.night import state_of
from whythread.threads.errors import Conflict, InvalidInput, NotFound
from whythread.threads.ledger import Draft, Ledger
from whythread.threads.paging import paged
from whythread.threads.requests import SuggestionFilter
from whythread.threads.scope import Scope, entry_of


def suggestions(scope: Scope, wanted: SuggestionFilter) -> views.Page[views.Suggestion]:
    ledger = scope.ledger()
    shown = (one for one in ledger.all(SuggestionRecord).values() if one.status != "queued")
    return paged(
        (one for one in shown if wanted.status in (None, status_of(ledger, one))),
        wanted,
        lambda one: (-one.weight if one.status == "pending" else 1, one.number, one.id),
        lambda one: suggestion_view(ledger, one),
    )


def accept(scope: Scope, numbers: Sequence[int]) -> list[views.Suggestion]:
    """Each is one change. All are tried first, so that if one cannot be accepted, none is."""
    trial, numbers = Draft(scope.ledger()), list(dict.fromkeys(numbers))
    for number in numbers:
        _accept(trial, number, 0)
    accepted = []
    for number in numbers:
        with scope.writing() as transaction:
            draft = Draft(scope.ledger(transaction))
            accepted.append(suggestion_view(draft, _accept(draft, number, transaction.space.last_message)))
            scope.save(transaction, draft, f"accept suggestion {number}")
    return accepted


def decline(scope: Scope, numbers: Sequence[int]) -> list[views.Suggestion]:
    with scope.editing(f"decline {len(numbers)} suggestion{'s' * (len(numbers) > 1)}") as draft:
        declined = [draft.put(_open(draft, number).but(status="declined")) for number in dict.fromkeys(numbers)]
    return [suggestion_view(draft, one) for one in declined]


def status_of(ledger: Ledger, suggestion: SuggestionRecord) -> str:
    """One that is not judged yet is `outdated` once an event that it rests on has changed."""
    if suggestion.status not in ("pending", "queued"):
        return suggestion.status
    moved = (
        id_ not in ledger.events or state_of(ledger, ledger.events[id_]) != was
        for id_, was in suggestion.rests_on.items()
    )
    return "outdated" if any(moved) else suggestion.status


def suggestion_view(ledger: Ledger, suggestion: SuggestionRecord) -> views.Suggestion:
    status, diff = status_of(ledger, suggestion), []
    if status == "pending":
        draft = Draft(ledger)
        try:
            actions.carry_out(draft, suggestion)
            diff = [
                entry_of(before, after) for before, after in draft.differences(Entity) if after.entity != "sighting"
            ]
        except (InvalidInput, NotFound):
            status = "outdated"
    return views.Suggestion.model_validate(vars(suggestion) | {"status": status, "diff": diff})


def _accept(draft: Draft, number: int, last_message: int) -> SuggestionRecord:
    suggestion = _open(draft, number)
    if status_of(draft, suggestion) == "outdated":
        raise Conflict(
            f"suggestion {number} is out of date: its events have changed, or those accepted with it change them"
        )
    actions.carry_out(draft, suggestion)
    return draft.put(suggestion.but(status="accepted", accepted_after=last_message))


def _open(ledger: Ledger, number: int) -> SuggestionRecord:
    found = next(
        (one for one in ledger.all(SuggestionRecord).values() if one.number == number and one.status != "queued"), None
    )
    if found is None:
        raise NotFound(f"there is no suggestion {number}")
    if found.status != "pending":
        raise Conflict(f"suggestion {number} was already {found.status}")
    return found
