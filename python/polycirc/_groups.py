"""The people, machines or recordings that rows come from."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

_MISSING = ["", "None", "nan", "<NA>", "NaT"]


def spelt_groups(groups: ArrayLike, rows: int) -> NDArray[np.str_]:
    """Each row's group, as text."""
    given = np.asarray(groups, dtype=object)
    if given.shape not in ((rows,), (rows, 1)):
        raise ValueError(
            f"groups has the shape {given.shape}, and X has {rows} rows. Give a group for each."
        )
    spelt = np.array([str(group) for group in given.ravel()])
    if (gaps := np.flatnonzero(np.isin(spelt, _MISSING))).size:
        raise ValueError(f"groups[{gaps[0]}] is missing. Give that row a group, or drop it.")
    return spelt


def numbered(groups: NDArray[np.str_]) -> tuple[list[str], list[int], list[float]]:
    """In the form that the native module takes labels in."""
    names, indices = np.unique(groups, return_inverse=True)
    if len(names) < 2:
        raise ValueError("groups has one value, and validation needs two. Leave it out.")
    return names.tolist(), indices.tolist(), []
