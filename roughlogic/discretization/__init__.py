"""Cutting numeric columns into intervals, for the classical route."""

from roughlogic.discretization.fitting import discretize
from roughlogic.discretization.result import Discretization

__all__ = ["Discretization", "discretize"]
