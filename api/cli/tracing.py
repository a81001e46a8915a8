"""The commands that ask the graph."""

import click

from whythread.api.cli.session import Session, with_session


@click.group()
def graph() -> None:
    """Follow the links between decisions, or export them."""


@graph.command()
@click.argument("event")
@with_session
def chain(session: Session, event: str) -> None:
    """How we got here: the decisions that superseded one another around EVENT, with their reasons."""
    from whythread.api.cli import render

    session.tell_all(session.space.chain(event), render.events)


@graph.command()
@click.argument("option", nargs=-1, required=True)
@with_session
def objections(session: Session, option: tuple[str, ...]) -> None:
    """Everything that was ever said against OPTION."""
    from whythread.api.cli import render

    session.tell_all(session.space.objections(" ".join(option)), render.objections)


@graph.command()
@click.argument("event")
@with_session
def dependents(session: Session, event: str) -> None:
    """What rests on EVENT, if it falls."""
    from whythread.api.cli import render

    session.tell_all(session.space.dependents(event), render.events)


@graph.command()
@click.argument("thread", required=False)
@with_session
def export(session: Session, thread: str | None) -> None:
    """Print the graph of THREAD, or of the whole space, as Mermaid; with --json, as node-link JSON."""
    session.tell(session.space.graph(thread), lambda reply: click.echo(reply.mermaid, nl=False))


COMMANDS = (graph,)
