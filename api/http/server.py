"""Runs the service until it is told to stop."""

import socket
from collections.abc import Callable

import uvicorn

from whythread.api.http.app import create_app
from whythread.threads.errors import Unavailable
from whythread.threads.scope import Core


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, on_ready: Callable[[], None]) -> None:
        super().__init__(config)
        self._on_ready = on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready()


def serve(core: Core, port: int, announce: Callable[[str], None]) -> None:
    """`announce` is given the address once the service answers there."""
    with _bound("127.0.0.1", port) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        config = uvicorn.Config(create_app(core), log_config=None, access_log=False, timeout_graceful_shutdown=10)
        _Server(config, lambda: announce(url)).run([listener])


def _bound(host: str, port: int) -> socket.socket:
    """Bound at once, so that a taken port fails before the models load, but not listening until they have."""
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise Unavailable(f"cannot serve on {host} port {port}: {error.strerror}; pass another with --port") from None
    return listener
