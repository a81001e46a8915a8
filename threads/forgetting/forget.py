"""Forgets a person, a message, a conversation, a thread, a space, or what has grown old."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial

from whythread.detectors import names
from whythread.storage.transaction import Transaction
from whythread.threads import history, preferences, views
from whythread.threads.errors import InvalidInput, NotFound, Unavailable
from whythread.threads.forgetting import erasing, leftovers, targets
from whythread.threads.forgetting.tombstones import Tombstones
from whythread.threads.ledger import Ledger
from whythread.threads.requests import Forget, Readmit
from whythread.threads.scope import Scope, explained

Aim = Callable[[Transaction, Ledger], targets.Target]

# Work that reads a space and writes to it later, and so could write back what was forgotten meanwhile.
_READERS = ("dream", "claude", "reading")


def forget(scope: Scope, request: Forget) -> views.Forgotten:
    if request.space:
        return _forget_space(scope, request)
    return _forget(scope, partial(targets.requested, request=request), preview=request.preview)


def forget_member(scope: Scope, id_: str, known_as: Sequence[str], *, preview: bool = False) -> views.Forgotten:
    """For a bot, which knows who is asking by their id."""
    return _forget(scope, partial(targets.member, id_=id_, names=known_as), preview=preview)


def is_forgotten(scope: Scope, name: str, id_: str) -> bool:
    with scope.reading() as transaction:
        return Tombstones.of(transaction).is_forgotten(name, id_)


def expire(scope: Scope) -> None:
    """For a dream, which holds its own claim. Ages count from the real present, whatever the dream takes for it."""
    if days := preferences.of(scope.ledger()).keep_messages_days:
        before = datetime.now(UTC) - timedelta(days=days)
        with scope.reading() as transaction:
            has_expired = bool(targets.unquoted(transaction, scope.ledger(transaction), before).messages)
        if has_expired:
            _forget(scope, partial(targets.unquoted, before=before), preview=False, readers=_READERS[1:])


def readmit(scope: Scope, request: Readmit) -> views.Change:
    """For one who comes back, or a newcomer with the same name."""
    with scope.writing() as transaction:
        tombstones, key = Tombstones.of(transaction), names.speaker_key(request.person)
        facts = (("person", request.person), ("speaker", key), ("name", key))
        if not transaction.erasure.lift_tombstones([tombstones.digest(*fact) for fact in facts]):
            raise NotFound(f"nobody called {request.person!r} has been forgotten here")
        return history.change_view(scope.log(transaction, "readmit a person", []))


def _forget(scope: Scope, aim: Aim, *, preview: bool, readers: Sequence[str] = _READERS) -> views.Forgotten:
    with _alone(scope, () if preview else readers), scope.reading() if preview else scope.writing() as transaction:
        ledger = scope.ledger(transaction)
        plan = erasing.Plan.of(transaction, ledger, aim(transaction, ledger))
        if preview:
            return plan.report(preview=True)
        erasing.carry_out(transaction, plan)
        scope.log(transaction, f"forget {plan.target.what}", [])
    _sweep(scope, plan.target)
    return plan.report(preview=False)


def _forget_space(scope: Scope, request: Forget) -> views.Forgotten:
    """Its tombstones go too, so the name is free for a new, empty space."""
    if request.space != scope.space:
        raise InvalidInput(f"space: to destroy this space, give its own name, {scope.space!r}")
    with _alone(scope, () if request.preview else _READERS), scope.writing() as transaction:
        ledger = scope.ledger(transaction)
        if not ledger.epoch:
            raise NotFound(f"there is no space {scope.space!r}")
        counts = {
            "messages": transaction.messages.count(),
            "events": len(ledger.events),
            "threads": len(ledger.threads),
        }
        if not request.preview:
            transaction.erasure.destroy_space()
            transaction.erasure.ask_for_sweep()
    if not request.preview:
        _sweep(scope, None)
    return views.Forgotten.model_validate(
        counts | {"preview": request.preview, "messages_changed": 0, "events_changed": 0}
    )


@contextlib.contextmanager
def _alone(scope: Scope, readers: Sequence[str]) -> Iterator[None]:
    with contextlib.ExitStack() as held:
        for work in readers:
            held.enter_context(scope.holding(work))
        yield


def _sweep(scope: Scope, target: targets.Target | None) -> None:
    scope.core.arrivals.set()
    leftovers.erase(scope.core.settings.home, scope.space, target)
    try:
        with explained():
            scope.core.store.sweep()
    except Unavailable as error:
        raise Unavailable(
            f"it is forgotten, but its bytes are still in the files, because {error}. "
            "A running service clears them when it can, and so does `whythread doctor --repair`"
        ) from error
