"""The commands that run the service and its nightly pass."""

import json

import click

from whythread.api.cli.session import Session, with_session

DEFAULT_PORT = 8747


@click.command()
@click.option(
    "--port", default=DEFAULT_PORT, type=click.IntRange(0, 65535), show_default=True, help="0 takes a free one."
)
@with_session
def serve(session: Session, port: int) -> None:
    """Serve every space on this machine's loopback address, read new messages, and dream each night."""
    import contextlib
    import logging

    from whythread.api.http import server

    def announce(url: str) -> None:
        click.echo(json.dumps({"url": url}) if session.as_json else f"whythread is at {url} (Ctrl-C stops it)")

    logging.basicConfig(level=logging.WARNING)
    with contextlib.suppress(KeyboardInterrupt):
        server.serve(session.core, port, announce)


@click.command()
@click.option("--now", metavar="TIME", help="Take this moment for the present.")
@with_session
def dream(session: Session, now: str | None) -> None:
    """Run the nightly pass now: roll old events up into summaries."""
    from whythread.api.cli import render

    report = session.caught_up().dream(now=now)
    session.tell(report, lambda reply: render.say(reply.text))
    if report.status == "failed":
        raise click.exceptions.Exit(2)


COMMANDS = (dream, serve)
