"""Finds the files to read in what the user names: a file, a folder, a zip, or standard input."""

import contextlib
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from importlib.resources.abc import Traversable
from pathlib import Path

from whythread.api.importers import transcript, whole
from whythread.api.importers.formats import FORMATS, format_of
from whythread.api.importers.source import Format, Source
from whythread.threads import limits
from whythread.threads.errors import InvalidInput

# Inside a folder or a zip, only these are opened. The rest is media and pages.
_SUFFIXES = (".json", ".jsonl", ".txt", ".md", ".vtt", ".srt")


def files_in(path: Path, held: contextlib.ExitStack, *, in_its_folder: bool = True) -> list[tuple[Source, Format]]:
    """`held` keeps a zip, or the copy of standard input, open for as long as the files are read."""
    name = "standard input" if str(path) == "-" else path.name or str(path)
    try:
        path = _spooled(held) if str(path) == "-" else path
        if path.is_dir() or (path.stat().st_size and zipfile.is_zipfile(path)):
            root, around = (path.resolve(), path.resolve().parents) if path.is_dir() else (_unzipped(path, held), ())
            found = [(source, _format(source)) for source in _walk(root, "", (*reversed(around), root))]
            # A README beside an export is not a chat, though it may have a colon in its first lines.
            files = [
                (s, kind)
                for s, kind in found
                if kind and (kind is not transcript.FORMAT or s.name.casefold().endswith(".txt"))
            ]
        else:
            source = Source(name, path, tuple(reversed(path.resolve().parents)) if in_its_folder else ())
            if not source.head:
                raise InvalidInput(f"{name} is empty")
            files = [(source, kind)] if (kind := _format(source)) else []
    except OSError as error:
        raise InvalidInput(f"{error.filename or path}: {error.strerror}") from None
    except (zipfile.BadZipFile, RuntimeError, NotImplementedError, zlib.error, EOFError, UnicodeError) as error:
        raise InvalidInput(f"{name} cannot be unpacked: {error}") from None
    if not files:
        raise InvalidInput(
            f"{name} is in no known format. These are known: {', '.join(known.name for known in FORMATS)}"
        )
    return files


def _format(source: Source) -> Format | None:
    return whole.FORMAT if whole.FORMAT.recognises(source) else format_of(source)


def _walk(folder: Traversable, prefix: str, folders: tuple[Traversable, ...]) -> Iterator[Source]:
    for entry in sorted(folder.iterdir(), key=lambda one: one.name):
        if entry.name.startswith((".", "__MACOSX")) or (
            isinstance(entry, Path) and entry.is_symlink() and entry.is_dir()
        ):
            continue
        if entry.is_dir():
            yield from _walk(entry, f"{prefix}{entry.name}/", (*folders, entry))
        elif entry.is_file() and entry.name.casefold().endswith(_SUFFIXES):
            yield Source(prefix + entry.name, entry, folders)


def _unzipped(path: Path, held: contextlib.ExitStack) -> Traversable:
    archive = held.enter_context(zipfile.ZipFile(path))
    size = sum(entry.file_size for entry in archive.infolist() if entry.filename.casefold().endswith(_SUFFIXES))
    if size > max(limits.UNPACKED_RATIO * path.stat().st_size, limits.BODY_BYTES):
        raise InvalidInput(
            f"{path.name} unpacks to over {limits.UNPACKED_RATIO} times its size; unpack it, and name the folder"
        )
    return zipfile.Path(archive)


def _spooled(held: contextlib.ExitStack) -> Path:
    path = Path(held.enter_context(tempfile.TemporaryDirectory()), "input")
    with path.open("wb") as copy:
        shutil.copyfileobj(sys.stdin.buffer, copy)
    return path
