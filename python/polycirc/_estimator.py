"""What the estimators share."""

from __future__ import annotations

import os
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, check_random_state, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from ._cases import are_cases, as_recordings
from ._columns import (
    Keep,
    as_columns,
    column_labels,
    copies_of,
    is_frame,
    kept_places,
    warn_of_left_out,
    without_dates,
)
from ._groups import numbered, spelt_groups
from ._native import Model, available_threads

Features = Literal["auto", "raw", "filters", "spectrum", "speech", "layers"]
Limit = int | str | None
Seed = int | np.random.RandomState | None
_Estimator = TypeVar("_Estimator", bound="TableEstimator")

# NaN is a missing value, infinity saturates, and words are categories.
_ANY_CELLS = {"dtype": None, "ensure_all_finite": False}


def _weights(sample_weight: ArrayLike, rows: int) -> NDArray[np.float64]:
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.ndim == 0:
        weights = np.full(rows, weights)
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, and X has {rows} rows.")
    if not np.isfinite(weights).all() or (weights < 0).any() or not weights.any():
        raise ValueError("sample_weight must be finite and not negative, and not all zero.")
    return weights / float(weights.max())


@dataclass(kw_only=True, eq=False, repr=False)
class _Parameters:
    """Those of every estimator. A pickle that lacks one gets its default from the class."""

    tables: int | None = None
    fan_in: int | None = None
    bits: int | None = None
    epochs: int | None = None
    counter_bits: int | None = None
    random_state: Seed = 1
    n_jobs: int | None = None
    weight_bits: int | None = None
    flash: Limit = None
    ram: Limit = None
    instructions: Limit = None
    luts: Limit = None
    features: Features = "auto"
    rate: float | None = None
    hop: int | str | None = None
    keep: Keep = None
    vectors: Sequence[Sequence[int]] | None = None
    turn: int | None = None
    layers: int | None = None
    layer_width: int | None = None
    layer_bits: int | None = None


