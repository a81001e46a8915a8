"""Brings a store to the format of this release."""

from pathlib import Path

from sqlalchemy import Connection, inspect

from whythread.storage.database import Database, StoreError

MIGRATIONS = Path(__file__).with_name("migrations")
# A migration's file name starts with its version. Reading them here spares most starts the import of Alembic.
VERSIONS = sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/*.py"))


def migrate(database: Database) -> None:
    if _version(database) == VERSIONS[-1]:
        return
    from alembic import command
    from alembic.config import Config

    with database.migrating():
        version = _version(database)
        if version == VERSIONS[-1]:
            return
        database.before_migration(version)
        with database.writing("") as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")


def checked_version(connection: Connection, name: str) -> str | None:
    """None for a database that holds no store yet."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    version: str | None = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if version is not None and version not in VERSIONS:
        raise StoreError(
            f"the store {name} has format {version}, from a newer whythread; this one knows formats up to "
            f"{VERSIONS[-1]}. Upgrade whythread. The store was not changed"
        )
    return version


def _version(database: Database) -> str | None:
    with database.reading() as connection:
        return checked_version(connection, database.name)
