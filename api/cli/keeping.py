"""The commands that keep a store safe: keys, backups, and the doctor."""

from pathlib import Path

import click

from whythread.api.cli.session import Session, warn, with_session


@click.group()
def keys() -> None:
    """Say who may use the service. Once a key exists, every request needs one."""


@keys.command()
@click.argument("name")
@click.option("--read", multiple=True, metavar="SPACE", help="It may recall and browse there. May be repeated.")
@click.option("--write", multiple=True, metavar="SPACE", help="It may also add messages, and record and edit events.")
@click.option("--review", multiple=True, metavar="SPACE", help="It may also judge suggestions, arrange and revert.")
@click.option("--admin", multiple=True, metavar="SPACE", help="It may also forget, and set preferences.")
@with_session
def create(session: Session, /, name: str, **spaces: tuple[str, ...]) -> None:
    """Make a key and show it, once. As a SPACE, '*' stands for every other one."""
    from whythread.api.cli import render_keeping
    from whythread.threads import keys as keyring
    from whythread.threads import requests, rights

    roles = {space: role for role in rights.ROLES for space in spaces[role]}
    if not roles:
        raise click.UsageError(f"give the key a role in a space, such as --write {session.name}")
    new = requests.parse(requests.NewKey, {"name": name, "roles": roles})
    session.tell(keyring.create(session.core, new), render_keeping.created_key)


@keys.command("list")
@with_session
def list_(session: Session) -> None:
    """List the keys and their roles."""
    from whythread.api.cli import render_keeping
    from whythread.threads import keys as keyring

    session.tell_all(keyring.listed(session.core), render_keeping.keys)


@keys.command()
@click.argument("name")
@with_session
def revoke(session: Session, name: str) -> None:
    """Stop a key from working, at once. NAME may also be its id."""
    from whythread.api.cli import render_keeping
    from whythread.threads import keys as keyring

    session.tell(keyring.revoke(session.core, name), lambda key: render_keeping.keys([key]))


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@with_session
def backup(session: Session, file: Path) -> None:
    """Copy the whole store, every space and key, into a new FILE. The service may go on running."""
    from whythread.api.cli import render_keeping
    from whythread.threads import backups

    if session.name != "default":
        warn("A backup holds every space and key. For one space, use `whythread export --format jsonl`.")
    session.tell(backups.back_up(session.core, file.absolute()), render_keeping.copied)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@with_session
def restore(session: Session, file: Path) -> None:
    """Fill an empty store from FILE, which is a backup or another store's SQLite file."""
    from whythread.api.cli import render_keeping
    from whythread.threads import backups

    session.tell(backups.restore(session.core, file.absolute()), render_keeping.copied)


@click.command()
@click.option("--repair", is_flag=True, help="Read again what is unindexed or set aside, and finish a forgetting.")
@with_session
def doctor(session: Session, repair: bool) -> None:
    """Examine the configuration, the store, the index and the model. Exits with 1 if something is wrong."""
    from whythread.api.cli import render_keeping
    from whythread.threads.doctor import examine

    found = examine(repair=repair)
    session.tell_all(found, render_keeping.examinations)
    if not all(one.healthy for one in found):
        raise click.exceptions.Exit(1)


COMMANDS = (keys, backup, restore, doctor)
