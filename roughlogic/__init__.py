"""Exact rough-set reasoning."""

from roughlogic.discretization import *  # noqa: F403
from roughlogic.imputation import *  # noqa: F403
from roughlogic.induction import *  # noqa: F403
from roughlogic.runtime.errors import InputError, LimitError, RoughLogicError, UnsupportedError  # noqa: F401
from roughlogic.table import Table  # noqa: F401


def __getattr__(name):  # type: ignore[no-untyped-def]
    if name == "read_table":
        from roughlogic.table.readers import read_table

        return read_table
    raise AttributeError(name)
