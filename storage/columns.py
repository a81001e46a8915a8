"""The one column whose type depends on the database."""

from typing import Any

from sqlalchemy import Dialect, LargeBinary, TypeDecorator
from sqlalchemy.types import TypeEngine


class PackedVector(TypeDecorator[bytes]):
    """Half-precision floats as bytes. PostgreSQL holds them as a `halfvec`, which it can search."""

    impl = LargeBinary
    cache_ok = True

    def load_dialect_impl(self, dialect: Dialect) -> TypeEngine[Any]:
        if dialect.name != "postgresql":
            return LargeBinary()
        from whythread.storage.postgres.halfvec import PackedHalfvec

        return PackedHalfvec()
