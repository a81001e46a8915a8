"""The log of a long-running process: a line of JSON for each entry, and none of the users' text."""

import json
import logging
from datetime import UTC, datetime

from whythread.threads.errors import trace


class _AsJson(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        """Another library may log what it was handling, so of its entries only the place is kept."""
        is_ours = record.name.startswith(("whythread", "uvicorn"))
        entry = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "from": record.name,
            "event": record.getMessage() if is_ours else f"see {record.filename}:{record.lineno}",
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[1]:
            entry["error"] = trace(record.exc_info[1])
        return json.dumps(entry)


def log_to_stderr(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_AsJson())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("whythread").setLevel(level.upper())
