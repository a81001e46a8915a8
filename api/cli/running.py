"""The command that runs the service."""

import json

import click

from whythread.api.cli import claude
from whythread.api.cli.session import Session, detector_option, with_session
from whythread.api.locating import DEFAULT_PORT


@click.command()
@click.option(
    "--port", default=DEFAULT_PORT, type=click.IntRange(0, 65535), show_default=True, help="0 takes a free one."
)
@detector_option
@with_session
def serve(session: Session, port: int) -> None:
    """Serve every space on this machine's loopback address, read new messages, and dream each night."""
    import contextlib
    import gc
    import logging
    import signal

    from whythread.api.http.server import Server

    def announce(url: str) -> None:
        click.echo(json.dumps({"url": url}) if session.as_json else f"whythread is at {url} (Ctrl-C stops it)")

    claude.hint(session)
    gc.set_threshold(100_000)  # A large ledger is a great many objects, and the default has them swept again and again.
    logging.basicConfig(level=logging.WARNING)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Uvicorn raises the signal again once it has stopped.
    with contextlib.suppress(KeyboardInterrupt):
        Server(session.core, port=port, on_ready=announce).serve_until_stopped()


COMMANDS = (serve,)
