"""A whole space, as `documents/whole.py` writes it."""

import json

from whythread.api.importers.source import Format, Skipped, Source
from whythread.storage.schema import VERSIONS
from whythread.threads.errors import InvalidInput
from whythread.threads.scope import Scope

# It is restored row by row, and is read as a format only where it lies among other files.
_PASSED_OVER = [Skipped("line 1", "a whole space is restored only into an empty one")]
FORMAT = Format(
    "a whole space", lambda source: source.head.startswith('{"whythread": "space"'), lambda *_: _PASSED_OVER
)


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
