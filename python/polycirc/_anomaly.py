from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import OutlierMixin

from ._estimator import TableEstimator


@dataclass(kw_only=True, eq=False, repr=False)
class PolycircAnomalyDetector(OutlierMixin, TableEstimator):  # type: ignore[misc]
    """Learns from normal rows alone, as `polycirc train --task anomaly` does.

    `false_alarms` is the share of fresh normal rows that it will flag. The other parameters and X
    are as for `PolycircClassifier`. The signs are scikit-learn's, so lower is stranger.
    """

    _task = "anomaly"

    false_alarms: float = 0.01
    memory: int | None = None
    wide: bool = False

    @property
    def offset_(self) -> float:
        """The lowest `score_samples` that is normal."""
        return -float(self._model.threshold)

    def fit(
        self, X: ArrayLike, y: object = None, groups: ArrayLike | None = None
    ) -> PolycircAnomalyDetector:
        """Takes every row as normal. It ignores y.

        With `groups`, the threshold is set by the scores of groups that were held out.
        """
        data, zeros = self._training_data(X, None)
        self._train(X, data, ([], zeros.astype(np.intp)), None, groups)
        return self

    def partial_fit(self, X: ArrayLike, y: object = None) -> PolycircAnomalyDetector:
        """Takes one pass by the rule that devices use. With no model yet, it is `fit`."""
        if not self.__sklearn_is_fitted__():
            return self.fit(X)
        self._learn(X, None)
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """-1 for an anomaly, and 1 for a normal row."""
        return np.asarray(1 - 2 * self._answers(X)[0].astype(int))

    def score_samples(self, X: ArrayLike) -> NDArray[np.float64]:
        """Each row's score, negated. A value out of range makes it at least an anomaly's."""
        alarms, scores = self._answers(X)
        return np.asarray(-np.maximum(scores[:, 0], alarms * (1 - self.offset_)), np.float64)

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        """Negative for an anomaly."""
        return self.score_samples(X) - self.offset_
