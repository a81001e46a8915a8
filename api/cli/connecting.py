"""The commands that connect an assistant."""

from pathlib import Path

import click

from whythread.api.cli.session import Session, detector_option, with_session

project_option = click.option("--project", is_flag=True, help="For this folder alone, and not for all of your work.")


@click.command()
@click.option("--repository", is_flag=True, help="Use the space that the hooks give to the current repository.")
@detector_option
@with_session
def mcp(session: Session, repository: bool) -> None:
    """Serve the MCP tools on standard input and output."""
    from whythread.api.hooks.handling import space_of
    from whythread.api.mcp.server import build

    core, usual = session.core, space_of(Path.cwd()) if repository else session.name
    build(lambda _context, space, _writes: core.scope(space or usual, who="assistant", source="mcp")).run("stdio")


@click.group()
def hooks() -> None:
    """Give Claude Code this memory: recall before each prompt, and each turn recorded."""


@hooks.command()
@project_option
def install(project: bool) -> None:
    """Add the hooks to Claude Code's settings."""
    from whythread.api.hooks import installing

    installing.install(path := installing.settings_file(project=project))
    click.echo(f"The hooks are in {path}. Each repository gets its own space; `whythread hooks space` names it.")


@hooks.command()
@project_option
def uninstall(project: bool) -> None:
    """Take the hooks out again. What they recorded stays."""
    from whythread.api.hooks import installing

    installing.uninstall(path := installing.settings_file(project=project))
    click.echo(f"There are no whythread hooks in {path} now.")


@hooks.command()
def space() -> None:
    """Print the space that the hooks use in the current folder."""
    from whythread.api.hooks.handling import space_of

    click.echo(space_of(Path.cwd()))


COMMANDS = (mcp, hooks)
