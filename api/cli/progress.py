"""A progress bar on standard error, for long work."""

import contextlib
import time
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeRemainingColumn

_SECONDS_BETWEEN_LINES = 10


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Gives a function that takes the stage, how much is done, and the total, which is 0 where it is unknown.

    An empty stage takes the bar down, to make way for a question.
    """
    console = Console(stderr=True)
    if not console.is_terminal:
        yield _occasional_lines(console)
        return
    columns = (TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    bar = Progress(*columns, console=console, transient=True)
    tasks: dict[str, TaskID] = {}

    def show(stage: str, done: int, total: int) -> None:
        if not stage:
            bar.stop()
            return
        if stage not in tasks:
            bar.start()
            for earlier in tasks.values():
                bar.update(earlier, visible=False)
            tasks[stage] = bar.add_task(stage.capitalize())
        bar.update(tasks[stage], completed=done, total=total or None)

    try:
        yield show
    finally:
        bar.stop()


def _occasional_lines(console: Console) -> Callable[[str, int, int], None]:
    last = time.monotonic()

    def show(stage: str, done: int, total: int) -> None:
        nonlocal last
        if stage and time.monotonic() - last > _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            console.print(f"{stage.capitalize()}: {done}" + (f" of {total}" if total else ""), highlight=False)

    return show
