"""Lets the threads that read give way to those that answer."""

import contextlib
import os
import sys
import threading

# Enough to let a request through, and not so much that other programs starve the reading.
_NICENESS = 5


def give_way() -> None:
    """Lower this thread's priority. Only on Linux does a thread have one of its own."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), _NICENESS)
