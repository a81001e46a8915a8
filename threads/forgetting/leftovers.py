"""Forgetting in the files where the hooks keep what they have not sent yet."""

import json
from pathlib import Path
from typing import Any

from whythread.threads.forgetting.targets import Target


def erase(home: Path, space: str, target: Target | None) -> None:
    """With no target, all of the space goes."""
    for path in (home / "hooks").rglob("*.*"):
        kept = _read(path)
        if kept.get("space") != space:
            continue
        if target is None:
            path.unlink(missing_ok=True)
        elif (left := _left_of(kept, target)) != kept:
            path.write_text(json.dumps(left), "utf-8")


def _left_of(kept: dict[str, Any], target: Target) -> dict[str, Any]:
    masked = target.tombstones.masked
    if "messages" in kept:
        staying = [m for m in kept["messages"] if not target.covers(m["conversation"], m["id"], m["speaker"])]
        return kept | {"messages": masked(staying)}
    return kept | {"prompt": None if target.covers(kept.get("conversation"), None) else masked(kept.get("prompt"))}


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
