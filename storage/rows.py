"""A space's rows as JSON values, table by table, for a whole copy."""

import base64
from collections.abc import Iterator, Mapping
from typing import Any

import pydantic_core
from sqlalchemy.exc import DataError, IntegrityError

from whythread.storage.columns import PackedVector
from whythread.storage.queries import Queries
from whythread.storage.tables import IN_A_SPACE, model_of

# A cache, and questions that are out with a model on the other store's behalf.
_LEFT_OUT = ("meanings", "errands")


class Rows(Queries):
    def dump(self) -> Iterator[tuple[str, dict[str, Any]]]:
        for name, table in IN_A_SPACE.items():
            query = self._select(table).order_by(*table.primary_key).execution_options(yield_per=500)
            for row in self._connection.execute(query) if name not in _LEFT_OUT else ():
                fields = {column: value for column, value in row._asdict().items() if column != "space"}
                yield name, pydantic_core.to_jsonable_python(fields, bytes_mode="base64")

    def load(self, name: str, row: Mapping[str, Any]) -> None:
        """Raises `ValueError` for a row that does not fit its table."""
        if name not in IN_A_SPACE:
            raise ValueError(f"there is no table {name!r}")
        table = IN_A_SPACE[name]
        binary = (column.name for column in table.c if isinstance(column.type, PackedVector) and row.get(column.name))
        fields = {**row, **{column: base64.urlsafe_b64decode(row[column]) for column in binary}, "space": self._space}
        checked = model_of(name).model_validate(fields)
        try:
            pydantic_core.to_json(row)  # Half of a surrogate pair passes for text until it is written.
            self._connection.execute(table.insert(), checked.model_dump())
        except (IntegrityError, DataError, OverflowError):
            raise ValueError(f"the row is there twice, or does not fit the table {name}") from None
