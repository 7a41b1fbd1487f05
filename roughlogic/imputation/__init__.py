"""Completing missing values: ROUSTIDA, and its improvement by valued similarity."""

from roughlogic.imputation.completion import impute
from roughlogic.imputation.inspection import Similarity, similarity
from roughlogic.imputation.result import Imputation

__all__ = ["Imputation", "Similarity", "impute", "similarity"]
