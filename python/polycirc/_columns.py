"""The columns of an array or a data frame."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._warnings import warn

Keep = str | Sequence[Hashable] | None


def is_frame(X: Any) -> bool:
    return hasattr(X, "columns")


def without_dates(X: Any) -> Any:
    """NumPy has no type for both dates and numbers, so a frame's dates become objects."""
    kinds = {getattr(dtype, "kind", "") for dtype in X.dtypes} if hasattr(X, "iloc") else set()
    return X.astype(object) if kinds & {"M", "m"} else X


def as_columns(cells: NDArray[Any]) -> list[NDArray[Any]] | list[list[str]]:
    if cells.dtype.kind in "biuf":
        return list(cells.T)
    if cells.dtype.kind == "S":
        cells = np.char.decode(cells, "utf-8")
    return [["" if cell is None else str(cell) for cell in column] for column in cells.T]


def column_labels(X: Any, count: int) -> list[Hashable]:
    """A frame's own, or an array's positions."""
    return list(X.columns) if is_frame(X) else list(range(count))


def kept_places(keep: Keep, labels: list[Hashable]) -> list[int]:
    wanted = [] if keep is None else np.ravel(np.asarray(keep, dtype=object)).tolist()
    if unknown := [label for label in wanted if label not in labels]:
        raise ValueError(
            f"keep has {unknown[0]!r}, which is no column of X. Choose from {_some(labels)}."
        )
    return [labels.index(label) for label in wanted]


def copies_of(groups: ArrayLike | None, X: Any) -> set[int]:
    """The places of a frame's columns that hold just what `groups` holds."""
    if groups is None or not is_frame(X):
        return set()
    spelt = [str(group) for group in np.asarray(groups, dtype=object).ravel()]
    return {
        place
        for place, label in enumerate(X.columns)
        if all(str(cell) == group for cell, group in zip(X[label], spelt, strict=True))
    }


def warn_of_left_out(columns: Mapping[Hashable, NDArray[Any]]) -> None:
    """Nothing is lost with a constant column, so that gets no warning."""
    if varying := [label for label, cells in columns.items() if len(set(map(str, cells))) > 1]:
        warn(
            f"The model leaves out {_some(varying)}. An id, a date, a counter, a group or a copy "
            "of y says nothing of new rows. If one is a measurement, name it in keep."
        )


def _some(labels: list[Hashable]) -> str:
    shown = 20
    more = f" and {len(labels) - shown} more" if len(labels) > shown else ""
    return ", ".join(map(repr, labels[:shown])) + more
