import json

import pytest


@pytest.fixture
def load(space, scope, tmp_path):
    """Import some content, and give the result with every message that is then stored."""

    def load(content, name="export", **options):
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        path = tmp_path / name
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        result = space.import_(path, **options)
        with scope.reading() as transaction:
            stored = transaction.messages.by_number(range(1, transaction.space.last_message + 1))
        return result, sorted(stored.values(), key=lambda message: (message.time, message.number))

    return load
