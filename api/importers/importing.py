"""An import from start to end: check every file, store what is in them, then read it."""

import contextlib
import dataclasses
import itertools
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from whythread.api.importers import whole
from whythread.api.importers.finding import files_in
from whythread.api.importers.source import Format, Hints, InSpace, Item, Skipped, Source
from whythread.threads import documents, intake, reading, views
from whythread.threads.claude import rereading, work
from whythread.threads.errors import InvalidInput
from whythread.threads.ledger import new_id
from whythread.threads.requests import NewMessage, space_name
from whythread.threads.scope import Scope

# Is told the stage, and how many of its messages are done and how many there are.
Progress = Callable[[str, int, int], None]
Approve = Callable[[views.Estimate], bool]
Files = list[tuple[Source, Format]]

_MESSAGES_PER_WRITE = 500
_PROBLEMS_LISTED = 50


@dataclass
class Stored:
    """What the files hold, and what of it was new."""

    total: int = 0
    messages: int = 0
    events: int = 0
    skipped: int = 0
    problems: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    accepted: int = 0
    duplicates: int = 0
    batch: str | None = None
    # By space.
    conversations: dict[str, set[str]] = field(default_factory=dict)


def import_files(
    scope: Scope, paths: Sequence[Path], hints: Hints, progress: Progress | None = None, approve: Approve | None = None
) -> views.Imported:
    """If it is interrupted, running it again adds what is missing and reads what waits.

    With Claude on, the local detector still reads first, and `approve` is asked before anything is sent.
    """
    started = datetime.now(UTC)
    stored, claude = store_files(scope, paths, hints, progress), None
    for space, conversations in stored.conversations.items():
        own = dataclasses.replace(scope, space=space)
        _read(own, progress or _silent)
        if scope.core.settings.with_claude and (not approve or approve(rereading.estimate(own, list(conversations)))):
            claude = work.reread(own, list(conversations))
        found = (e for e in own.ledger().events.values() if e.recorded_at >= started and e.origin != "recorded")
        stored.events += sum(any(cited.conversation in conversations for cited in event.evidence) for event in found)
    return views.Imported.model_validate(vars(stored) | {"spaces": list(stored.conversations), "claude": claude})


def store_files(scope: Scope, paths: Sequence[Path], hints: Hints, progress: Progress | None = None) -> Stored:
    with contextlib.ExitStack() as held:
        files = [file for path in paths for file in files_in(path, held)]
        copy = _whole_space(scope, files)
        return (
            _restore(scope, copy) if copy else _store_all(_importing(scope, paths), files, hints, progress or _silent)
        )


def store_upload(scope: Scope, path: Path, hints: Hints) -> Stored:
    """The folder that an upload lies in says nothing of it. Nor may it set preferences and history, as a copy does."""
    with contextlib.ExitStack() as held:
        files = files_in(path, held, in_its_folder=False)
        if any(kind is whole.FORMAT for _, kind in files):
            raise InvalidInput(f"{path.name} is a whole space; restore it with `whythread import`")
        return _store_all(_importing(scope, [path]), files, hints, _silent)


def _importing(scope: Scope, paths: Sequence[Path]) -> Scope:
    return scope.acting_as(scope.who, f"import {', '.join(path.name for path in paths)[:200]}", new_id("import-"))


def _store_all(scope: Scope, files: Files, hints: Hints, progress: Progress) -> Stored:
    """A first pass reads every file to its end, so that one which is cut short or malformed stores nothing."""
    stored = _survey(scope, files, hints, progress)
    written: list[documents.Written] = []
    for space, run in itertools.groupby(_items(scope, files, hints), key=lambda found: found[0]):
        while items := [item for _, _, item in itertools.islice(run, _MESSAGES_PER_WRITE)]:
            written += [item for item in items if isinstance(item, documents.Written)]
            _store(
                dataclasses.replace(scope, space=space),
                [item for item in items if isinstance(item, NewMessage)],
                stored,
            )
            progress("storing", stored.accepted + stored.duplicates, stored.total)
    applied = documents.apply(scope, written) if written else documents.Applied()
    stored.events, stored.conflicts = applied.added + applied.changed, applied.conflicts
    stored.batch = scope.batch if stored.accepted or stored.events else None
    return stored


def _whole_space(scope: Scope, files: Files) -> Source | None:
    """A folder may hold a space's copy beside its Markdown. An empty space takes the copy, and any other the edits."""
    copies = [source for source, kind in files if kind is whole.FORMAT]
    return copies[0] if copies and (len(copies) == len(files) or not scope.ledger().epoch) else None


def _items(scope: Scope, files: Files, hints: Hints) -> Iterator[tuple[str, Source, Item]]:
    """Each item with the space that it goes to."""
    for source, kind in files:
        space = scope.space
        try:
            for item in kind.read(source, hints):
                if not isinstance(item, InSpace):
                    yield space, source, item
                elif item.private or hints.own_spaces:
                    space = space_name(item.name)
        except (OSError, zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise InvalidInput(f"{source.name} cannot be read: {error}") from None


def _survey(scope: Scope, files: Files, hints: Hints, progress: Progress) -> Stored:
    survey, visible, has_documents = Stored(), set[int](), False
    for space, source, item in _items(scope, files, hints):
        has_documents |= isinstance(item, documents.Written)
        if isinstance(item, Skipped):
            survey.skipped += 1
            survey.problems += [f"{source.name} {item.place}: {item.cause}"][: _PROBLEMS_LISTED - len(survey.problems)]
        elif isinstance(item, NewMessage):
            survey.total += 1
            if item.text.strip() and (item.role != "tool" or item.speaker == "ADR"):
                visible.add(hash((space, item.conversation, item.id)))
            if survey.total % _MESSAGES_PER_WRITE == 0:
                progress("checking", survey.total, 0)
    if survey.skipped and not survey.total and not has_documents:
        raise InvalidInput(f"nothing could be read: {survey.problems[0]}")
    survey.messages = len(visible)
    return survey


def _store(scope: Scope, messages: list[NewMessage], stored: Stored) -> None:
    receipt, conversations = intake.add(scope, messages, for_claude=False)
    stored.accepted += receipt.accepted
    stored.duplicates += receipt.duplicates
    stored.conversations.setdefault(scope.space, set()).update(conversations)


def _restore(scope: Scope, source: Source) -> Stored:
    whole.restore(scope, source)
    with scope.reading() as transaction:
        count = transaction.messages.count()
    return Stored(messages=count, accepted=count, events=len(scope.ledger().events), conversations={scope.space: set()})


def _read(scope: Scope, progress: Progress) -> None:
    if waiting := reading.backlog(scope):
        reading.catch_up(scope, progress=lambda left: progress("reading", max(waiting - left, 0), waiting))


def _silent(stage: str, done: int, total: int) -> None:
    pass
