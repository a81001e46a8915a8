"""What Claude Code runs. It never blocks the user: whatever happens, it exits 0 within the deadline."""

import json
import os
import sys
import threading
from typing import Any

_DEADLINE_SECONDS = 1.4


def main() -> None:
    outcome: dict[str, Any] = {}
    worker = threading.Thread(target=_work, args=(outcome,), daemon=True)
    worker.start()
    worker.join(_DEADLINE_SECONDS)
    try:
        output = (
            outcome["output"]
            if "output" in outcome
            else outcome["hook"].complain(outcome.get("fault", "it was too slow"))
        )
        if output:
            print(json.dumps(output), flush=True)
    finally:
        os._exit(0)


def _work(outcome: dict[str, Any]) -> None:
    try:
        from whythread.api.hooks.handling import Hook

        outcome["hook"] = hook = Hook(json.loads(sys.stdin.buffer.read()))
        outcome["output"] = hook.run()
    except Exception as error:  # noqa: BLE001
        outcome["fault"] = str(error) if isinstance(error, ConnectionError) else type(error).__name__


if __name__ == "__main__":
    main()
