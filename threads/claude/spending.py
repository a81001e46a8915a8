"""Every call to Claude goes through here, to be allowed, capped and counted."""

import contextlib
import functools
import os
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from typing import TypeVar

from pydantic import BaseModel

from whythread.detectors.claude.api import Answer, BadReply, Claude, ClaudeDown, Prompt
from whythread.threads import views
from whythread.threads.errors import InvalidInput
from whythread.threads.scope import Scope

R = TypeVar("R", bound=BaseModel)

_DAYS_REPORTED = 30


def require_claude(scope: Scope) -> None:
    if not scope.core.settings.with_claude:
        raise InvalidInput(
            "Claude is off, so nothing is sent to it; pass --detector claude or set WHYTHREAD_DETECTOR=claude"
        )


def claude_of(scope: Scope) -> Claude:
    require_claude(scope)
    settings = scope.core.settings
    credentials = tuple(os.environ.get(f"ANTHROPIC_{name}") for name in ("API_KEY", "AUTH_TOKEN", "BASE_URL"))
    return _client(settings.claude_model, settings.claude_base_url, settings.claude_timeout, credentials)


def ask(scope: Scope, prompt: Prompt[R]) -> R:
    """A reply that cannot be read is asked for once more."""
    try:
        return _ask_once(scope, prompt)
    except BadReply as error:
        if error.fault != "unreadable":
            raise
    return _ask_once(scope, prompt)


def tokens_left(scope: Scope) -> int:
    """Of today's cap. What is out in batches counts as spent, and what is read from the cache does not count."""
    with scope.reading() as transaction:
        spent = sum(row.input + row.output + row.cache_written for row in transaction.errands.usage(_now().date()))
        promised = sum(errand.estimated_tokens for errand in transaction.errands.all())
    return scope.core.settings.claude_daily_tokens - spent - promised


def cap_reached(scope: Scope) -> ClaudeDown:
    midnight = datetime.combine(_now().date() + timedelta(days=1), time.min, UTC)
    cap = scope.core.settings.claude_daily_tokens
    return ClaudeDown(
        f"the daily cap of {cap:,} tokens would be passed; the rest waits for tomorrow (UTC), "
        "or for a higher WHYTHREAD_CLAUDE_DAILY_TOKENS",
        min((midnight - _now()).total_seconds(), 3600),
    )


def count(scope: Scope, answer: Answer | None = None, *, dropped: int = 0) -> None:
    counts = {"calls": 1, **vars(answer.tokens)} if answer else {}
    with scope.writing() as transaction:
        if transaction.space.epoch:
            transaction.errands.add_usage(_now().date(), scope.core.settings.claude_model, dropped=dropped, **counts)


@contextlib.contextmanager
def noting_outages(scope: Scope) -> Iterator[None]:
    """An outage ends the block, and its cause is kept for `/health` and the command line to show."""
    try:
        yield
    except ClaudeDown as error:
        note_problem(scope, str(error), _now() + timedelta(seconds=error.retry_in))


def note_problem(scope: Scope, problem: str | None, retry_at: datetime | None = None) -> None:
    with scope.writing() as transaction:
        space = transaction.space
        if space.epoch and (space.claude_problem, space.claude_retry_at) != (problem, retry_at):
            transaction.update_space(claude_problem=problem, claude_retry_at=retry_at)


def is_paused(scope: Scope) -> bool:
    with scope.reading() as transaction:
        retry_at = transaction.space.claude_retry_at
    return retry_at is not None and retry_at > _now()


def progress(scope: Scope) -> views.Reread:
    with scope.reading() as transaction:
        waiting = transaction.messages.count_with_claude("due", "for batch", "sent")
        failed = transaction.messages.count_with_claude("failed")
        problem = transaction.space.claude_problem
    if failed and not problem:
        problem = f"Claude could not read {failed} messages; `whythread reread` tries them again"
    return views.Reread(waiting=waiting, failed=failed, problem=problem)


def usage(scope: Scope) -> views.Usage:
    with scope.reading() as transaction:
        rows = transaction.errands.usage(_now().date() - timedelta(days=_DAYS_REPORTED))
    days = [views.DayUsage.model_validate(row) for row in rows]
    return views.Usage(**vars(progress(scope)), daily_cap=scope.core.settings.claude_daily_tokens, days=days)


def _ask_once(scope: Scope, prompt: Prompt[R]) -> R:
    claude = claude_of(scope)
    if prompt.estimated_tokens > tokens_left(scope):
        raise cap_reached(scope)
    answer = claude.ask(prompt)
    count(scope, answer)
    note_problem(scope, None)
    return answer.parsed(prompt.reply)


@functools.lru_cache(4)
def _client(model: str, base_url: str | None, timeout: float, _credentials: object) -> Claude:
    return Claude(model, base_url, timeout)


def _now() -> datetime:
    return datetime.now(UTC)
