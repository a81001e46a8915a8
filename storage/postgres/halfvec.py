"""Converts between our packed vectors and pgvector's."""

from collections.abc import Callable
from typing import Any

import numpy as np
from pgvector import HalfVector
from sqlalchemy import Dialect
from sqlalchemy.types import UserDefinedType


class PackedHalfvec(UserDefinedType[bytes]):
    cache_ok = True

    def get_col_spec(self, **_: Any) -> str:
        return "halfvec"

    def bind_processor(self, dialect: Dialect) -> Callable[[bytes | None], str | None]:
        return lambda packed: HalfVector(np.frombuffer(packed, np.float16)).to_text() if packed else None

    def result_processor(self, dialect: Dialect, coltype: object) -> Callable[[Any], bytes | None]:
        return lambda told: HalfVector.from_text(told).to_numpy().astype(np.float16).tobytes() if told else None
