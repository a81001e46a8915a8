"""What each hook does: give the index of threads, inject recall, and add the turn."""

import contextlib
import hashlib
import json
import os
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from whythread.api import claude_code
from whythread.api.claude_code import Json
from whythread.api.files import write_private
from whythread.api.hooks.sending import Service
from whythread.api.locating import data_folder
from whythread.detectors.secrets import mask
from whythread.threads import limits

_INDEX_CHARS = 3000


class Hook:
    def __init__(self, event: Json) -> None:
        self._event, self._name = event, event["hook_event_name"]
        self._conversation = str(event.get("session_id", "unknown"))
        home = data_folder()
        space = space_of(Path(os.environ.get("CLAUDE_PROJECT_DIR") or event.get("cwd") or "."))
        self._service = Service(home, space)
        self._state_file = home / "hooks" / f"{_digest(self._conversation, 16)}.json"
        # The events that the model was given, where the transcript's last prompt starts, and whether we complained.
        self._state: Json = {"told": [], "offset": 0, "complained": False} | _read_json(self._state_file)
        self._state |= {"space": space, "conversation": self._conversation}

    def run(self) -> Json | None:
        if self._name == "SessionStart":
            return self._start()
        if self._name == "UserPromptSubmit":
            return self._recall(str(self._event.get("prompt", "")))
        self._add_turns()
        if self._name == "SessionEnd":
            self._service.call("POST", "end-task")
        return None  # Any output from `Stop` can make Claude go on.

    def complain(self, fault: str) -> Json | None:
        """Once a conversation, and only where output is harmless."""
        if self._state["complained"] or self._name not in ("SessionStart", "UserPromptSubmit"):
            return None
        self._save(complained=True)
        return {"systemMessage": f"whythread gave no history this time: {fault}. Turns are kept, and sent later."}

    def _start(self) -> Json | None:
        if self._event.get("source") in ("compact", "clear"):
            self._save(told=[])
        threads = self._service.call("GET", f"index?max_chars={_INDEX_CHARS}")
        return self._inject(threads["context"])

    def _recall(self, prompt: str) -> Json | None:
        # A first prompt comes before its transcript exists. Only if none ever does is this copy the record.
        self._save(prompt=None if self._transcript().is_file() else [mask(prompt), _now()])
        query = {"query": prompt[: limits.MESSAGE_CHARS], "exclude": self._state["told"]}
        recalled = self._service.call("POST", "recall", query)
        with contextlib.suppress(ConnectionError):  # It stays kept, and is no reason to withhold the history.
            self._service.send_kept(most=1)
        self._save(told=[*self._state["told"], *recalled["in_context"]])
        return self._inject(recalled["context"])

    def _add_turns(self) -> None:
        """From the last prompt that was sent, since its replies may have been still on their way to the file."""
        lines = list(self._new_lines())
        turns = list(claude_code.turns((line for _, line in lines), self._conversation))
        if not turns and self._state.get("prompt"):
            prompt, time = self._state["prompt"]
            turns = [claude_code.Turn(self._conversation, _digest(prompt + time, 16))]
            turns[0].say("user", prompt, time)
        if turns and (last := self._event.get("last_assistant_message")):
            turns[-1].say("assistant", str(last), _now())
        self._service.keep([message for turn in turns for message in turn.messages])
        prompts = [offset for offset, line in lines if claude_code.is_speech(line) and claude_code.prompt_of(line)]
        self._save(prompt=None, offset=prompts[-1] if prompts else self._state["offset"])
        self._service.send_kept()

    def _new_lines(self) -> Iterator[tuple[int, Json]]:
        if not self._transcript().is_file():
            return
        with self._transcript().open("rb") as file:
            offset = file.seek(self._state["offset"] if self._state["offset"] <= os.fstat(file.fileno()).st_size else 0)
            for line in file:
                yield offset, _parsed(line)
                offset += len(line)

    def _transcript(self) -> Path:
        return Path(self._event.get("transcript_path") or "").expanduser()

    def _inject(self, context: str) -> Json | None:
        return {"hookSpecificOutput": {"hookEventName": self._name, "additionalContext": context}} if context else None

    def _save(self, **fields: Any) -> None:
        self._state |= fields
        write_private(self._state_file, self._state)


def space_of(folder: Path) -> str:
    """`WHYTHREAD_SPACE`, or else a space for the repository that holds the folder. Its worktrees share it."""
    if named := os.environ.get("WHYTHREAD_SPACE"):
        return named
    folder = folder.resolve()
    root = next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), folder)
    if (root / ".git").is_file():
        main = re.match(r"gitdir: (.+)/\.git/worktrees/", (root / ".git").read_text("utf-8"))
        root = (root / main[1]).resolve() if main else root
    name = re.sub(r"[^\w-]+", "-", root.name).strip("-")[:60] or "root"
    return f"{name}-{_digest(str(root), 6)}"


def _read_json(path: Path) -> Json:
    return _parsed(path.read_bytes()) if path.is_file() else {}


def _parsed(content: bytes) -> Json:
    try:
        value = json.loads(content)
    except ValueError:
        return {}  # A line that is still being written is read the next time.
    return value if isinstance(value, dict) else {}


def _digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def _now() -> str:
    return datetime.now(UTC).isoformat()
