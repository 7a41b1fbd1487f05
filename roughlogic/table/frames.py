"""Other libraries' frames, arrays and rows as a pandas frame."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from roughlogic.runtime.errors import InputError
from roughlogic.table.column import Name


def frame_of(data: Any, columns: Sequence[Name] | None = None) -> pd.DataFrame:
    """A pandas frame from a pandas or Polars frame, a mapping of columns, or rows."""
    if isinstance(data, pd.DataFrame):
        frame = data
    elif hasattr(data, "get_columns"):
        frame = pd.DataFrame({series.name: _from_polars(series) for series in data.get_columns()})
    elif isinstance(data, str) or hasattr(data, "__fspath__"):
        raise InputError(f"Expected a table, not the path {str(data)!r}. Open it with read_table().")
    else:
        if isinstance(data, list | tuple) and len({len(row) for row in data if isinstance(row, list | tuple)}) > 1:
            raise InputError("The rows differ in length. Give every row one cell for each column.")
        try:
            frame = pd.DataFrame(data)
        except (ValueError, TypeError) as error:
            raise InputError(f"Expected a Table, a DataFrame or a two-dimensional array: {error}") from error
        if isinstance(frame.columns, pd.RangeIndex):
            frame.columns = pd.Index([f"a{position + 1}" for position in frame.columns])
    if columns is None:
        return frame
    if len(columns) != frame.shape[1]:
        raise InputError(f"{len(columns)} names were given for {frame.shape[1]} columns. Give one for each.")
    return frame.set_axis(list(columns), axis=1)


def _from_polars(series: Any) -> Any:
    # Polars' own to_pandas() needs pyarrow, and rounds large integers when one cell is null.
    if hasattr(series.dtype, "categories") and type(series.dtype).__name__ == "Enum":
        return pd.Categorical(series.to_list(), categories=series.dtype.categories.to_list(), ordered=True)
    return pd.array(series.to_list()) if series.dtype.is_integer() and series.null_count() else series.to_numpy()
