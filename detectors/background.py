"""Lets the threads that read give way to those that answer."""

import contextlib
import os
import sys
import threading

_NICENESS = 10


def give_way() -> None:
    """Lower this thread's priority. Only on Linux does a thread have one of its own."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), _NICENESS)
