"""The commands that write."""

from typing import TYPE_CHECKING, Any

import click

from whythread.api.cli import claude
from whythread.api.cli.session import Session, with_session

if TYPE_CHECKING:
    from whythread.threads.views import Estimate

_KINDS = click.Choice(["decision", "rejection", "attempt", "outcome", "note"])


@click.command("import")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--date", metavar="DATE", help="When a chat that has no dates took place.")
@click.option("--day-first", "date_order", flag_value="day", help="Read 03/04/25 as 3 April.")
@click.option("--month-first", "date_order", flag_value="month", help="Read 03/04/25 as 4 March.")
@click.option("--private", is_flag=True, help="Read Slack's private channels too, each into a space of its own.")
@claude.options
@with_session
def import_(session: Session, /, files: tuple[str, ...], yes: bool, wait: bool, **hints: Any) -> None:
    """Read chats, exports, ADRs or edited Markdown: a file, a folder, a zip, or `-`. Only what is new is added."""
    from click.core import ParameterSource

    from whythread.api.cli import render
    from whythread.api.cli.progress import progress_bar

    hints["own_spaces"] = click.get_current_context().get_parameter_source("space") is ParameterSource.DEFAULT
    with progress_bar() as progress:

        def approve(estimate: "Estimate") -> bool:
            progress("", 0, 0)
            return claude.approved(session, estimate, yes=yes)

        result = session.space.import_(*files, **hints, progress=progress, approve=approve)
    if result.claude:
        state = claude.follow(session, result.claude, wait=wait and result.spaces == [session.name])
        result = result.model_copy(update={"claude": state})
    session.tell(result, lambda reply: render.imported(reply, session.name))
    claude.hint(session)


@click.command()
@click.argument("folder", metavar="DIR")
@click.option(
    "--format",
    "kind",
    type=click.Choice(["markdown", "madr", "jsonl"]),
    default="markdown",
    help="jsonl holds the whole space.",
)
@with_session
def export(session: Session, folder: str, kind: Any) -> None:
    """Write the space into a folder: Markdown that you can edit and import again, ADRs, or a whole copy."""
    from whythread.api.cli import render

    session.tell(session.space.export(folder, format=kind), render.exported)


@click.command()
@click.argument("statement", nargs=-1, required=True)
@click.option("--topic", help="The thread's title. Without it, the event joins the thread that it fits.")
@click.option("--kind", type=_KINDS, help="By default, a decision.")
@click.option("--choice", help="What was chosen or tried.")
@click.option("--why", "--rationale", "rationale", help="The reason for it.")
@click.option("--rejected", multiple=True, metavar='"OPTION: REASON"', help="What was turned down. May be repeated.")
@click.option("--revisit-if", help="When to think again.")
@click.option("--failed", is_flag=True, default=None, help="The attempt turned out badly.")
@click.option("--supersedes", multiple=True, metavar="EVENT", help="The id of a decision that this one replaces.")
@click.option("--depends-on", multiple=True, metavar="EVENT", help="The id of a decision that this one rests on.")
@click.option("--date", "happened_at", metavar="DATE", help="When it happened. By default, now.")
@click.option("--author", help="Who decided.")
@with_session
def record(session: Session, /, statement: tuple[str, ...], rejected: tuple[str, ...], **options: Any) -> None:
    """Record a decision, or another event. With no --choice or --rejected, they are read from the statement."""
    from whythread.api.cli import render
    from whythread.threads.requests import option_from

    fields = {name: value for name, value in options.items() if value}
    if rejected:
        fields["rejected"] = [option_from(one) for one in rejected]
    infer = not rejected and not options["choice"] and options["kind"] in (None, "decision", "rejection")
    event = session.space.record(" ".join(statement), infer=infer, **fields)
    session.tell(event, lambda reply: render.events([reply]))


@click.command("open")
@click.argument("title", nargs=-1, required=True)
@with_session
def open_(session: Session, title: tuple[str, ...]) -> None:
    """Open a thread for a topic."""
    from whythread.api.cli import render

    session.tell(session.space.open_thread(" ".join(title)), lambda thread: render.threads([thread]))


@click.command()
@click.argument("change")
@with_session
def revert(session: Session, change: str) -> None:
    """Undo a change, or a whole import or dream. `whythread history` gives the ids."""
    from whythread.api.cli import render

    session.tell(session.space.revert(change), lambda reply: render.changes(reply.changes))


COMMANDS = (import_, export, record, open_, revert)
