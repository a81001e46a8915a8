"""Calls to the Messages API. Every way in which one can go wrong becomes one of two errors."""

import contextlib
import functools
import json
import os
import re
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from whythread.detectors.secrets import mask

if TYPE_CHECKING:
    from anthropic import APIStatusError
    from anthropic.types import Message

R = TypeVar("R", bound=BaseModel)

_TRIES = 3
# The SDK would obey any `Retry-After`, however long. We wait this long at most, and otherwise come back later.
_LONGEST_WAIT = 15.0
_FIRST_WAIT = 0.5
_PAUSE_WHEN_DOWN, _PAUSE_WHEN_REFUSED = 60.0, 900.0
# On the safe side for English, about right for Cyrillic.
_CHARS_PER_TOKEN = 3


class ClaudeDown(Exception):
    """No call can succeed for now, whatever it asks."""

    def __init__(self, cause: str, retry_in: float = _PAUSE_WHEN_DOWN) -> None:
        super().__init__(cause)
        self.retry_in = retry_in


class NoBatches(Exception):
    """The server, such as a local one, has no Message Batches."""


class BadReply(Exception):
    """This one call failed. It must never pass for "nothing found"."""

    def __init__(self, fault: Literal["too long", "refused", "unreadable"], cause: str) -> None:
        super().__init__(cause)
        self.fault = fault


@dataclass(frozen=True)
class Prompt(Generic[R]):
    """`name` is that of a file in `prompts`, which holds the instructions. `data` is all that varies."""

    name: str
    data: Mapping[str, Any]
    reply: type[R]
    max_tokens: int

    @property
    def instructions(self) -> str:
        return instructions(self.name)

    @property
    def text(self) -> str:
        return json.dumps(self.data, ensure_ascii=False, separators=(",", ":"))

    @property
    def estimated_tokens(self) -> int:
        return estimate_tokens(self.name, len(self.text))


@dataclass(frozen=True)
class Tokens:
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_written: int = 0


@dataclass(frozen=True)
class Answer:
    """What came back, paid for whether or not it is of use."""

    text: str
    stop_reason: str | None
    tokens: Tokens

    def parsed(self, reply: type[R]) -> R:
        if self.stop_reason in ("max_tokens", "model_context_window_exceeded"):
            raise BadReply("too long", f"the reply was cut off ({self.stop_reason})")
        if self.stop_reason == "refusal":
            raise BadReply("refused", "the model refused")
        if self.stop_reason not in ("end_turn", "stop_sequence"):
            raise BadReply("unreadable", f"the reply ended with {self.stop_reason}")
        # A server that ignores the output schema lets its model think aloud, or put the JSON in a code block.
        text = re.sub(r"^\s*<think>.*?</think>", "", self.text, flags=re.DOTALL)
        try:
            return reply.model_validate_json(text[max(text.find("{"), 0) : text.rfind("}") + 1])
        except ValidationError:
            raise BadReply("unreadable", "the reply was not the JSON that was asked for") from None


