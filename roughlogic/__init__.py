"""Exact rough-set reasoning."""

from roughlogic.runtime.errors import InputError, LimitError, RoughLogicError, UnsupportedError
from roughlogic.table import Table

__all__ = ["InputError", "LimitError", "RoughLogicError", "Table", "UnsupportedError"]
