"""Shows how time and memory grow with the input, at a usual size and at ten times that."""

import itertools
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from cases import own_cases
from service import peak_megabytes

from whythread import Memory, Space

TEXTS = [message["text"] for case in own_cases() for message in case["messages"]]


def said(count: int, per_message: int = 1) -> list[dict[str, str]]:
    texts = (f"{text} ({number})" for number, text in enumerate(itertools.cycle(TEXTS)))
    fields = {"conversation": "c", "time": "2025-03-03T09:00:00Z"}
    return [
        fields
        | {"id": str(n), "speaker": ("Ira", "Tom")[n % 2], "text": " ".join(itertools.islice(texts, per_message))}
        for n in range(count)
    ]


def storing_a_batch(space: Space, times: int) -> Callable[[], object]:
    messages = said(1000 * times)
    return lambda: space.add(messages, wait=False)


def reading_a_long_message(space: Space, times: int) -> Callable[[], object]:
    return lambda: space.add(said(1, 80 * times))


def reading_a_conversation(space: Space, times: int) -> Callable[[], object]:
    return lambda: space.add(said(100 * times))


def forgetting_a_person(space: Space, times: int) -> Callable[[], object]:
    space.add(said(1000 * times), wait=False)
    return lambda: space.forget("Ira")


def measure(work: str, times: int) -> None:
    """Memory is the peak above what the process held before."""
    with tempfile.TemporaryDirectory() as home, Memory(home) as memory:
        memory.space("warm").add(said(3))
        run = WORKS[work](memory.space(), times)
        Path("/proc/self/clear_refs").write_text("5")
        before, started = peak_megabytes(), time.process_time()
        run()
        print(f"{time.process_time() - started:.2f} s, {peak_megabytes() - before:.0f} MB", end="")


WORKS = {w.__name__: w for w in (storing_a_batch, reading_a_long_message, reading_a_conversation, forgetting_a_person)}

if __name__ == "__main__":
    if sys.argv[1:]:
        measure(sys.argv[1], int(sys.argv[2]))
    for name in () if sys.argv[1:] else WORKS:
        usual, tenfold = (subprocess.check_output([sys.executable, __file__, name, n], text=True) for n in ("1", "10"))
        print(f"{name}: {usual}; at ten times the size {tenfold}")