class Claude:
    def __init__(self, model: str, base_url: str | None, timeout: float) -> None:
        import anthropic

        self.model = model
        has_key = os.environ.get("ANTHROPIC_API_KEY") or os.environ.get("ANTHROPIC_AUTH_TOKEN")
        if not has_key and not base_url:
            raise ClaudeDown("ANTHROPIC_API_KEY is not set")
        # A local server wants no key, but the SDK insists on one.
        key = None if has_key else "none"
        self._client = anthropic.Anthropic(api_key=key, base_url=base_url, timeout=timeout, max_retries=0)

    def ask(self, prompt: Prompt[Any]) -> Answer:
        for attempt in range(_TRIES):
            try:
                with _explained():
                    return _answer(self._client.messages.create(**self._request(prompt)))
            except _Passing as error:
                wait = _FIRST_WAIT * 2**attempt if error.retry_after is None else error.retry_after
                if attempt + 1 == _TRIES or wait > _LONGEST_WAIT:
                    raise
                time.sleep(wait)
        raise AssertionError("the last try returns or raises")

    def send_batch(self, prompts: Mapping[str, Prompt[Any]]) -> str:
        """Gives the batch's id. It is tried once: a batch whose acknowledgement was lost would be paid for twice."""
        import anthropic

        requests: Any = [{"custom_id": id_, "params": self._request(prompt)} for id_, prompt in prompts.items()]
        with _explained():
            try:
                return self._client.messages.batches.create(requests=requests).id
            except anthropic.APIStatusError as error:
                if error.status_code in (400, 404, 405, 413, 501):
                    raise NoBatches from None
                raise

    def batch_results(self, batch: str) -> dict[str, Answer | str] | None:
        """None while it runs. A request that did not succeed gives the reason: `errored`, `canceled` or `expired`."""
        import anthropic

        with _explained():
            try:
                if self._client.messages.batches.retrieve(batch).processing_status != "ended":
                    return None
                return {
                    one.custom_id: _answer(one.result.message) if one.result.type == "succeeded" else one.result.type
                    for one in self._client.messages.batches.results(batch)
                }
            except anthropic.NotFoundError:
                return {}  # Results are kept for some weeks only.

    def _request(self, prompt: Prompt[Any]) -> dict[str, Any]:
        return {
            "model": self.model,
            "max_tokens": prompt.max_tokens,
            "system": [{"type": "text", "text": prompt.instructions, "cache_control": {"type": "ephemeral"}}],
            "messages": [{"role": "user", "content": prompt.text}],
            "output_config": {"format": {"type": "json_schema", "schema": _schema(prompt.reply)}},
        }


def estimate_tokens(name: str, characters: int, calls: int = 1) -> int:
    """Input and output together, for calls with this much data in all. A reply is seldom half as long as its data."""
    return int(calls * len(instructions(name)) + 1.5 * characters) // _CHARS_PER_TOKEN


@functools.cache
def instructions(name: str) -> str:
    return (Path(__file__).with_name("prompts") / f"{name}.md").read_text("utf-8")


class _Passing(ClaudeDown):
    def __init__(self, cause: str, retry_after: float | None = None) -> None:
        super().__init__(cause, _PAUSE_WHEN_DOWN if retry_after is None else retry_after)
        self.retry_after = retry_after


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    import anthropic
    import httpx2

    try:
        yield
    except anthropic.APITimeoutError:
        raise _Passing("the API timed out") from None
    except (anthropic.APIConnectionError, httpx2.HTTPError):
        raise _Passing("the API could not be reached") from None
    except anthropic.APIStatusError as error:
        raise _of_status(error) from None
    except (anthropic.AnthropicError, json.JSONDecodeError):
        raise ClaudeDown("the server did not answer as the Messages API does") from None


def _of_status(error: "APIStatusError") -> Exception:
    status, said = error.status_code, mask(error.message)[:300]
    if status == 413 or (status == 400 and re.search("too long|context", said)):
        return BadReply("too long", "the stretch is longer than the model takes")
    if status in (408, 409, 429) or status >= 500:
        asked = error.response.headers.get("retry-after", "")
        cause = {429: "the API's rate limit was reached", 529: "the API is overloaded"}.get(status, "the API failed")
        return _Passing(
            f"{cause} ({status})", min(float(asked), 86_400) if re.fullmatch(r"\d+(\.\d+)?", asked) else None
        )
    cause = (
        "the API refused the key in ANTHROPIC_API_KEY (401)" if status == 401 else f"the API refused the call: {said}"
    )
    return ClaudeDown(cause, _PAUSE_WHEN_REFUSED)


def _answer(message: "Message") -> Answer:
    if not isinstance(getattr(message, "content", None), list):
        raise ClaudeDown("the server did not answer as the Messages API does")
    names = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
    tokens = Tokens(*(getattr(message.usage, name, 0) or 0 for name in names))
    return Answer("".join(block.text for block in message.content if block.type == "text"), message.stop_reason, tokens)


def _schema(reply: type[BaseModel]) -> dict[str, Any]:
    """Every field is required of Claude. The models' defaults are for servers that ignore the schema."""
    import anthropic

    schema = reply.model_json_schema()
    for part in (schema, *schema.get("$defs", {}).values()):
        part.pop("description", None)
        part["required"] = list(part["properties"])
        for field in part["properties"].values():
            field.pop("default", None)
    return anthropic.transform_schema(schema)
