from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import RegressorMixin
from sklearn.utils import column_or_1d

from ._columns import Keep
from ._estimator import Features, Limit, Seed, TableEstimator


def _spelt(y: ArrayLike) -> tuple[list[str], NDArray[np.intp]]:
    values, indices = np.unique(column_or_1d(y, dtype=np.float64), return_inverse=True)
    return [repr(value) for value in values.tolist()], indices


class PolycircRegressor(RegressorMixin, TableEstimator):  # type: ignore[misc]
    """Predicts a number, as `polycirc train --task regress` does.

    The parameters and X are as for `PolycircClassifier`.
    """

    _task = "regress"

    def __init__(
        self,
        *,
        tables: int | None = None,
        fan_in: int | None = None,
        bits: int | None = None,
        epochs: int | None = None,
        counter_bits: int | None = None,
        random_state: Seed = 1,
        n_jobs: int | None = None,
        weight_bits: int | None = None,
        flash: Limit = None,
        ram: Limit = None,
        instructions: Limit = None,
        luts: Limit = None,
        features: Features = "auto",
        rate: float | None = None,
        hop: int | str | None = None,
        keep: Keep = None,
    ) -> None:
        self.tables = tables
        self.fan_in = fan_in
        self.bits = bits
        self.epochs = epochs
        self.counter_bits = counter_bits
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.weight_bits = weight_bits
        self.flash = flash
        self.ram = ram
        self.instructions = instructions
        self.luts = luts
        self.features = features
        self.rate = rate
        self.hop = hop
        self.keep = keep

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
