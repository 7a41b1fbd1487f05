"""Rough-set completion as a scikit-learn transformer."""

import warnings
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from roughlogic.imputation.markers import Spellings, settled
from roughlogic.imputation.reference import Reference
from roughlogic.runtime.jit import Array
from roughlogic.table import Names, Table, as_frame, listed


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
        columns = [
            replace(column, nominal=column.nominal or column.name in nominal) for column in table.columns
        ]
        self._reference = Reference(table.replace(columns), self.method, self.bins)
        self._names, self._floats = table.attributes, _fit_floats(table)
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
        columns = [column.values() for column in table.columns]
        dtype = np.dtype(object)
        if self._floats and _fit_floats(table):
            dtype = np.dtype(np.float32 if all(cells.dtype == np.float32 for cells in columns) else float)
        result = np.full((len(table), len(columns)), np.nan, dtype)
        for place, (column, cells) in enumerate(zip(table.columns, columns)):
            known = cells[column.codes >= 0]
            # NumPy alone would turn dates into integers.
            result[column.codes >= 0, place] = (
                pd.Index(known).astype(object) if known.dtype.kind in "mM" else known
            )
            if column.name in fills:
                rows, values = fills[column.name]
                result[rows, place] = values
        return result

    def _read(self, X: Any, reset: bool) -> Table:
        if hasattr(X, "columns") and all(X.shape):  # A frame keeps the type of each column.
            validate_data(self, X, reset=reset, skip_check_array=True)
        else:
            # NumPy would turn a list of text and NaN into text throughout.
            dtype = object if isinstance(X, list | tuple) else None
            X = validate_data(self, X, reset=reset, dtype=dtype, ensure_all_finite=False)
        names = None if hasattr(X, "columns") else range(self.n_features_in_)
        frame = as_frame(X, names if reset else self._names)
        return settled(Table(frame, decision=None), self.missing, self.values)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _fit_floats(table: Table) -> bool:
    """Whether floats hold every value unchanged."""
    return all(
        column.labels.dtype.kind == "f" or (column.numeric and (np.abs(column.labels) <= 2**53).all())
        for column in table.columns
    )
