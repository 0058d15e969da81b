"""Recordings, in the shapes that aeon and sktime give them."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray


def are_cases(X: Any) -> bool:
    """True for (cases, channels, time), or for a list of (channels, time) of unequal lengths."""
    if isinstance(X, (list, tuple)):
        return len(X) > 0 and np.ndim(X[0]) == 2
    return getattr(X, "ndim", 2) == 3


def as_recordings(X: Any) -> list[NDArray[Any]]:
    """Each case as (time, channels), without the NaN that pads its end."""
    if not are_cases(X) or len(X) == 0:
        raise ValueError("X must be recordings, with the shape (cases, channels, time).")
    recordings: list[NDArray[Any]] = []
    for number, case in enumerate(X):
        samples = np.asarray(case, dtype=np.float64).T
        if samples.ndim != 2 or (recordings and samples.shape[1] != recordings[0].shape[1]):
            raise ValueError(f"X[{number}] must be (channels, time), with the channels of X[0].")
        present = np.flatnonzero(~np.isnan(samples).all(axis=1))
        if present.size == 0 or not np.isfinite(samples[: present[-1] + 1]).all():
            raise ValueError(f"X[{number}] is empty, or has a gap or an infinity. Fill or drop it.")
        recordings.append(samples[: present[-1] + 1])
    return recordings
