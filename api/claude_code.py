"""Claude Code's transcripts as messages. The hooks and the importer share this, so both give a turn the same ids."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from typing import Any

from whythread.detectors.secrets import MASK, is_secret, mask

Json = dict[str, Any]

_NOT_SAID = re.compile(
    r"<(system-reminder|command-(?:name|message|args)|local-command-\w+|bash-\w+|ide_\w+|task-notification)>.*?</\1>"
    r"|^\[Request interrupted[^\]]*\]$",
    re.DOTALL,
)
_INPUT_CHARS, _ERROR_CHARS = 500, 1000


class Turn:
    """A prompt and the replies to it. Tool calls hang on the reply that came before them."""

    def __init__(self, conversation: str, prompt: str) -> None:
        self.conversation = conversation
        self._prompt_id = prompt
        self._said: list[Json] = []
        self._calls: dict[str, Json] = {}
        self._reply_id: str | None = None

    @property
    def messages(self) -> list[Json]:
        """A reply goes by its prompt and its text: the `Stop` hook is told the text before the transcript has an id."""
        found: dict[str, Json] = {}
        for message in self._said:
            text = message["text"].strip()
            digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
            id_ = self._prompt_id if message["role"] == "user" else f"{self._prompt_id}-{digest}"
            known = found.setdefault(
                id_, message | {"conversation": self.conversation, "id": id_, "text": text, "tool_calls": []}
            )
            known["tool_calls"] += message["tool_calls"]
        return list(found.values())

    def say(self, role: str, text: str, time: str | None) -> None:
        speaker = "User" if role == "user" else "Claude"
        self._said.append({"speaker": speaker, "role": role, "time": time, "text": text, "tool_calls": []})

    def take(self, line: Json) -> None:
        for block in _blocks(line):
            if block.get("type") == "text" and line["type"] == "assistant":
                self._reply(line, str(block.get("text", "")))
            elif block.get("type") == "tool_use" and str(block.get("id")) not in self._calls:
                if not self._said or self._said[-1]["role"] == "user":
                    self.say("assistant", "", line.get("timestamp"))
                call = self._calls[str(block.get("id"))] = {
                    "name": block.get("name") or "tool",
                    "input": _clipped(block.get("input")),
                }
                self._said[-1]["tool_calls"].append(call)
            elif block.get("is_error") and (id_ := str(block.get("tool_use_id"))) in self._calls:
                self._calls[id_]["error"] = mask(_text(block.get("content")))[:_ERROR_CHARS] or "failed"

    def _reply(self, line: Json, text: str) -> None:
        """One reply of the model spans lines, which share its id."""
        id_, last = line["message"].get("id"), self._said[-1] if self._said else None
        if last and id_ and id_ == self._reply_id and not last["tool_calls"]:
            last["text"] += f"\n{text}"
        elif text.strip():
            self.say("assistant", text, line.get("timestamp"))
            self._reply_id = id_


def is_speech(line: object) -> bool:
    if not isinstance(line, dict) or line.get("type") not in ("user", "assistant"):
        return False
    aside = any(line.get(flag) for flag in ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage"))
    return isinstance(line.get("message"), dict) and not aside


def prompt_of(line: Json) -> str:
    """What the person typed. Most `user` lines are tool results, and give nothing."""
    return _NOT_SAID.sub("", _text(line["message"].get("content"))).strip() if line["type"] == "user" else ""


def turns(lines: Iterable[Json], conversation: str) -> Iterator[Turn]:
    """`conversation` serves for lines that name no session. A resumed transcript repeats lines, which count once."""
    turn, seen = None, set()
    for number, line in enumerate(filter(is_speech, lines)):
        id_ = str(line.get("uuid") or number)
        if id_ in seen:
            continue
        seen.add(id_)
        if (prompt := prompt_of(line)) or turn is None:
            yield from [turn] if turn else []
            turn = Turn(str(line.get("sessionId") or conversation), id_)
        if prompt:
            turn.say("user", prompt, line.get("timestamp"))
        turn.take(line)
    yield from [turn] if turn else []


def _blocks(line: Json) -> list[Json]:
    content = line["message"].get("content")
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def _text(content: object) -> str:
    if isinstance(content, list):
        return "\n".join(str(b.get("text", "")) for b in content if isinstance(b, dict) and b.get("type") == "text")
    return content if isinstance(content, str) else ""


def _clipped(value: Any) -> Any:
    """A call's input may be a whole file. Its opening is enough to tell calls apart."""
    if isinstance(value, dict):
        return {key: MASK if is_secret(key, inner) else _clipped(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_clipped(inner) for inner in value[:20]]
    return mask(value)[:_INPUT_CHARS] if isinstance(value, str) else value
