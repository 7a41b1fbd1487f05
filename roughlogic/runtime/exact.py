"""Numbers as the decimals that the user typed."""

from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real

import numpy as np

from roughlogic.runtime.errors import InputError


def exact(number: object, what: str = "A number") -> Fraction:
    """The fraction that a number stands for. A float is read to 15 significant digits: 0.7 is 7/10."""
    try:
        if isinstance(number, Integral):
            return Fraction(int(number))
        if isinstance(number, Rational | Decimal):
            return Fraction(number)
        if isinstance(number, np.float32 | np.float16):
            return Fraction(str(number))
        if isinstance(number, Real):
            return Fraction(decimal(float(number)))
    except (ValueError, OverflowError):
        pass
    raise InputError(f"{what} must be a finite number, not {number!r}.")


def decimal(number: int | float) -> int | Decimal:
    return number if isinstance(number, int) else Decimal(f"{number:.15g}")
