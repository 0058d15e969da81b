from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_is_fitted

from ._cases import as_recordings
from ._estimator import TableEstimator
from ._groups import numbered, spelt_groups
from ._native import Model

#: A recording's label, or its events, each as its start and its end in seconds and its label.
Labelling = str | int | Sequence[tuple[float, float, str]]


class Event(NamedTuple):
    label: str
    score: int
    #: The one at which a device would report it, counted from 0.
    sample: int
    seconds: float


def _recordings(X: Sequence[ArrayLike]) -> list[NDArray[Any]]:
    if any(np.ndim(case) == 0 for case in X[:1]):
        raise ValueError("X must be a list of recordings. For just one, give [X].")
    return as_recordings([np.atleast_2d(case) for case in X])


def _marks(y: Sequence[Labelling], count: int) -> list[list[tuple[str, float, float, bool]]]:
    if len(y) != count:
        raise ValueError("X and y differ in length.")
    return [
        [(str(own), 0.0, math.inf, True)]
        if isinstance(own, (str, int, np.generic))
        else [(str(label), float(start), float(end), False) for start, end, label in own]
        for own in y
    ]


@dataclass(kw_only=True, eq=False, repr=False)
class PolycircDetector(TableEstimator):
    """Says when something happens in a stream, as `polycirc train --task detect` does.

    X is a list of recordings, each (channels, time) or just (time,). For each, y has a label if it
    is a clip or "background", and otherwise a list of (start, end, label), in seconds.
    """

    _task = "detect"

    false_alarms: str = "1/h"
    within: float | str = 1.0
    normal: Sequence[str] | None = None

    @property
    def threshold_(self) -> int:
        """The least score that is reported. Setting it moves along the curve."""
        return self._model.threshold

    @threshold_.setter
    def threshold_(self, score: int) -> None:
        self._model = self._model.with_event_threshold(score)

    def fit(
        self, X: Sequence[ArrayLike], y: Sequence[Labelling], groups: ArrayLike | None = None
    ) -> PolycircDetector:
        """`validation_` is then as `evaluate` gives it, for recordings that were held out."""
        if self.rate is None:
            raise ValueError("false alarms are counted by the hour, so give the rate.")
        cases = _recordings(X)
        normal = [self.normal] if isinstance(self.normal, str) else self.normal or []
        settings = self.get_params() | {
            "task": self._task,
            "random_state": self._seed(),
            "n_jobs": self._threads(),
            "normal": list(map(str, normal)),
        }
        split_by = None if groups is None else numbered(spelt_groups(groups, len(cases)))
        (self._model, self.budget_), self.validation_ = Model.train_detector(
            cases, _marks(y, len(cases)), split_by, settings
        )
        self.n_features_in_ = self._model.column_count
        return self

    def predict(self, X: Sequence[ArrayLike]) -> list[list[Event]]:
        """The events of each recording, which is heard from a fresh start."""
        check_is_fitted(self)
        return [[Event(*each) for each in own] for own in self._model.detect(_recordings(X))]

    def evaluate(self, X: Sequence[ArrayLike], y: Sequence[Labelling]) -> dict[str, Any]:
        """The figures and the curve, under the keys of `polycirc eval --json`."""
        check_is_fitted(self)
        return self._model.judge(_recordings(X), _marks(y, len(X)), str(self.within))
