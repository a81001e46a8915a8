"""What every command shares: `--space`, `--json`, and the way to the store."""

import contextlib
import functools
import json
import os
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

import click

from whythread.api.locating import data_folder, find_service, local_user
from whythread.threads.errors import Unavailable

if TYPE_CHECKING:
    from pydantic import BaseModel

    from whythread import Space
    from whythread.threads.scope import Core, Scope
    from whythread.threads.settings import Settings

P = ParamSpec("P")
V = TypeVar("V", bound="BaseModel")

detector_option = click.option(
    "--detector",
    type=click.Choice(["local", "claude"]),
    help="Who reads. Nothing leaves this machine unless it is claude.",
)


class Session:
    def __init__(self, name: str, *, as_json: bool, detector: str | None) -> None:
        self.name = name
        self.as_json = as_json
        self._detector = detector

    @cached_property
    def settings(self) -> "Settings":
        from whythread.threads.settings import Settings

        return Settings.from_environment(detector=self._detector)

    @cached_property
    def core(self) -> "Core":
        from whythread.threads.scope import Core

        core = Core(self.settings)
        click.get_current_context().call_on_close(core.close)
        return core

    @cached_property
    def scope(self) -> "Scope":
        return self.core.scope(self.name, who=local_user(), source="cli")

    @cached_property
    def space(self) -> "Space":
        from whythread import Space

        return Space(self.scope)

    def caught_up(self) -> "Space":
        """The space, once messages that were left waiting have been read. If they cannot be, it says why."""
        from whythread.api.cli.progress import progress_bar
        from whythread.threads import reading

        if waiting := reading.backlog(self.scope):
            try:
                with progress_bar() as progress:
                    while reading.read_next(self.scope, wait=False):
                        progress("reading", max(waiting - reading.backlog(self.scope), 0), waiting)
            except Unavailable as error:
                warn(f"{waiting} messages are not read yet: {error}")
        return self.space

    def ask(self, verb: str, reply: type[V], **question: object) -> V:
        """A running service has the models loaded, and answers at once. Without one, or if it refuses, we load them."""
        service = find_service(data_folder(), database_url=os.environ.get("WHYTHREAD_DATABASE_URL"))
        if service and not self._detector:
            with contextlib.suppress(OSError, ValueError):
                status, told = service.call("POST", self.name, verb, question, timeout=300)
                if status == 200:
                    return reply.model_validate(told)
        return reply.model_validate(getattr(self.caught_up(), verb)(**question))

    def tell(self, reply: V, render: Callable[[V], None]) -> None:
        if self.as_json:
            click.echo(reply.model_dump_json(indent=2))
        else:
            render(reply)

    def tell_all(self, items: Sequence[V], render: Callable[[Sequence[V]], None]) -> None:
        if self.as_json:
            page = {"items": [item.model_dump(mode="json") for item in items], "next": None}
            click.echo(json.dumps(page, indent=2, ensure_ascii=False))
        else:
            render(items)


def with_session(command: Callable[Concatenate[Session, P], None]) -> Callable[..., None]:
    @click.option("--space", default="default", envvar="WHYTHREAD_SPACE", metavar="NAME", help="Whose memory to use.")
    @click.option("--json", "as_json", is_flag=True, help="Print what the HTTP route gives.")
    @functools.wraps(command)
    def run(*arguments: Any, space: str, as_json: bool, detector: str | None = None, **options: Any) -> None:
        command(Session(space, as_json=as_json, detector=detector), *arguments, **options)

    return run


def warn(text: str) -> None:
    click.secho(printable(text), fg="yellow", err=True)


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)
