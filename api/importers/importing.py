"""An import from start to end: check every file, store the messages, then read them."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from whythread.api.importers.formats import FORMATS, format_of
from whythread.api.importers.source import Format, Hints, Skipped, Source
from whythread.threads import intake, reading, views
from whythread.threads.claude import rereading, work
from whythread.threads.errors import InvalidInput
from whythread.threads.ledger import new_id
from whythread.threads.requests import NewMessage
from whythread.threads.scope import Scope

# Is told the stage, and how many of its messages are done and how many there are.
Progress = Callable[[str, int, int], None]
Approve = Callable[[views.Estimate], bool]

_MESSAGES_PER_WRITE = 500
_PROBLEMS_LISTED = 50


@dataclass
class Stored:
    """What the files hold, and what of it was new."""

    total: int = 0
    visible: set[int] = field(default_factory=set)
    conversations: set[str] = field(default_factory=set)
    skipped: int = 0
    problems: list[str] = field(default_factory=list)
    accepted: int = 0
    duplicates: int = 0
    batch: str | None = None


def import_files(
    scope: Scope, paths: Sequence[Path], hints: Hints, progress: Progress | None = None, approve: Approve | None = None
) -> views.Imported:
    """If it is interrupted, running it again adds what is missing and reads what waits.

    With Claude on, the local detector still reads first, and `approve` is asked before anything is sent.
    """
    progress = progress or _silent
    known = set(scope.ledger().events)
    stored = store_files(scope, paths, hints, progress)
    waiting = reading.backlog(scope)
    reading.catch_up(scope, progress=lambda left: progress("reading", max(waiting - left, 0), waiting))
    claude, conversations = None, list(stored.conversations)
    if scope.core.settings.with_claude and (not approve or approve(rereading.estimate(scope, conversations))):
        claude = work.reread(scope, conversations)
    found = (event for event in scope.ledger().events.values() if event.id not in known)
    events = sum(any(cited.conversation in stored.conversations for cited in event.evidence) for event in found)
    return views.Imported.model_validate(
        vars(stored) | {"messages": len(stored.visible), "events": events, "claude": claude}
    )


def store_files(scope: Scope, paths: Sequence[Path], hints: Hints, progress: Progress | None = None) -> Stored:
    """A first pass reads every file to its end, so that one which is cut short or malformed stores nothing."""
    progress = progress or _silent
    files = [_recognised(Source(path.name, _existing(path))) for path in paths]
    stored = _survey(files, hints, progress)
    scope = scope.acting_as(scope.who, f"import {', '.join(path.name for path in paths)[:200]}", new_id("import-"))
    for messages in _batches(item for source, kind in files for item in kind.read(source, hints)):
        receipt = intake.add(scope, messages, for_claude=False)
        stored.accepted += receipt.accepted
        stored.duplicates += receipt.duplicates
        progress("storing", stored.accepted + stored.duplicates, stored.total)
    stored.batch = scope.batch if stored.accepted else None
    return stored


def _existing(path: Path) -> Path:
    try:
        path.open("rb").close()
    except OSError as error:
        raise InvalidInput(f"{path}: {error.strerror}") from None
    return path


def _recognised(source: Source) -> tuple[Source, Format]:
    if kind := format_of(source):
        return source, kind
    known = ", ".join(kind.name for kind in FORMATS)
    raise InvalidInput(
        f"{source.name} is " + (f"in no known format. These are known: {known}" if source.head else "empty")
    )


def _survey(files: list[tuple[Source, Format]], hints: Hints, progress: Progress) -> Stored:
    survey = Stored()
    for source, kind in files:
        for item in kind.read(source, hints):
            if isinstance(item, Skipped):
                survey.skipped += 1
                if survey.skipped <= _PROBLEMS_LISTED:
                    survey.problems.append(f"{source.name} {item.place}: {item.cause}")
                continue
            survey.total += 1
            survey.conversations.add(item.conversation)
            if item.role != "tool" and item.text.strip():
                survey.visible.add(hash((item.conversation, item.id)))
            if survey.total % _MESSAGES_PER_WRITE == 0:
                progress("checking", survey.total, 0)
    if survey.skipped and not survey.total:
        raise InvalidInput(f"nothing could be read: {survey.problems[0]}")
    return survey


def _batches(items: Iterable[object]) -> Iterator[list[NewMessage]]:
    messages = (item for item in items if isinstance(item, NewMessage))
    while batch := list(itertools.islice(messages, _MESSAGES_PER_WRITE)):
        yield batch


def _silent(stage: str, done: int, total: int) -> None:
    pass
