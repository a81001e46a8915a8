"""A loopback server that speaks the Messages and Message Batches APIs as their documentation describes them."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "test-key"
ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    404: "not_found_error",
    429: "rate_limit_error",
}


@dataclass
class Says:
    content: object
    stop_reason: str = "end_turn"


@dataclass
class Fails:
    status: int
    message: str = "no"
    headers: dict = field(default_factory=dict)


class Hangs:
    pass


class FakeAnthropic(ThreadingHTTPServer):
    """`script` holds the next replies. When it is empty, `reply` is given each request's data and makes one."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key, self.has_batches, self.batches_end = KEY, True, True
        self.reply = lambda data: {"events": []}
        self.script, self.calls, self.batches, self.expire = [], [], [], set()
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def answer(self, request):
        content = request["messages"][-1]["content"]
        data = json.loads(content) if "output_config" in request else request
        reply = self.script.pop(0) if self.script else self.reply(data)
        return reply if isinstance(reply, Says | Fails | Hangs) else Says(reply)


def _message(request, says):
    text = says.content if isinstance(says.content, str) else json.dumps(says.content)
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": [{"type": "text", "text": text}],
        "stop_reason": says.stop_reason,
        "stop_sequence": None,
        "usage": {
            "input_tokens": 100,
            "output_tokens": 20,
            "cache_read_input_tokens": 900,
            "cache_creation_input_tokens": 0,
        },
    }


def _error(fails):
    return {
        "type": "error",
        "error": {"type": ERROR_TYPES.get(fails.status, "overloaded_error"), "message": fails.message},
    }


def _events(message):
    text = message["content"][0]["text"]
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
    yield {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}
    for part in (text[:3], text[3:]):
        yield {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": part}}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": {"output_tokens": 20}}
    yield {"type": "message_stop"}


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        key = self.headers["x-api-key"] or self.headers.get("authorization", "").removeprefix("Bearer ")
        if self.server.key and key != self.server.key:
            self._fail(Fails(401, "invalid x-api-key"))
        elif self.path.partition("?")[0] == "/v1/messages":
            self._create(request)
        elif self.path == "/v1/messages/batches" and self.server.has_batches:
            self.server.batches.append(request["requests"])
            self._send(self._batch(len(self.server.batches) - 1, ended=False))
        else:
            self._fail(Fails(404))

    def do_GET(self):
        number, _, results = self.path.removeprefix("/v1/messages/batches/msgbatch_").partition("/")
        if not results:
            self._send(self._batch(int(number), ended=self.server.batches_end))
            return
        lines = [json.dumps(self._result(one)) for one in self.server.batches[int(number)]]
        self._send("\n".join(reversed(lines)), kind="application/binary")

    def _create(self, request):
        self.server.calls.append(request)
        reply = self.server.answer(request)
        if isinstance(reply, Hangs):
            self.server.closing.wait()
        elif isinstance(reply, Fails):
            self._fail(reply)
        elif request.get("stream"):
            events = (f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in _events(_message(request, reply)))
            self._send("".join(events), kind="text/event-stream")
        else:
            self._send(_message(request, reply))

    def _result(self, one):
        if one["custom_id"] in self.server.expire:
            return {"custom_id": one["custom_id"], "result": {"type": "expired"}}
        reply = self.server.answer(one["params"])
        if isinstance(reply, Fails):
            return {"custom_id": one["custom_id"], "result": {"type": "errored", "error": _error(reply)}}
        return {
            "custom_id": one["custom_id"],
            "result": {"type": "succeeded", "message": _message(one["params"], reply)},
        }

    def _batch(self, number, ended):
        return {
            "id": f"msgbatch_{number}",
            "type": "message_batch",
            "processing_status": "ended" if ended else "in_progress",
            "request_counts": {"processing": 0, "succeeded": 0, "errored": 0, "canceled": 0, "expired": 0},
            "created_at": "2025-01-01T00:00:00Z",
            "expires_at": "2025-01-02T00:00:00Z",
            "results_url": f"{self.server.url}/v1/messages/batches/msgbatch_{number}/results" if ended else None,
        }

    def _fail(self, fails):
        self._send(_error(fails), fails.status, fails.headers)

    def _send(self, body, status=200, headers=None, kind="application/json"):
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"content-type": kind, "content-length": len(content), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)


def finds_choices(data):
    """A stand-in for the model's reading: each message that says "X for Y" after "use" is a decision on topic Y."""
    events = []
    for number, _, text in data.get("new_messages", []):
        words = text.rstrip(".").split()
        if "use" in words:
            choice, _, topic = words[words.index("use") + 1 :][:3]
            thread = next((t for t in data["threads"] if t["title"].lower() == topic), None)
            earlier = [id_ for id_, line in thread["events"].items() if line[:10] < data["date"]] if thread else []
            quotes = [{"message": number, "text": text}]
            fields = {"statement": f"{topic} on {choice}", "choice": choice, "topic": topic, "supersedes": earlier}
            events.append(
                {"id": f"N{number}", "kind": "decision", "quotes": quotes, "thread": thread and thread["id"], **fields}
            )
    return {"events": events}
