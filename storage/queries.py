"""What every group of queries shares: a connection, and the one space that it is bound to."""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, Select, Table, Update, bindparam, select, update
from sqlalchemy.dialects import postgresql, sqlite

from whythread.storage.records import Record
from whythread.storage.tables import table_of

R = TypeVar("R", bound=Record)
T = TypeVar("T")

# Well under every database's limit on a statement's parameters.
_CHUNK = 500


class Queries:
    def __init__(self, connection: Connection, space: str) -> None:
        self._connection = connection
        self._space = space

    def _select(self, table: Table, *columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
        return select(*(columns or table.c)).where(table.c.space == self._space)

    def _newest(self, table: Table, limit: int, before: int | None) -> Select[*tuple[Any, ...]]:
        """One page of a numbered table, highest number first."""
        query = self._select(table).order_by(table.c.number.desc()).limit(limit)
        return query if before is None else query.where(table.c.number < before)

    def _update(self, table: Table) -> Update:
        return update(table).where(table.c.space == self._space)

    def _records(self, kind: type[R], query: Select[*tuple[Any, ...]]) -> list[R]:
        return [revive(kind, row._asdict()) for row in self._connection.execute(query)]

    def _where(self, kind: type[R], column: str = "", among: Sequence[object] = ()) -> list[R]:
        """The space's rows, or those with one of some values. To build a small query takes longer than to run it."""
        query = _lookup(kind, column)
        given = ({"space": self._space, "among": some} for some in (chunks(among) if column else [()]))
        return [revive(kind, row._asdict()) for values in given for row in self._connection.execute(query, values)]

    def _upsert(self, table: Table, rows: Iterable[Mapping[str, Any]]) -> None:
        if bound := [{**row, "space": self._space} for row in rows]:
            self._connection.execute(_upsert(table, self._connection.dialect.name), bound)


def revive(kind: type[R], fields: Mapping[str, Any]) -> R:
    """Validates as `kind(**fields)` does, at a tenth of the cost."""
    record: R = kind.__pydantic_validator__.validate_python(fields, self_instance=object.__new__(kind))
    return record


def chunks(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + _CHUNK] for start in range(0, len(items), _CHUNK))


@functools.cache
def _lookup(kind: type[Record], column: str) -> Select[*tuple[Any, ...]]:
    table = table_of(kind)
    query = select(*table.c).where(table.c.space == bindparam("space"))
    return query.where(table.c[column].in_(bindparam("among", expanding=True))) if column else query


@functools.cache
def _upsert(table: Table, dialect: str) -> sqlite.Insert | postgresql.Insert:
    insert = sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    fresh = {column.name: insert.excluded[column.name] for column in table.c if not column.primary_key}
    if not fresh:
        return insert.on_conflict_do_nothing()
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=fresh)
