"""Writes a space into a folder."""

from pathlib import Path

from whythread.api.documents import madr, markdown, whole
from whythread.api.documents.markup import slug
from whythread.api.files import write_whole
from whythread.api.importers.markdown import FORMAT
from whythread.api.importers.source import Hints, Source
from whythread.storage.records import Entity
from whythread.threads import documents, lookup, views
from whythread.threads.errors import InvalidInput
from whythread.threads.ledger import Draft, Ledger
from whythread.threads.present import timeline_view
from whythread.threads.scope import Scope

_INDEX = "index.md"


def export(scope: Scope, folder: Path, kind: str) -> views.Exported:
    if kind not in ("markdown", "madr", "jsonl"):
        raise InvalidInput(f"format: {kind!r} is not one of markdown, madr and jsonl")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if kind == "jsonl":
            write_whole(folder / whole.FILE, (f"{line}\n" for line in whole.lines(scope)))
            return views.Exported(files=[whole.FILE], kept=[])
        ledger = scope.ledger()
        timelines = [
            timeline_view(ledger, thread) for thread in ledger.threads.values() if lookup.is_listed(ledger, thread)
        ]
        files, kept = (madr.files(timelines), []) if kind == "madr" else _markdown(scope, ledger, timelines, folder)
        for name, text in files.items():
            write_whole(folder / name, [text])
    except OSError as error:
        raise InvalidInput(f"{error.filename or folder}: {error.strerror}") from None
    return views.Exported(files=sorted(files), kept=kept)


def _markdown(
    scope: Scope, ledger: Ledger, timelines: list[views.Timeline], folder: Path
) -> tuple[dict[str, str], list[str]]:
    """Only a file whose every word the store has is written over, or removed if its thread now has another."""
    named = {f"{slug(thread.title)}-{thread.id}.md": thread for thread in timelines}
    files = {name: markdown.thread_file(ledger, thread) for name, thread in named.items()}
    files[_INDEX], kept = markdown.index_file(named), []
    for source in (Source(path.name, path) for path in sorted(folder.glob("*.md")) if path.is_file()):
        is_a_thread = FORMAT.recognises(source)
        if is_a_thread and _is_stored(scope, ledger, source):
            if source.name not in files:
                (folder / source.name).unlink()
        elif files.pop(source.name, None) or is_a_thread:
            kept.append(source.name)
    return files, kept


def _is_stored(scope: Scope, ledger: Ledger, source: Source) -> bool:
    items = list(FORMAT.read(source, Hints()))
    written = [item for item in items if isinstance(item, documents.Written) and (item.thread or item.events)]
    draft = Draft(ledger)
    documents.apply_to(draft, documents.remembered(scope, written))
    return len(written) == len(items) and not draft.differences(Entity)
