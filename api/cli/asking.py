"""The commands that read."""

import sys
from functools import partial
from typing import Any

import click

from whythread.api.cli.session import Session, detector_option, with_session

as_of_option = click.option("--as-of", metavar="DATE", help="Show what held on this date.")


@click.command()
@click.option("--status", type=click.Choice(["candidate", "open", "dormant", "closed", "merged"]), help="Only these.")
@with_session
def threads(session: Session, status: Any) -> None:
    """List the topics, the most recently active first."""
    from whythread.api.cli import render

    session.tell_all(session.caught_up().threads(status=status), render.threads)


@click.command()
@click.argument("thread", nargs=-1, required=True)
@click.option("--all", "unfolded", is_flag=True, help="Show old events in place of their summaries.")
@as_of_option
@with_session
def show(session: Session, thread: tuple[str, ...], unfolded: bool, as_of: str | None) -> None:
    """Print a thread's timeline. THREAD is its id, its title, or a part of that."""
    from whythread.api.cli import render

    timeline = session.caught_up().show(" ".join(thread), as_of=as_of)
    session.tell(timeline, lambda reply: render.timeline(reply, unfolded=unfolded))


@click.command()
@click.argument("question", nargs=-1, required=True)
@as_of_option
@with_session
def why(session: Session, question: tuple[str, ...], as_of: str | None) -> None:
    """Ask why something was decided."""
    from whythread.api.cli import render
    from whythread.threads.views import Recall

    session.tell(
        session.ask("recall", Recall, query=" ".join(question), as_of=as_of), partial(render.answer, space=session.name)
    )


@click.command()
@click.argument("text", nargs=-1, required=True)
@click.option("--judge", is_flag=True, help="Have Claude judge the shortlist.")
@detector_option
@with_session
def check(session: Session, text: tuple[str, ...], judge: bool) -> None:
    """Say whether TEXT proposes something that was ruled out, and exit with 1 if so. `-` reads standard input."""
    from whythread.api.cli import render
    from whythread.threads.views import Check

    proposal = sys.stdin.buffer.read().decode(errors="replace") if text == ("-",) else " ".join(text)
    verdict = session.ask("check", Check, text=proposal, judge=judge)
    session.tell(verdict, render.verdict)
    if verdict.conflicts:
        raise click.exceptions.Exit(1)


@click.command()
@click.option("--limit", default=20, type=click.IntRange(1), show_default=True, help="How many changes to list.")
@click.option("--batch", metavar="ID", help="Only the changes of one import or dream.")
@with_session
def history(session: Session, limit: int, batch: str | None) -> None:
    """List the latest changes: who, when, from where, and what."""
    from whythread.api.cli import render

    session.tell_all(session.space.history(limit=limit, batch=batch), render.changes)


COMMANDS = (threads, show, why, check, history)
