"""How the owner's own programs find the service that runs on their data folder. Light enough for a hook to import."""

import contextlib
import getpass
import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

import platformdirs

from whythread.api.files import write_private

DEFAULT_PORT = 8747


class Address(NamedTuple):
    """`key` is the owner's own. Whoever can read it can read the store beside it."""

    url: str
    key: str

    def call(self, method: str, space: str, path: str, body: object, *, timeout: float) -> tuple[int, Any]:
        """Gives the status and the reply. The Python client takes longer to import than the service takes to answer."""
        import http.client

        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {self.key}"}
        content = json.dumps(body, ensure_ascii=False).encode(errors="replace") if body else None
        with contextlib.closing(http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=timeout)) as connection:
            connection.request(method, f"/v1/spaces/{quote(space, safe='')}/{path}", content, headers)
            reply = connection.getresponse()
            return reply.status, json.loads(reply.read())


def data_folder() -> Path:
    return Path(os.environ.get("WHYTHREAD_HOME") or platformdirs.user_data_path("whythread")).expanduser().absolute()


def local_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "owner"


def find_service(home: Path, *, database_url: str | None = None) -> Address | None:
    """With a `database_url`, only a service on that database will do."""
    try:
        told = json.loads((home / "service.json").read_text("utf-8"))
        if database_url and told.get("database") != _digest(database_url):
            return None
        if os.name == "posix":
            os.kill(told["pid"], 0)  # A killed service leaves its file, and something else may take its port.
        return Address(str(told["url"]), str(told.get("key", "")))
    except (OSError, ValueError, KeyError, TypeError):
        return None


@contextlib.contextmanager
def announced(home: Path, address: Address, *, database_url: str | None = None) -> Iterator[None]:
    write_private(
        home / "service.json", address._asdict() | {"pid": os.getpid(), "database": _digest(database_url or "")}
    )
    try:
        yield
    finally:
        if find_service(home) == address:
            (home / "service.json").unlink()


def _digest(database_url: str) -> str:
    """The address may hold a password."""
    return hashlib.sha256(database_url.encode()).hexdigest()
