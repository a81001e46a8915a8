"""A hook's line to the service: it starts one that is down, and keeps on disk what it could not send."""

import json
import socket
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from whythread.api.claude_code import Json
from whythread.api.files import write_private
from whythread.api.locating import DEFAULT_PORT, find_service
from whythread.detectors.secrets import mask
from whythread.threads import limits

# A first start downloads the encoder. Until this long has passed, a second hook does not start another service.
_SECONDS_TO_START = 120
_MESSAGES_PER_FILE = 200


class Service:
    def __init__(self, home: Path, space: str) -> None:
        self._home, self._space = home, space
        self._kept, self._starting = home / "hooks" / "unsent", home / "hooks" / "started"

    def call(self, method: str, path: str, body: Json | None = None, space: str | None = None) -> Any:
        service = find_service(self._home)
        if service is None:
            self._start()
            raise ConnectionError("its service was not running, and is starting")
        try:
            status, told = service.call(method, space or self._space, path, body, timeout=5)
        except ConnectionRefusedError:
            self._start()
            raise ConnectionError("its service is starting") from None
        self._starting.unlink(missing_ok=True)
        if status >= 400:
            raise (Refused if status in (400, 413) else ConnectionError)(told["detail"])
        return told

    def keep(self, messages: list[Json]) -> None:
        """On disk before anything is tried, so that the deadline can strike at any moment."""
        masked = [message | {"text": mask(message["text"])[: limits.MESSAGE_CHARS]} for message in messages]
        for start in range(0, len(masked), _MESSAGES_PER_FILE):
            kept = {"space": self._space, "messages": masked[start : start + _MESSAGES_PER_FILE]}
            write_private(self._kept / f"{time.time_ns()}-{start:06}.json", kept)

    def send_kept(self, most: int | None = None) -> None:
        for path in sorted(self._kept.glob("*.json"))[:most]:
            try:
                kept = json.loads(path.read_bytes())
                self.call("POST", "messages", {"messages": kept["messages"]}, kept["space"])
                path.unlink()
            except FileNotFoundError:
                continue  # Another hook has sent it.
            except Refused:
                path.replace(path.with_suffix(".refused"))

    def _start(self) -> None:
        self._starting.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self._starting.exists() and time.time() - self._starting.stat().st_mtime < _SECONDS_TO_START:
            return
        self._starting.touch()
        with (self._home / "service.log").open("ab") as log:
            command = [sys.executable, "-P", "-m", "whythread.api.cli", "serve", "--port", str(_free_port())]
            subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=self._home, start_new_session=True
            )


class Refused(ConnectionError):
    """Sending it again would not help."""


def _free_port() -> int:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", DEFAULT_PORT))
        except OSError:
            return 0
    return DEFAULT_PORT
