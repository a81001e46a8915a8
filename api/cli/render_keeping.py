"""Prints the replies of the commands that keep a store safe."""

from collections.abc import Sequence

import click
from rich.table import Table

from whythread.api.cli.render import day, grid, say, section, text
from whythread.detectors.prose import count
from whythread.threads import views


def created_key(key: views.CreatedKey) -> None:
    """The secret alone goes to standard output, so that a script can take it."""
    click.echo(key.secret)
    click.echo("Keep it now: it is not shown again. Every request to the service needs a key from here on.", err=True)


def keys(found: Sequence[views.Key]) -> None:
    table = Table("Name", "Id", "Roles", "Made", "Revoked", box=None, pad_edge=False, header_style="bold")
    for key in found:
        roles = ", ".join(f"{space}: {role}" for space, role in key.roles.items())
        table.add_row(
            *map(text, (key.name, key.id, roles, day(key.created_at), day(key.revoked_at) if key.revoked_at else ""))
        )
    say(table if found else "There are no keys, so on loopback the service needs none.")


def copied(rows: views.Copied) -> None:
    say(f"Copied {count(rows.spaces, 'space')}: {count(rows.messages, 'message')}, {count(rows.events, 'event')}.")


def examinations(found: Sequence[views.Examination]) -> None:
    table = grid()
    for one in found:
        table.add_row(
            text("ok", "green") if one.healthy else text("FAULT", "red"), text(one.subject, "bold"), text(one.text)
        )
    say(table)


def forgotten(gone: views.Forgotten) -> None:
    destroyed = f"{count(gone.messages, 'message')}, {count(gone.events, 'event')} and {count(gone.threads, 'thread')}"
    say(f"{'This would destroy' if gone.preview else 'Destroyed'} {destroyed}.")
    if gone.messages_changed or gone.events_changed:
        kept = f"{count(gone.messages_changed, 'message')} and {count(gone.events_changed, 'event')}"
        say(f"{kept} {'would stay' if gone.preview else 'stay'}, less a name or some words.")
    for note in gone.notes:
        say(text(note, "yellow"))
    section("Said by", map(text, gone.speakers))
    section("Events that would go", map(text, gone.statements))
