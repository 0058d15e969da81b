from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import RegressorMixin
from sklearn.utils import column_or_1d

from ._estimator import TableEstimator


def _spelt(y: ArrayLike) -> tuple[list[str], NDArray[np.intp]]:
    values, indices = np.unique(column_or_1d(y, dtype=np.float64), return_inverse=True)
    return [repr(value) for value in values.tolist()], indices


class PolycircRegressor(RegressorMixin, TableEstimator):  # type: ignore[misc]
    """Predicts a number, as `polycirc train --task regress` does.

    The parameters and X are as for `PolycircClassifier`.
    """

    _task = "regress"

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> PolycircRegressor:
        """Chooses thresholds, wiring and entries afresh. Validation keeps `groups` whole."""
        data, targets = self._training_data(X, y)
        self._train(X, data, _spelt(targets), sample_weight, groups)
        return self

    def partial_fit(self, X: ArrayLike, y: ArrayLike) -> PolycircRegressor:
        """Takes one pass by the rule that devices use. With no model yet, it is `fit`."""
        if not self.__sklearn_is_fitted__():
            return self.fit(X, y)
        self._learn(X, _spelt(y))
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The number for each row, as every target would give it."""
        _, scores = self._answers(X)
        offset, exponent = self._model.scale
        return np.ldexp(scores[:, 0] + offset, -exponent)
