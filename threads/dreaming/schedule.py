"""When a dream is due: each night, and if the space prefers, after a task or so many messages."""

from datetime import UTC, datetime, time, timedelta

from whythread.threads import preferences, views
from whythread.threads.dreaming.dream import dream
from whythread.threads.requests import DreamRequest
from whythread.threads.scope import Core, Scope, explained


def candidates(core: Core, now: datetime) -> list[str]:
    """The spaces for which a dream may be due, found without visiting each."""
    with explained():
        return core.store.spaces_that_may_dream(_last_night(core, now))


def dream_if_due(scope: Scope, now: datetime) -> views.DreamReport | None:
    """However many processes ask, one dreams."""
    if not _is_due(scope, now):
        return None
    with scope.holding("night", wait=False) as got:
        return dream(scope, DreamRequest(), nightly=True) if got and _is_due(scope, now) else None


def end_task(scope: Scope) -> views.Preferences:
    wishes = preferences.of(scope.ledger())
    if wishes.dream_after_task:
        with scope.writing() as transaction:
            transaction.update_space(task_ended_at=datetime.now(UTC))
    return wishes


def _is_due(scope: Scope, now: datetime) -> bool:
    """The night's hour has passed since the space last dreamt, so a missed night is caught up."""
    with scope.reading() as transaction:
        space, last = transaction.space, next(iter(transaction.dreams.latest(1)), None)
        wishes = preferences.from_store(transaction)
        is_read = not transaction.messages.count_pending()
    since = last.started_at if last else space.created_at
    if (night := _last_night(scope.core, now)) and since < night:
        return True
    arrived = space.last_message - (last.last_message if last else 0)
    after_messages = wishes.dream_after_messages is not None and arrived >= wishes.dream_after_messages
    return is_read and (after_messages or (space.task_ended_at or since) > since)


def _last_night(core: Core, now: datetime) -> datetime | None:
    hour = core.settings.dream_at
    if not isinstance(hour, time):
        return None
    tonight = datetime.combine(now.date(), hour, hour.tzinfo or now.tzinfo)
    return tonight if tonight <= now else tonight - timedelta(days=1)
