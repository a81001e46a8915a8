"""The commands that run the nightly pass, and review what it suggests."""

from functools import partial
from typing import Any

import click

from whythread.api.cli.session import Session, detector_option, with_session


@click.command()
@click.option("--now", metavar="TIME", help="Take this moment for the present.")
@click.option("--dry-run", is_flag=True, help="Say what it would do, and change nothing.")
@detector_option
@with_session
def dream(session: Session, now: str | None, dry_run: bool) -> None:
    """Run the nightly pass now: roll old events up, and suggest repairs."""
    from whythread.api.cli import render

    report = (session.space if dry_run else session.caught_up()).dream(now=now, dry_run=dry_run)
    session.tell(report, partial(render.report, space=session.name))
    if report.status == "failed":
        raise click.exceptions.Exit(2)


@click.command()
@click.argument("verdict", type=click.Choice(["accept", "decline"]), required=False)
@click.argument("numbers", nargs=-1, type=int)
@click.option("--all", "everything", is_flag=True, help="List the judged ones too; with `decline`, decline all.")
@with_session
def review(session: Session, verdict: str | None, numbers: tuple[int, ...], everything: bool) -> None:
    """List the dream's suggestions, or judge some: `review accept 1 3`, `review decline 2`."""
    from whythread.api.cli import render

    space = session.space
    if verdict == "decline" and everything:
        numbers = tuple(suggestion.number for suggestion in space.review())
    elif verdict and not numbers:
        raise click.UsageError(f"say which to {verdict}, such as `whythread review {verdict} 1 3`")
    if numbers:
        listed = space.accept(*numbers) if verdict == "accept" else space.decline(*numbers)
    else:
        listed = space.review(status=None if everything and not verdict else "pending")
    session.tell_all(listed, partial(render.suggestions, space=session.name))


@click.command()
@click.argument("changes", nargs=-1, metavar="[NAME=VALUE]...")
@with_session
def preferences(session: Session, changes: tuple[str, ...]) -> None:
    """Show or change a space's preferences. A list takes commas, and an empty value resets."""
    from whythread.api.cli import render

    current = session.space.preferences()
    fields: dict[str, Any] = {}
    for name, equals, value in (change.partition("=") for change in changes):
        if not equals:
            raise click.UsageError(f"write {name}=VALUE to change it, or {name}= to reset it")
        default = getattr(type(current)(), name, None)
        fields[name] = default if not value else value.split(",") if isinstance(default, list) else value
    if fields:
        current = session.space.prefer(**{"version": current.version, **fields})
    session.tell(current, lambda reply: render.say("\n".join(f"{name} = {value}" for name, value in reply)))


COMMANDS = (dream, review, preferences)
