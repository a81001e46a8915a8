"""The command line. Commands import what they use inside their bodies, so that `--help` is quick."""

import traceback
from typing import Any

import click

from whythread.api.cli import asking, changing, claude, connecting, dreaming, forgetting, keeping, running, tracing
from whythread.api.cli.session import printable
from whythread.threads.errors import WhythreadError


class _Failure(click.ClickException):
    # 1 is kept for an answer: `check` has found a conflict, or `doctor` a fault.
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except WhythreadError as error:
            raise _Failure(printable(str(error))) from None
        except (click.Abort, KeyboardInterrupt):
            raise _Failure("stopped") from None
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except Exception as error:
            traceback.print_exception(error)
            raise _Failure("this is a fault in whythread") from error

    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="whythread")
def main() -> None:
    """Remembers why things were decided, what was turned down, and when to think again.

    Start with `whythread import chat.txt`, then ask `whythread why "…"`.
    """


for _command in (
    *asking.COMMANDS,
    *changing.COMMANDS,
    *dreaming.COMMANDS,
    *running.COMMANDS,
    *forgetting.COMMANDS,
    *keeping.COMMANDS,
    *tracing.COMMANDS,
    *connecting.COMMANDS,
    *claude.COMMANDS,
):
    main.add_command(_command)
