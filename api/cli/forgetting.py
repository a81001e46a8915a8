"""The commands that destroy, and that let a person back in."""

import sys
from typing import Any

import click

from whythread.api.cli.session import Session, with_session


@click.command()
@click.argument("person", nargs=-1)
@click.option("--also", "aliases", multiple=True, metavar="NAME", help="Another name or handle. May be repeated.")
@click.option("--conversation", metavar="ID", help="Forget this conversation, in place of a person.")
@click.option("--message", metavar="ID", help="Only this message of the conversation.")
@click.option("--thread", metavar="THREAD", help="Forget this thread, with the messages that it quotes.")
@click.option("--whole-space", is_flag=True, help="Forget everything in the space.")
@click.option("--preview", is_flag=True, help="Say what would go, and change nothing.")
@click.option("--yes", "-y", is_flag=True, help="At a terminal, do not show the preview and ask first.")
@with_session
def forget(
    session: Session, /, person: tuple[str, ...], whole_space: bool, preview: bool, yes: bool, **what: Any
) -> None:
    """Destroy what PERSON said, and mask their name, now and from now on. This cannot be reverted."""
    from whythread.api.cli import render_keeping

    name, what["space"] = " ".join(person) or None, session.name if whole_space else None
    if not preview and not yes and sys.stdin.isatty() and not session.as_json:
        render_keeping.forgotten(session.space.forget(name, **what, preview=True))
        click.confirm("This cannot be undone. Go on?", abort=True)
    session.tell(session.space.forget(name, **what, preview=preview), render_keeping.forgotten)


@click.command()
@click.argument("person", nargs=-1, required=True)
@with_session
def readmit(session: Session, person: tuple[str, ...]) -> None:
    """Stop masking a forgotten PERSON's name and dropping their new messages. Nothing comes back."""
    from whythread.api.cli import render

    session.tell(session.space.readmit(" ".join(person)), lambda change: render.changes([change]))


COMMANDS = (forget, readmit)
