"""Parquet, by pyarrow. Its columns are typed, so only their text is open to doubt."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from roughlogic.runtime.errors import InputError, require
from roughlogic.table.column import Column, encode
from roughlogic.table.readers import numerals, source
from roughlogic.table.readers.columns import first_row, of_texts, refusal
from roughlogic.table.readers.document import Field
from roughlogic.table.readers.meaning import Conventions
from roughlogic.table.readers.spelling import Doubt


def read(data: bytes) -> pd.DataFrame:
    arrow, parquet = require("pyarrow", "files"), require("pyarrow.parquet", "files")
    try:
        file = parquet.ParquetFile(arrow.BufferReader(data))
        source.check_size(file.metadata.num_rows, file.metadata.num_columns)
        # Floats would round long integers in a column with a null.
        frame: pd.DataFrame = file.read().to_pandas(integer_object_nulls=True)
    except (arrow.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"It cannot be read as Parquet ({error}). Write it again.") from error
    return frame


def read_columns(
    frame: pd.DataFrame, fields: Sequence[Field], aside: Collection[int], rules: Conventions
) -> list[Column]:
    absent = [value for text in rules.missing if (value := numerals.number(text)) is not None]
    columns = []
    for at, field in enumerate(fields):
        cells = frame.iloc[:, at]
        if pd.api.types.infer_dtype(cells) != "string":
            if cells.dtype == object and at in aside:  # Lists and records cannot be compared, but their text can.
                cells = cells.map(str, na_action="ignore")
            gone = [*absent, *rules.missing] if cells.dtype == "category" else absent
            columns.append(encode(field.name, (cells.mask(cells.isin(gone)) if gone else cells).array))
            continue
        index, distinct = pd.factorize(cells.fillna(""))
        typed = [text.replace("\0", "") for text in distinct.tolist()]
        try:
            column = of_texts(index.astype(np.int32), typed, field, rules, at in aside)
        except Doubt as doubt:
            raise refusal(doubt, field, f"Row {first_row(doubt, index, typed) + 1}") from None
        columns.append(column)
    return columns
