"""Copies a whole store, from any database to any other."""

from sqlalchemy import func, select

from whythread.storage.database import Database, StoreError
from whythread.storage.tables import metadata

_ROWS_AT_ONCE = 500


def copy(source: Database, target: Database) -> dict[str, int]:
    """One moment of the source, whole or not at all, into an empty target. Gives each table's rows."""
    with source.reading() as reader, target.writing("") as writer:
        tables = metadata.tables.values()
        if any(writer.execute(select(table).limit(1)).first() for table in tables if table.name in ("spaces", "keys")):
            raise StoreError(f"the store {target.name} is not empty, so nothing was copied into it")
        for table in tables:
            for rows in (
                reader.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE)).mappings().partitions()
            ):
                writer.execute(table.insert(), list(map(dict, rows)))
        return {table.name: writer.execute(select(func.count()).select_from(table)).scalar_one() for table in tables}