class TableEstimator(_Parameters, BaseEstimator):  # type: ignore[misc]
    """A network of look-up tables, trained by the same code as `polycirc train`."""

    _task: ClassVar[str]
    n_features_in_: int
    budget_: dict[str, float]
    left_out_: list[Hashable]
    _model: Model

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model file for the command line, whole or not at all."""
        check_is_fitted(self)
        self._model.save(os.fsencode(path))

    def emit(
        self,
        format: Literal["c", "arduino", "verilog", "blif"],
        folder: str | os.PathLike[str],
        *,
        name: str = "classifier",
        learner: bool = False,
        probabilities: bool = False,
    ) -> list[Path]:
        """Writes the model as source, as `polycirc emit` does, and returns the files."""
        check_is_fitted(self)
        model = self._model.giving_probabilities() if probabilities else self._model
        files = model.emit(format, os.fsencode(folder), name, learner)
        return [Path(folder, file) for file in files]

    @classmethod
    def load(cls: type[_Estimator], path: str | os.PathLike[str]) -> _Estimator:
        """Opens a model file. A file does not record the parameters, so they are the defaults."""
        self = cls()
        self._model = Model.load(os.fsencode(path))
        if self._model.task != cls._task:
            raise ValueError(
                f"{path} is a model for the task {self._model.task}. Load it with that estimator."
            )
        self.n_features_in_ = self._model.column_count
        self._from_file = True
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        tags.input_tags.three_d_array = True
        return tags

    def _training_data(self, X: ArrayLike, y: ArrayLike | None) -> tuple[Any, NDArray[Any]]:
        """Cells, or a list of recordings, and their labels. Those of anomalies are all zero."""
        unlabelled = self._task == "anomaly"
        if are_cases(X):
            if self.keep is not None:
                raise ValueError("keep is for columns, and X is recordings. Leave it out.")
            cases = as_recordings(X)
            return cases, np.zeros(len(cases)) if unlabelled else column_or_1d(y, warn=True)
        if any(given is not None for given in (self.rate, self.hop, self.vectors, self.turn)):
            raise ValueError("rate, hop, vectors and turn are for an X of (cases, channels, time).")
        for_layers = (self.layers, self.layer_width, self.layer_bits)
        has_features = self.features != "auto" or any(given is not None for given in for_layers)
        if has_features and getattr(self, "shape", None) is None:
            raise ValueError(
                "features and layers are for an X of (cases, channels, time), or with a shape, "
                "for rows that are images."
            )
        if unlabelled:
            cells = validate_data(self, without_dates(X), ensure_min_samples=2, **_ANY_CELLS)
            return cells, np.zeros(len(cells))
        least = 2 if self._task == "regress" else 1
        cells, labels = validate_data(
            self, without_dates(X), y, ensure_min_samples=least, **_ANY_CELLS
        )
        return cells, labels

    def _train(
        self,
        X: Any,
        data: Any,
        y: tuple[list[str], NDArray[np.intp]],
        sample_weight: ArrayLike | None,
        groups: ArrayLike | None,
    ) -> None:
        """`data` is X, checked. `y` is the labels' names, if any, and each row's number in them."""
        names, indices = y
        if len(indices) != len(data):
            raise ValueError("X and y differ in length.")
        row_groups = None if groups is None else spelt_groups(groups, len(data))
        weights = np.empty(0)
        if sample_weight is not None:
            weights = _weights(sample_weight, len(indices))
            kept = np.flatnonzero(weights)
            data = [data[row] for row in kept] if isinstance(data, list) else data[kept]
            indices, weights = indices[kept], weights[kept]
            row_groups = None if row_groups is None else row_groups[kept]
        labels = (names, indices.tolist(), weights.tolist()) if names else None
        split_by = None if row_groups is None else numbered(row_groups)
        settings = self.get_params() | {"task": self._task, "random_state": self._seed()}
        settings["n_jobs"] = self._threads()
        if isinstance(data, list):
            self._model, self.budget_ = Model.train_on_cases(data, labels, split_by, settings)
            self.n_features_in_ = self._model.column_count
            self._from_file, self.left_out_ = False, []
            return

        offered = column_labels(X, data.shape[1])
        trusted = kept_places(self.keep, offered)
        columns: list[Any] = list(as_columns(data))
        # As with --group, the groups' own column is no feature. Training drops an empty one.
        for place in copies_of(groups, X) - set(trusted):
            columns[place] = np.full(len(data), np.nan)
        header = list(getattr(self, "feature_names_in_", []))
        self._model, self.budget_ = Model.train(
            columns, header, is_frame(X), trusted, labels, split_by, settings
        )
        dropped = self._model.dropped_columns
        self._from_file, self.left_out_ = False, [offered[place] for place in dropped]
        warn_of_left_out({offered[place]: data[:, place] for place in dropped})

    def _learn(self, X: ArrayLike, labels: tuple[list[str], NDArray[np.intp]] | None) -> None:
        given = None if labels is None else (labels[0], labels[1].tolist(), list[float]())
        self._model = self._model.learn(self._known_columns(X), given, self._seed())

    def _answers(self, X: ArrayLike) -> tuple[NDArray[np.uint32], NDArray[np.float64]]:
        """Each row's answer, and its scores."""
        columns = self._known_columns(X)
        answers, scores = self._model.classify(columns)
        return answers, scores.astype(np.float64).reshape(len(answers), -1)

    def _known_columns(self, X: Any) -> list[NDArray[Any]] | list[list[str]]:
        check_is_fitted(self)
        if self._model.takes_samples:
            return as_recordings(X)
        if not self._from_file:
            return as_columns(validate_data(self, without_dates(X), reset=False, **_ANY_CELLS))
        names = self._model.feature_names
        has_names = not all(re.fullmatch(r"column \d+", name) for name in names)
        if has_names and any(isinstance(name, str) for name in getattr(X, "columns", [])):
            if missing := [name for name in names if name not in X.columns]:
                raise ValueError(f"X lacks the model's feature {missing[0]!r}. Add that column.")
            X = X[names]
        return as_columns(check_array(without_dates(X), **_ANY_CELLS))

    def _threads(self) -> int | None:
        """As in scikit-learn, -1 is every processor, -2 all but one, and so on."""
        if not isinstance(self.n_jobs, Integral) or self.n_jobs >= 0:
            return self.n_jobs
        return None if self.n_jobs == -1 else max(available_threads() + 1 + int(self.n_jobs), 1)

    def _seed(self) -> int:
        if self.random_state is None or isinstance(self.random_state, np.random.RandomState):
            return int(check_random_state(self.random_state).randint(2**31))
        return self.random_state
