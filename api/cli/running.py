"""The commands that run the service."""

import contextlib
import gc
import json
import signal
import sys
import threading
from collections.abc import Iterator

import click

from whythread.api.cli import claude
from whythread.api.cli.session import Session, detector_option, warn, with_session
from whythread.api.locating import DEFAULT_PORT


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Off loopback, every request needs a key.")
@click.option(
    "--port", default=DEFAULT_PORT, type=click.IntRange(0, 65535), show_default=True, help="0 takes a free one."
)
@detector_option
@with_session
def serve(session: Session, host: str, port: int) -> None:
    """Serve the API, the timeline and MCP, read new messages, and dream each night."""
    from whythread.api.http.server import Server
    from whythread.threads import keys

    def announce(url: str) -> None:
        click.echo(json.dumps({"url": url}) if session.as_json else f"whythread is at {url} (Ctrl-C stops it)")

    claude.hint(session)
    with until_stopped(session):
        server = Server(session.core, host=host, port=port, on_ready=announce)
        if not server.on_loopback and not keys.are_needed(session.core):
            warn(f"On {host} every request needs a key, and there is none yet: see `whythread keys create --help`.")
        server.serve_until_stopped()


@click.command()
@detector_option
@with_session
def worker(session: Session) -> None:
    """Read new messages and dream, with no HTTP. Any number may share a store with the services."""
    from whythread.threads.worker import Worker

    working = Worker(session.core)
    with until_stopped(session):
        working.start()
        click.echo(json.dumps({"working": True}) if session.as_json else "whythread is working (Ctrl-C stops it)")
        threading.Event().wait()
    working.stop()


@contextlib.contextmanager
def until_stopped(session: Session) -> Iterator[None]:
    """SIGTERM ends the block as Ctrl-C does. Uvicorn raises either signal again once it has stopped."""
    from whythread.api.logs import log_to_stderr

    log_to_stderr(session.settings.log_level)
    gc.set_threshold(100_000)  # A large ledger is a great many objects, and the default has them swept again and again.
    sys.setswitchinterval(0.0002)  # A request takes the interpreter back from a reading thread dozens of times.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        yield


COMMANDS = (serve, worker)
