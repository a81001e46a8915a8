"""A whole space as JSON Lines, history included: a header, a line for each row, and a last line that counts them."""

import json
from collections.abc import Iterator

from whythread.api.importers.source import Source
from whythread.storage.schema import VERSIONS
from whythread.threads.errors import InvalidInput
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


def recognises(source: Source) -> bool:
    return source.head.startswith('{"whythread": "space"')


def restore(scope: Scope, source: Source) -> None:
    """In one transaction, and only into a space that does not exist yet."""
    with scope.writing() as transaction:
        if transaction.space.epoch:
            raise InvalidInput(
                f"{source.name} is a whole space, and {scope.space!r} is not empty; name a new one with --space"
            )
        count, told = 0, None
        for place, line in source.json_lines():
            try:
                record = json.loads(line)
                if record.get("format", VERSIONS[-1]) not in VERSIONS:
                    raise ValueError("it comes from a newer whythread")
                told = record.get("rows")
                if "table" in record:
                    count += 1
                    transaction.rows.load(record["table"], record["row"])
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                cause = str(error).partition("\n")[0]
                raise InvalidInput(f"{source.name} {place}: {cause}; nothing was stored") from None
        if told != count:
            raise InvalidInput(f"{source.name} is cut short; nothing was stored")
    with scope.writing() as transaction:
        # What was out with Claude is the other store's to collect.
        transaction.messages.requeue(
            [queue.conversation for queue in transaction.messages.queues("sent")], ["sent"], None
        )
        transaction.start_epoch()
