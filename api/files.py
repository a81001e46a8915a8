"""Writes a file whole or not at all. Light enough for a hook to import."""

import json
import os
from collections.abc import Iterable
from pathlib import Path


def write_whole(path: Path, parts: Iterable[str], *, mode: int = 0o666) -> None:
    staged = path.with_name(f".{path.name}.{os.getpid()}.part")
    staged.touch(mode=mode)
    try:
        with staged.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(parts)
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)


def write_private(path: Path, content: object) -> None:
    """As JSON, for the owner's eyes only."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_whole(path, [json.dumps(content)], mode=0o600)
