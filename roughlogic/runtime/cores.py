"""Spreading kernels over the machine's cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import Context
from typing import Any

from roughlogic.runtime.budget import allowed_threads


def cores() -> int:
    """How many threads to use: what the open job allows, else all the cores that this process may use."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return allowed_threads() or usable or 1


@contextmanager
def threads() -> Iterator[Callable[[Callable[[Any], Any], Sequence[Any]], list[Any]]]:
    """A `map` on `cores()` threads.

    The parts see no budget. The caller spends for them, so that counted work is the same for any number of threads.
    """
    with ThreadPoolExecutor(count := cores()) as pool:
        yield (
            lambda work, parts: (
                list(pool.map(work, parts))
                if min(count, len(parts)) > 1
                else [Context().run(work, part) for part in parts]
            )
        )
