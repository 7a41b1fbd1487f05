"""Rough-set completion as a scikit-learn transformer."""

import warnings
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from roughlogic.imputation.markers import Spellings, settled
from roughlogic.imputation.reference import Reference
from roughlogic.runtime.jit import Array
from roughlogic.sklearn.inputs import accepting_tables, as_array, features, fit_floats
from roughlogic.table import Names, Table, listed


class RoughImputer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Fill each row from the known cells of the fitted rows, by `"similarity"` or `"roustida"`.

    `y` is never used, in `fit` or in `fit_transform`: a fill made with the decision would carry the label
    into the features. Rows given to `transform` do not affect one another.

    Columns may hold numbers or text. `nominal` names the numeric columns that are codes, or is `"all"`:
    their fallback is the mode, not the mean, and they are not binned. The other options are those of
    `roughlogic.impute`. A column with no known value at `fit` is left alone, with a warning, and is listed
    by position in `empty_features_`.
    """

    def __init__(
        self,
        method: str = "similarity",
        *,
        fallback: bool = True,
        bins: int | None = None,
        nominal: Names = (),
        missing: Spellings = (),
        values: Spellings = (),
    ) -> None:
        self.method = method
        self.fallback = fallback
        self.bins = bins
        self.nominal = nominal
        self.missing = missing
        self.values = values

    def fit(self, X: Any, y: Any = None) -> Self:
        """Keep the rows of `X` as donors."""
        table = self._read(X, reset=True)
        everything = isinstance(self.nominal, str) and self.nominal == "all"
        nominal = table.attributes if everything else [table.column(n).name for n in listed(self.nominal)]
        columns = [replace(column, nominal=column.nominal or column.name in nominal) for column in table.columns]
        self._reference = Reference(table.replace(columns), self.method, self.bins)
        self._names, self._floats = table.attributes, fit_floats(table)
        self.empty_features_ = np.array(table.positions(self._reference.empty), int)
        if self._reference.empty:
            names = ", ".join(map(str, self._reference.empty))
            warnings.warn(f"No known value, so left alone: {names}.", stacklevel=2)
        return self

    def transform(self, X: Any) -> Array:
        """The rows, filled: an array of floats if they hold nothing else, else of objects."""
        check_is_fitted(self)
        table = self._read(X, reset=False)
        fills = self._reference.fills(table, self.fallback)
        result = as_array(table, self._floats)
        for place, column in enumerate(table.columns):
            if column.name in fills:
                rows, values = fills[column.name]
                result[rows, place] = values
        return result

    def _read(self, X: Any, reset: bool) -> Table:
        return settled(features(self, X, None if reset else self._names), self.missing, self.values)

    def __sklearn_tags__(self) -> Any:
        tags = accepting_tables(super().__sklearn_tags__())
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
