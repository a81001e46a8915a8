"""Runs a job on several cores. Forked processes share the encoded corpus, which takes gigabytes."""

import multiprocessing
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_work: Callable[[int], Any]


def side_by_side(job: Callable[[T], R], items: Sequence[T], jobs: int) -> list[R]:
    """Only numbers and results pass between the processes, so `job` may be a closure."""
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _begin, (lambda n: job(items[n]),)) as pool:
        return list(pool.map(_do, range(len(items))))


def _begin(work: Callable[[int], Any]) -> None:
    global _work
    _work = work


def _do(number: int) -> Any:
    return _work(number)
