"""Runs the service until it is told to stop."""

import socket
from collections.abc import Callable
from ipaddress import ip_address

import uvicorn

from whythread.api.http.access import Gate
from whythread.api.http.app import create_app
from whythread.api.locating import Address, announced
from whythread.threads.errors import Unavailable
from whythread.threads.scope import Core

_SECONDS_TO_FINISH = 10


class Server(uvicorn.Server):
    """Binds at once, so that a taken port fails before the models load, but listens only once they have."""

    def __init__(self, core: Core, *, port: int, on_ready: Callable[[str], None], host: str = "127.0.0.1") -> None:
        self._listener = _bound(host, port)
        self._on_ready, self._settings = on_ready, core.settings
        bound, port = self._listener.getsockname()[:2]
        self.on_loopback = ip_address(bound).is_loopback
        own = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound, bound)
        self.url = f"http://[{own}]:{port}" if ":" in own else f"http://{own}:{port}"
        self._gate = Gate(core, on_loopback=self.on_loopback)
        app = create_app(core, self._gate)
        super().__init__(
            uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=_SECONDS_TO_FINISH)
        )

    def serve_until_stopped(self) -> None:
        address, settings = Address(self.url, self._gate.owner_key), self._settings
        with self._listener, announced(settings.home, address, database_url=settings.database_url):
            self.run([self._listener])

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready(self.url)


def _bound(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise Unavailable(
            f"cannot serve on {host} port {port}: {error.strerror}; pass another --host or --port"
        ) from None
    return listener
