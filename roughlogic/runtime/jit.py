"""The one way in which kernels are compiled."""

import logging
import time
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numba import njit
from numba.core import event

Array = np.ndarray[Any, np.dtype[Any]]
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and release the GIL.

    A kernel does not see Ctrl-C, so one call must do a bounded slice of work.
    """
    try:
        return njit(cache=True, nogil=True, error_model="numpy")(function)
    except RuntimeError:  # Numba found no writable folder for its cache.
        return njit(nogil=True, error_model="numpy")(function)


class _Compiler(event.Listener):
    """Announces the first compilation, and adds up the time that compiling takes."""

    seconds = 0.0
    _depth = 0
    _since = 0.0
    _announced = False

    def on_start(self, started: Any) -> None:
        if not self._announced and started.data["dispatcher"].py_func.__module__.startswith("roughlogic"):
            self._announced = True
            logging.getLogger("roughlogic").warning(
                "roughlogic: compiling kernels for this machine. It takes a few seconds, on first use only."
            )
        if self._depth == 0:
            self._since = time.monotonic()
        self._depth += 1

    def on_end(self, ended: Any) -> None:
        self._depth -= 1
        if self._depth == 0:
            self.seconds += time.monotonic() - self._since


_compiler = _Compiler()
event.register("numba:compile", _compiler)


def clock() -> float:
    """Seconds on a clock that stands still while Numba compiles."""
    return time.monotonic() - _compiler.seconds
