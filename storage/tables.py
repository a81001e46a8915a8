"""The tables. Within a space, every key starts with it. A change here needs a migration in `migrations/versions`."""

import functools
from datetime import datetime
from typing import Any

from pydantic import BaseModel, create_model
from sqlalchemy import Index, MetaData, PrimaryKeyConstraint, Table, text
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel

from whythread.storage import records
from whythread.storage.columns import PackedVector

metadata = MetaData()


class _Registered(SQLModel, registry=registry(metadata=metadata)):
    """A registry of our own, so that a program that embeds whythread keeps SQLModel's for itself."""


class Keys(_Registered, records.KeyRecord, table=True):
    pass


class Visits(_Registered, table=True):
    """A browser that has signed in, by the digest of its cookie."""

    digest: str = Field(primary_key=True)
    key: str
    until: datetime


class Sweeps(_Registered, table=True):
    """Rows were destroyed, and their bytes may still be in the files."""

    id: str = Field(primary_key=True)


class _Table(_Registered):
    space: str = Field(primary_key=True)


def _entity(name: str) -> tuple[Any, ...]:
    return PrimaryKeyConstraint("space", "id"), Index(f"{name}_by_revision", "space", "revision")


class Spaces(_Table, records.SpaceRecord, table=True):
    pass


class Messages(_Table, records.MessageRecord, table=True):
    __table_args__ = (
        PrimaryKeyConstraint("space", "number"),
        Index("messages_by_id", "space", "conversation", "id", unique=True),
        Index("messages_in_order", "space", "conversation", "removed", "time", "number"),
        Index("messages_for_claude", "space", "claude", "time", "number"),
        Index("messages_by_chat_id", "space", "chat", "id"),
        Index("messages_in_chat", "space", "chat", "time"),
        Index("messages_pending", "space", "pending", "time", "number"),
        Index(
            "messages_set_aside",
            "space",
            sqlite_where=text("fault IS NOT NULL"),
            postgresql_where=text("fault IS NOT NULL"),
        ),
    )


class Passages(_Table, table=True):
    """A message as search sees it. One with no vector has been taken out."""

    __table_args__ = (PrimaryKeyConstraint("space", "number"), Index("passages_by_revision", "space", "revision"))

    number: int = Field(primary_key=True)
    revision: int
    vector: bytes | None = Field(None, sa_type=PackedVector)
    terms: str = ""
    # The likeliest of "asks", "corrects" and "explains", and its chance.
    act: str = ""
    act_chance: float = 0


class Meanings(_Table, table=True):
    """The vectors of events' texts, by the text's digest. A cache: any row can be made again."""

    __table_args__ = (PrimaryKeyConstraint("space", "digest"),)

    digest: str = Field(primary_key=True)
    vector: bytes
    words: bytes


class Changes(_Table, records.ChangeRecord, table=True):
    __table_args__ = (
        PrimaryKeyConstraint("space", "number"),
        Index("changes_by_batch", "space", "batch"),
        Index("changes_by_reverted", "space", "reverts"),
    )


class Errands(_Table, records.ErrandRecord, table=True):
    __table_args__ = (PrimaryKeyConstraint("space", "id"),)


class Lessons(_Table, records.LessonRecord, table=True):
    __table_args__ = (PrimaryKeyConstraint("space", "id"),)


class Marks(_Table, table=True):
    """Things that are to be done only once, such as a bot's greeting."""

    __table_args__ = (PrimaryKeyConstraint("space", "key"),)

    key: str = Field(primary_key=True)


class Tombstones(_Table, table=True):
    """Digests of what was forgotten. Those of one person's names share a `person`, which is random."""

    __table_args__ = (PrimaryKeyConstraint("space", "person", "digest"),)

    person: str = Field(primary_key=True)
    digest: str = Field(primary_key=True)


class Usage(_Table, records.UsageRecord, table=True):
    __table_args__ = (PrimaryKeyConstraint("space", "day", "model"),)


class Dreams(_Table, records.DreamRecord, table=True):
    __table_args__ = (PrimaryKeyConstraint("space", "number"),)


class Threads(_Table, records.ThreadRecord, table=True):
    __table_args__ = _entity("threads")


class Events(_Table, records.EventRecord, table=True):
    __table_args__ = _entity("events")


class Sightings(_Table, records.SightingRecord, table=True):
    __table_args__ = _entity("sightings")


class Summaries(_Table, records.SummaryRecord, table=True):
    __table_args__ = _entity("summaries")


class Suggestions(_Table, records.SuggestionRecord, table=True):
    __table_args__ = _entity("suggestions")


class Preferences(_Table, records.PreferencesRecord, table=True):
    __table_args__ = _entity("preferences")


IN_A_SPACE = {name: table for name, table in metadata.tables.items() if "space" in table.c}


@functools.cache
def model_of(table: str) -> type[BaseModel]:
    """A model that checks a row of the table. Table models themselves check nothing."""
    holder = next(model for model in _Table.__subclasses__() if model.__name__.lower() == table)
    fields: dict[str, Any] = {name: (field.annotation, field.default) for name, field in holder.model_fields.items()}
    return create_model(table, **fields)


def table_of(record: type[SQLModel]) -> Table:
    """The table that holds a kind of record."""
    holder = next(model for model in _Table.__subclasses__() if issubclass(model, record))
    return metadata.tables[holder.__name__.lower()]
