"""A whole space as JSON Lines, history included: a header, a line for each row, and a last line that counts them."""

import json
from collections.abc import Iterator

from whythread.storage.schema import VERSIONS
from whythread.threads.scope import Scope

FILE = "space.jsonl"


def lines(scope: Scope) -> Iterator[str]:
    yield json.dumps({"whythread": "space", "format": VERSIONS[-1]})
    count = 0
    with scope.reading() as transaction:
        for table, row in transaction.rows.dump():
            count += 1
            yield json.dumps({"table": table, "row": row}, ensure_ascii=False)
    yield json.dumps({"rows": count})
