"""How the owner's own programs find the service that runs on their data folder. Light enough for a hook to import."""

import contextlib
import getpass
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

import platformdirs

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


def find_service(home: Path) -> Address | None:
    try:
        told = json.loads((home / "service.json").read_text("utf-8"))
        if os.name == "posix":
            os.kill(told["pid"], 0)  # A killed service leaves its file, and something else may take its port.
        return Address(str(told["url"]), str(told.get("key", "")))
    except (OSError, ValueError, KeyError, TypeError):
        return None


@contextlib.contextmanager
def announced(home: Path, address: Address) -> Iterator[None]:
    write_private(home / "service.json", address._asdict() | {"pid": os.getpid()})
    try:
        yield
    finally:
        if find_service(home) == address:
            (home / "service.json").unlink()


def write_private(path: Path, content: Any) -> None:
    """As JSON, whole or not at all, for the owner's eyes only."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    staged = path.with_name(f"{path.name}.{os.getpid()}.part")
    staged.touch(mode=0o600)
    staged.write_text(json.dumps(content), "utf-8")
    staged.replace(path)
