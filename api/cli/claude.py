"""The commands for reading with Claude, and what `import` shares with them."""

import os
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from whythread.api.cli.session import Session, detector_option, warn, with_session

if TYPE_CHECKING:
    from whythread.threads.views import Estimate, Reread

_ASK_ABOVE_TOKENS = 200_000
_POLL_SECONDS = (1, 2, 5, 15, 30)


def options(command: Callable[..., Any]) -> Callable[..., Any]:
    command = click.option("--yes", is_flag=True, help="Send to Claude without asking, however much it is.")(command)
    command = click.option("--wait/--no-wait", default=True, help="Whether to wait for Claude's batch to end.")(command)
    return detector_option(command)


@click.command()
@click.option("--estimate", "only_estimate", is_flag=True, help="Say what it would take, and send nothing.")
@options
@with_session
def reread(session: Session, only_estimate: bool, yes: bool, wait: bool) -> None:
    """Have Claude read what only the local detector has. Your corrections stay."""
    from whythread.api.cli import render
    from whythread.threads.claude.spending import require_claude

    estimate = session.space.estimate()
    if only_estimate:
        session.tell(estimate, lambda reply: render.say(_in_words(reply)))
        return
    require_claude(session.scope)
    if not approved(session, estimate, yes=yes):
        raise click.exceptions.Exit(2)
    state = follow(session, session.space.reread(), wait=wait)
    session.tell(
        state, lambda reply: render.say("Claude has read everything." if not reply.waiting + reply.failed else "")
    )
    if state.problem:
        raise click.exceptions.Exit(2)


@click.command()
@with_session
def usage(session: Session) -> None:
    """Show the tokens spent on Claude, and what waits for it."""
    from whythread.api.cli import render

    session.tell(session.space.usage(), render.usage)


def approved(session: Session, estimate: "Estimate", *, yes: bool) -> bool:
    if estimate.messages:
        click.echo(f"{_in_words(estimate)} The model is {session.settings.claude_model}.", err=True)
    if yes or estimate.tokens <= _ASK_ABOVE_TOKENS or (sys.stdin.isatty() and click.confirm("Send them?", err=True)):
        return True
    warn("Nothing was sent, and the local detector's findings stand. `whythread reread --yes` sends them.")
    return False


def follow(session: Session, state: "Reread", *, wait: bool) -> "Reread":
    """Wait for a batch to end, and say what keeps Claude from reading."""
    from whythread.api.cli.progress import progress_bar

    total, polls = state.waiting, 0
    if wait and total and not state.problem:
        click.echo("Waiting for the batch, which can take hours. Ctrl-C is safe: `whythread reread` goes on.", err=True)
    with progress_bar() as progress:
        while wait and state.waiting and not state.problem:
            progress("Claude is reading", total - state.waiting, total)
            time.sleep(_POLL_SECONDS[min(polls, len(_POLL_SECONDS) - 1)])
            state, polls = session.space.flush(), polls + 1
    if state.problem:
        warn(f"Claude has not read everything: {state.problem}. The messages are kept, and the local detector serves.")
    elif state.waiting:
        click.echo(
            f"{state.waiting} messages are with Claude. The service, or `whythread reread`, collects them.",
            err=True,
        )
    return state


def hint(session: Session) -> None:
    if os.environ.get("ANTHROPIC_API_KEY") and not session.settings.with_claude and not session.as_json:
        click.echo(
            "ANTHROPIC_API_KEY is set but not used. With --detector claude, Claude reads, and finds more.", err=True
        )


def _in_words(estimate: "Estimate") -> str:
    return "Claude would read {messages:,} messages in {calls:,} calls, about {tokens:,} tokens.".format(
        **vars(estimate)
    )


COMMANDS = (reread, usage)
