"""The commands that connect an assistant or a chat."""

import contextlib
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from whythread.api.cli.running import until_stopped
from whythread.api.cli.session import Session, detector_option, with_session
from whythread.threads.errors import Unavailable

if TYPE_CHECKING:
    from whythread.threads.scope import Core

project_option = click.option("--project", is_flag=True, help="For this folder alone, and not for all of your work.")


@click.command()
@click.option("--repository", is_flag=True, help="Use the space that the hooks give to the current repository.")
@detector_option
@with_session
def mcp(session: Session, repository: bool) -> None:
    """Serve the MCP tools on standard input and output."""
    from whythread.api.hooks.handling import space_of
    from whythread.api.mcp.reach import Reach
    from whythread.api.mcp.server import build
    from whythread.threads.rights import OWNER

    reach = Reach(session.core, OWNER, "assistant", space_of(Path.cwd()) if repository else session.name)
    build(lambda _context: reach).run("stdio")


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


@click.group()
def bot() -> None:
    """Run a chat bot that records a group's decisions, and warns when one is forgotten."""


@bot.command()
@click.option("--token", envvar="TELEGRAM_BOT_TOKEN", required=True, show_envvar=True, help="From @BotFather.")
@click.option("--api-url", default="https://api.telegram.org", help="For a Bot API server of your own.")
@detector_option
def telegram(token: str, api_url: str, detector: str | None) -> None:
    """Listen to Telegram groups, by long polling. Each gets a space."""
    with _running("telegram", detector) as core:
        from whythread.api.bots.telegram import run

        run(core, token, api_url, threading.Event())


@bot.command()
@click.option("--token", envvar="SLACK_BOT_TOKEN", required=True, show_envvar=True, help="The bot's token, xoxb-….")
@click.option("--app-token", envvar="SLACK_APP_TOKEN", required=True, show_envvar=True, help="The app's token, xapp-….")
@click.option("--private", is_flag=True, help="Listen in private channels too, each with a space of its own.")
@click.option("--api-url", default="https://slack.com/api/", help="For another Slack host.")
@detector_option
def slack(token: str, app_token: str, private: bool, api_url: str, detector: str | None) -> None:
    """Listen to a Slack workspace, in Socket Mode. Its public channels share a space."""
    with _running("slack", detector) as core:
        from whythread.api.bots.slack import SlackBot

        SlackBot(core, token, app_token, api_url, private=private).run(threading.Event())


@contextlib.contextmanager
def _running(extra: str, detector: str | None) -> Iterator["Core"]:
    """A bot does the service's background work too, so that it is all that has to run."""
    from whythread.threads.worker import Worker

    session = Session("default", as_json=False, detector=detector)
    worker = Worker(session.core)
    click.echo("Starting the bot (Ctrl-C stops it)", err=True)
    try:
        with until_stopped(session):
            worker.start()
            yield session.core
    except ModuleNotFoundError as error:
        raise Unavailable(
            f"this bot needs {error.name}; install whythread with its extra, as in `pip install '.[{extra}]'`"
        ) from None
    finally:
        worker.stop()


COMMANDS = (mcp, hooks, bot)
