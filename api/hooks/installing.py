"""Adds our hooks to Claude Code's settings, and takes them out. Nothing else in the file changes."""

import json
import os
import shlex
import sys
from pathlib import Path
from typing import Any

from whythread.api.files import write_whole
from whythread.threads.errors import InvalidInput

EVENTS = ("SessionStart", "UserPromptSubmit", "Stop", "SessionEnd")
_MODULE = "whythread.api.hooks"
# Where things are kept. The database's address may hold a password, so it is not written down.
_CARRIED = ("WHYTHREAD_HOME", "WHYTHREAD_CACHE", "WHYTHREAD_ENCODER_DIR")


def settings_file(*, project: bool) -> Path:
    if project:
        return Path.cwd() / ".claude" / "settings.local.json"
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude") / "settings.json"


def install(path: Path) -> None:
    settings = _without_ours(_read(path))
    carried = [f"{name}={shlex.quote(os.environ[name])}" for name in _CARRIED if os.environ.get(name)]
    # `-P` keeps the repository's own files off the import path. `|| true` covers an interpreter that has since gone.
    command = " ".join([*carried, shlex.quote(sys.executable), "-P", "-m", _MODULE, "|| true"])
    for event in EVENTS:
        group = {"hooks": [{"type": "command", "command": command, "timeout": 5}]}
        settings.setdefault("hooks", {}).setdefault(event, []).append(group)
    _write(path, settings)


def uninstall(path: Path) -> None:
    if path.exists():
        _write(path, _without_ours(_read(path)))


def _without_ours(settings: dict[str, Any]) -> dict[str, Any]:
    hooks = settings.get("hooks", {})
    for event in [event for event in EVENTS if _MODULE in json.dumps(hooks.get(event))]:
        for group in hooks[event]:
            group["hooks"] = [hook for hook in group.get("hooks", []) if _MODULE not in hook.get("command", "")]
        hooks[event] = [group for group in hooks[event] if group["hooks"]]
        if not hooks[event]:
            del hooks[event]
        if not hooks:
            del settings["hooks"]
    return settings


def _read(path: Path) -> dict[str, Any]:
    try:
        settings = json.loads(path.read_bytes().strip() or "{}") if path.exists() else {}
    except (OSError, ValueError) as error:
        raise InvalidInput(f"{path} cannot be read ({error}); it was left as it is") from None
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict) or not all(isinstance(hooks.get(event, []), list) for event in EVENTS):
        raise InvalidInput(f"{path} is not laid out as Claude Code's settings are; it was left as it is")
    return dict(settings)


def _write(path: Path, settings: dict[str, Any]) -> None:
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    mode = path.stat().st_mode if path.exists() else 0o600
    write_whole(path, [json.dumps(settings, indent=2, ensure_ascii=False), "\n"], mode=mode)
