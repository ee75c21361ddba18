"""A caller's pandas objects as plain lists and dicts. They are known by their methods, so pandas is never imported.

Iterating over a DataFrame gives its column labels, and a Series is no Mapping and has no truth value. So code that
takes a caller's collection passes it through one of the `as_` functions here, each of which returns any other value
as it is. A missing cell becomes None.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from icmref.support.errors import InputError
from icmref.support.wording import quote

# The names of numpy's floats that are narrower than a double. pandas' nullable ones differ only by a capital.
NARROW_FLOATS = ("float16", "float32")


def is_pandas(value: object) -> bool:
    """Whether this is a DataFrame, a Series, an Index or one of pandas' arrays."""
    return hasattr(value, "to_numpy") and hasattr(value, "isna")


def is_frame(value: Any) -> bool:
    """Whether this is a DataFrame."""
    return is_pandas(value) and value.ndim == 2


def is_one_column(value: Any) -> bool:
    """Whether this is a DataFrame with one column."""
    return is_frame(value) and value.shape[1] == 1


def is_block(value: Any) -> bool:
    """Whether this is a DataFrame that is neither one row nor one column, and so no list."""
    return is_frame(value) and 1 not in value.shape


def is_labelled(value: object) -> bool:
    """Whether this is a DataFrame or a Series, whose index labels its values."""
    return is_pandas(value) and hasattr(value, "iloc")


def is_na(value: object) -> bool:
    """Whether this is `pandas.NA`, which a nullable Series leaves in the list that it is turned into."""
    return type(value).__name__ == "NAType"


def _is_missing(cell: object) -> bool:
    return math.isnan(cell) if isinstance(cell, float) else is_na(cell)


def _filled(cells: Sequence[object], dtype: Any) -> list[Any]:
    """One column's cells, with None for a missing one. A narrow float stays one, since it prints with fewer digits."""
    filled = [None if _is_missing(cell) else cell for cell in cells]
    if str(dtype).lower() not in NARROW_FLOATS:
        return filled
    narrow = getattr(dtype, "numpy_dtype", dtype).type
    return [None if cell is None else narrow(cell) for cell in filled]


def as_rows(values: Any) -> Any:
    """A DataFrame as a list of rows, and a Series as a list. The labels play no part."""
    if not is_pandas(values):
        return values
    # As objects, so that a column of floats does not turn the ints beside it into floats.
    cells = values.to_numpy(dtype=object)
    if not is_frame(values):
        return _filled(cells.tolist(), values.dtype)
    columns = [_filled(column, dtype) for column, dtype in zip(cells.T.tolist(), values.dtypes, strict=True)]
    return [[column[row] for column in columns] for row in range(len(values))]


def as_list(values: Any, what: str) -> Any:
    """A Series, or a DataFrame of one row or one column, as a list. An error calls the values `what`."""
    if not is_frame(values):
        return as_rows(values)
    if is_block(values) and values.size > 0:
        rows, columns = values.shape
        raise InputError(
            f"{what} must be one list, and this DataFrame has {rows:,} rows and {columns:,} columns; "
            "pass one column or one row of it"
        )
    return [cell for row in as_rows(values) for cell in row]


def _distinct(labels: Any, what: str) -> list[Any]:
    """The labels of an index or of columns. A repeated one is refused, where a dict would silently keep the last."""
    listed: list[Any] = labels.tolist()
    for label, times in Counter(listed).items():
        if times > 1:
            raise InputError(f"the label {quote(str(label))} appears {times:,} times in {what}")
    return listed


def as_records(frame: Any, what: str) -> list[dict[Any, Any]]:
    """Each row of a DataFrame as a dict by column, without its missing cells."""
    headings = _distinct(frame.columns, what)
    records = []
    for row in as_rows(frame):
        records.append({heading: cell for heading, cell in zip(headings, row, strict=True) if cell is not None})
    return records


def as_mapping(values: Any, what: str) -> Any:
    """A Series as a dict by its index, and a DataFrame as such a dict of its `as_records`."""
    if not is_labelled(values):
        return values
    items = as_records(values, what) if is_frame(values) else as_rows(values)
    return dict(zip(_distinct(values.index, what), items, strict=True))


def as_filled_mapping(values: Any, what: str) -> Any:
    """A Series as a dict by its index, without its missing cells."""
    if not is_labelled(values) or is_frame(values):
        return values
    return {label: cell for label, cell in as_mapping(values, what).items() if cell is not None}
