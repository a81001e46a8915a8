"""Gives an Anthropic client a memory: each call gets recall first, and is recorded after."""

import hashlib
import json
import logging
import secrets
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, TypeVar

import anthropic
import httpx2
from anyio import to_thread

from whythread.threads.errors import WhythreadError

if TYPE_CHECKING:
    from whythread._client import RemoteSpace
    from whythread._memory import Space

C = TypeVar("C", anthropic.Anthropic, anthropic.AsyncAnthropic)
Json = dict[str, Any]

log = logging.getLogger(__name__)

_PROMPTS_REMEMBERED = 10_000


def wrap(client: C, space: "Space | RemoteSpace", *, conversation: str | None = None, speaker: str = "User") -> C:
    """A copy of the client, sync or async, that remembers. If the memory fails, the call goes ahead without it.

    Without a `conversation`, calls that open with the same message belong to one.
    """
    return client.with_middleware(_Remembering(space, conversation, speaker))


class _Remembering(anthropic.Middleware):
    def __init__(self, space: "Space | RemoteSpace", conversation: str | None, speaker: str) -> None:
        self._space, self._conversation, self._speaker = space, conversation, speaker
        self._salt = conversation or secrets.token_hex(8)
        # For each prompt, by all that was said up to it: when it came, and the context and events that it was given.
        self._given: OrderedDict[str, tuple[datetime, str, list[str]]] = OrderedDict()

    def handle(self, request: anthropic.APIRequest, call_next: Any) -> Any:
        if not _is_a_message(request):
            return call_next(request)
        informed, record = self._prepare(request)
        response = call_next(informed)
        if response.http_response.is_success and request.stream:
            response.http_response.stream = _Overheard(response.http_response.stream, record)
        elif response.http_response.is_success:
            record(_text(json.loads(response.http_response.read())))
        return response

    async def handle_async(self, request: anthropic.APIRequest, call_next: Any) -> Any:
        if not _is_a_message(request):
            return await call_next(request)
        informed, record = await to_thread.run_sync(self._prepare, request)
        response = await call_next(informed)
        if response.http_response.is_success and request.stream:
            response.http_response.stream = _Overheard(response.http_response.stream, record)
        elif response.http_response.is_success:
            await to_thread.run_sync(record, _text(json.loads(await response.http_response.aread())))
        return response

    def _prepare(self, request: anthropic.APIRequest) -> tuple[anthropic.APIRequest, Callable[[str], None]]:
        """Context goes at the end of its prompt, and back in the same place on later calls, so the cache holds."""
        body: Any = request.json
        messages, told = list(body["messages"]), list[str]()
        ids = list(self._ids(messages))
        prompts = [place for place, message in enumerate(messages) if message["role"] == "user" and _text(message)]
        for place in prompts:
            if place == prompts[-1] and ids[place] not in self._given:
                self._recall(ids[place], _text(messages[place]), told)
            _, context, events = self._given.get(ids[place], (None, "", []))
            told += events
            messages[place] = _with_block(messages[place], context)

        def record(reply: str) -> None:
            if prompts:
                self._record(ids[0], ids[prompts[-1]], _text(body["messages"][prompts[-1]]), ids[-1], reply)

        # We listen to a stream's raw bytes, so they must not come compressed.
        headers = {**request.headers, "accept-encoding": "identity"} if request.stream else request.headers
        return request.copy(body={**body, "messages": messages}, headers=headers), record

    def _recall(self, id_: str, prompt: str, told: list[str]) -> None:
        try:
            recalled = self._space.recall(prompt, exclude=told)
            self._given[id_] = (datetime.now(UTC), recalled.context, recalled.in_context)
        except WhythreadError as error:
            log.warning("the call goes ahead without recall: %s", error)
            self._given[id_] = (datetime.now(UTC), "", [])
        if len(self._given) > _PROMPTS_REMEMBERED:
            self._given.popitem(last=False)

    def _record(self, opening: str, prompt_id: str, prompt: str, last_id: str, reply: str) -> None:
        now = datetime.now(UTC)
        said = [
            {
                "id": prompt_id,
                "speaker": self._speaker,
                "role": "user",
                "time": self._given.get(prompt_id, (now,))[0],
                "text": prompt,
            },
            {"id": f"{last_id}-reply", "speaker": "Claude", "role": "assistant", "time": now, "text": reply},
        ]
        try:
            self._space.add({"conversation": self._conversation or opening, **one} for one in said if one["text"])
        except WhythreadError as error:
            log.warning("the turn was not recorded, or not read yet: %s", error)

    def _ids(self, messages: list[Json]) -> Iterator[str]:
        """By text alone: a caller moves its cache marks along as the conversation grows."""
        digest = hashlib.sha256(self._salt.encode())
        for message in messages:
            digest.update(json.dumps([message["role"], _text(message)]).encode())
            yield digest.hexdigest()[:16]


class _Overheard(httpx2.SyncByteStream, httpx2.AsyncByteStream):
    """Passes a stream of events on untouched, and records its text when it is closed, read to its end or not."""

    def __init__(self, stream: Any, record: Callable[[str], None]) -> None:
        self._stream, self._record = stream, record
        self._heard = bytearray()

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._stream:
            self._heard += chunk
            yield chunk

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._stream:
            self._heard += chunk
            yield chunk

    def close(self) -> None:
        self._stream.close()
        self._record(self._reply())

    async def aclose(self) -> None:
        await self._stream.aclose()
        await to_thread.run_sync(self._record, self._reply())

    def _reply(self) -> str:
        lines = self._heard.split(b"\n")[:-1]
        deltas = (json.loads(line[5:]).get("delta", {}) for line in lines if line.startswith(b"data:"))
        return "".join(delta["text"] for delta in deltas if delta.get("type") == "text_delta")


def _is_a_message(request: anthropic.APIRequest) -> bool:
    return (
        request.path.endswith("/v1/messages") and isinstance(request.json, dict) and bool(request.json.get("messages"))
    )


def _text(message: Json) -> str:
    content = message["content"]
    if isinstance(content, str):
        return content
    return "\n".join(block["text"] for block in content if isinstance(block, dict) and block.get("type") == "text")


def _with_block(message: Json, text: str) -> Json:
    if not text:
        return message
    content = message["content"]
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return {**message, "content": [*blocks, {"type": "text", "text": text}]}
