"""Writes a space into a folder."""

from collections.abc import Iterable
from pathlib import Path

from whythread.api.documents import madr, threads, whole
from whythread.api.documents.markup import slug
from whythread.api.importers import markdown
from whythread.api.importers.source import Hints, Source
from whythread.storage.records import Entity
from whythread.threads import browse, documents, views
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
            _write(folder / whole.FILE, (f"{line}\n" for line in whole.lines(scope)))
            return views.Exported(files=[whole.FILE], kept=[])
        ledger = scope.ledger()
        timelines = [
            timeline_view(ledger, thread) for thread in ledger.threads.values() if browse.is_listed(ledger, thread)
        ]
        files, kept = (madr.files(timelines), []) if kind == "madr" else _markdown(ledger, timelines, folder)
        for name, text in files.items():
            _write(folder / name, [text])
    except OSError as error:
        raise InvalidInput(f"{error.filename or folder}: {error.strerror}") from None
    return views.Exported(files=sorted(files), kept=kept)


def _markdown(ledger: Ledger, timelines: list[views.Timeline], folder: Path) -> tuple[dict[str, str], list[str]]:
    """A file with edits that are not imported yet is left alone. Our files of threads that have gone are removed."""
    named = {f"{slug(thread.title)}-{thread.id}.md": thread for thread in timelines}
    files = {name: threads.thread_file(ledger, thread) for name, thread in named.items()} | {
        _INDEX: threads.index_file(named)
    }
    kept = []
    for source in (Source(path.name, path) for path in sorted(folder.glob("*.md")) if path.is_file()):
        if not markdown.FORMAT.recognises(source) or _has_edits(ledger, source):
            kept += [source.name] if source.name in files or markdown.FORMAT.recognises(source) else []
            files.pop(source.name, None)
        elif source.name not in files:
            (folder / source.name).unlink()
    return files, kept


def _has_edits(ledger: Ledger, source: Source) -> bool:
    items = list(markdown.FORMAT.read(source, Hints()))
    written = [item for item in items if isinstance(item, documents.Written)]
    draft = Draft(ledger)
    documents.apply_to(draft, written)
    return len(written) < len(items) or bool(draft.differences(Entity))


def _write(path: Path, parts: Iterable[str]) -> None:
    staged = path.with_name(f".{path.name}.part")
    with staged.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(parts)
    staged.replace(path)
