"""What the store needs from a database beyond portable SQL."""

from contextlib import AbstractContextManager
from typing import Any, Protocol

import pydantic_core
from sqlalchemy import URL, Connection, Engine, create_engine


class StoreError(Exception):
    """The store cannot be opened, read or written. The message holds none of the users' text."""


class Database(Protocol):
    name: str

    def reading(self) -> AbstractContextManager[Connection]:
        """A transaction that sees one moment, and blocks no writer."""

    def writing(self, space: str) -> AbstractContextManager[Connection]:
        """A transaction that no other writer of the space overlaps, and that is on disk once it ends."""

    def holding(self, claim: str, *, wait: bool) -> AbstractContextManager[bool]:
        """A lock among all processes, which a holder's death releases. Gives whether it was got."""

    def before_migration(self, version: str | None) -> None:
        """Set up a new store, or keep a copy of one that has a format `version`, where that is ours to do."""

    def sweep(self) -> None:
        """Clear what deleted rows have left in the files, as far as that is ours to do."""

    def faults(self) -> list[str]:
        """What the database's own check of its files finds."""

    def close(self) -> None: ...


def engine_for(url: URL, **options: Any) -> Engine:
    return create_engine(
        url,
        hide_parameters=True,
        json_serializer=lambda value: pydantic_core.to_json(value, inf_nan_mode="null").decode(),
        json_deserializer=pydantic_core.from_json,
        **options,
    )
