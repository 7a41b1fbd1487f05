"""Exact rough-set reasoning."""

# ruff: noqa: F401, F403
from roughlogic.discretization import *
from roughlogic.imputation import *
from roughlogic.induction import *
from roughlogic.measures.approximations import Approximation, Approximations, approximate, approximations
from roughlogic.measures.functions import (
    dependency,
    dominated,
    dominating,
    entropy,
    granularity,
    modified_granularity,
    partition,
    positive_region,
    related,
    significance,
    significances,
)
from roughlogic.reduction.checking import *
from roughlogic.reduction.discernibility import Discernibility, discernibility
from roughlogic.reduction.disrs import disrs
from roughlogic.reduction.exact import core, count_reducts, iter_reducts, reducts
from roughlogic.reduction.functions import CNF, Monotone
from roughlogic.reduction.greedy import greedy_reduct
from roughlogic.reduction.minimum import minimum_reduct, minimum_reducts
from roughlogic.reduction.results import MinimumReduct, ReductCount, Reducts
from roughlogic.reduction.sensitivity import *
from roughlogic.reduction.trace import GreedyReduct
from roughlogic.relations import Dominance, Equivalence, Neighborhood, Tolerance
from roughlogic.runtime.budget import progress
from roughlogic.runtime.errors import InputError, LimitError, RoughLogicError, UnsupportedError
from roughlogic.table import Table
from roughlogic.table.readers import read_table
