from __future__ import annotations

import os
import re
from collections.abc import Callable
from numbers import Integral
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ._cases import are_cases, as_recordings
from ._native import Model, available_threads

# NaN is a missing value, infinity saturates, and words are categories.
_ANY_CELLS = {"dtype": None, "ensure_all_finite": False}


def _columns(cells: NDArray[Any]) -> list[NDArray[Any]] | list[list[str]]:
    if cells.dtype.kind in "biuf":
        return list(cells.T)
    if cells.dtype.kind == "S":
        cells = np.char.decode(cells, "utf-8")
    return [["" if cell is None else str(cell) for cell in column] for column in cells.T]


def _labels(names: list[str]) -> NDArray[Any]:
    """A file's labels are text. They become numbers or booleans if that changes no spelling."""
    kinds: tuple[Callable[[str], object], ...] = (int, float, lambda name: name == "True")
    for kind in kinds:
        try:
            values = [kind(name) for name in names]
        except ValueError:
            continue
        if list(map(str, values)) == names:
            return np.array(values)
    return np.array(names)


class PolycircClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A network of look-up tables, trained by the same code as `polycirc train`.

    The parameters are that command's flags, and None is the flag's default. `shape` is a width and
    a height, `random_state` is `--seed`, and `n_jobs` is `--threads`. A limit may be text, as
    in `flash="8K"`. After `fit`, `budget_` has the bounds and the validation accuracy that limits
    led to.

    X is rows of features, or recordings with the shape (cases, channels, time). `features`, `rate`
    and `hop` are for recordings. With a `hop`, each case is one window of a stream.
    """

    classes_: NDArray[Any]
    n_features_in_: int
    budget_: dict[str, float]
    _model: Model
    # The model's number for each of classes_: it puts "9" before "10", and NumPy does not.
    _class_order: NDArray[np.intp]

    def __init__(
        self,
        *,
        tables: int | None = None,
        fan_in: int | None = None,
        bits: int | None = None,
        epochs: int | None = None,
        shape: tuple[int, int] | None = None,
        shift: int | None = None,
        class_weight: Literal["balanced"] | None = None,
        counter_bits: int | None = None,
        margin: int | None = None,
        random_state: int | np.random.RandomState | None = 1,
        n_jobs: int | None = None,
        wide: bool = False,
        weight_bits: int | None = None,
        flash: int | str | None = None,
        ram: int | str | None = None,
        instructions: int | str | None = None,
        luts: int | str | None = None,
        features: Literal["auto", "raw", "filters", "spectrum", "speech"] = "auto",
        rate: float | None = None,
        hop: int | str | None = None,
    ) -> None:
        self.tables = tables
        self.fan_in = fan_in
        self.bits = bits
        self.epochs = epochs
        self.shape = shape
        self.shift = shift
        self.class_weight = class_weight
        self.counter_bits = counter_bits
        self.margin = margin
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.wide = wide
        self.weight_bits = weight_bits
        self.flash = flash
        self.ram = ram
        self.instructions = instructions
        self.luts = luts
        self.features = features
        self.rate = rate
        self.hop = hop

    def fit(self, X: ArrayLike, y: ArrayLike) -> PolycircClassifier:
        """Chooses thresholds, wiring and entries afresh."""
        return self._train(X, y, None)

    def partial_fit(
        self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None
    ) -> PolycircClassifier:
        """Takes one pass by the rule that devices use, as `polycirc learn` does.

        With no model yet, it is `fit`, with room for all of `classes`. The thresholds and the
        wiring then stay, so that first batch should be a fair sample.
        """
        if not self.__sklearn_is_fitted__():
            return self._train(X, y, classes)
        if classes is not None and not np.array_equal(np.unique(classes), self.classes_):
            raise ValueError(f"classes must stay {self.classes_}. Call fit to change them.")
        labels = self._class_order[self._indices(y, self.classes_)]
        self._model = self._model.learn(self._known_columns(X), labels.tolist(), self._seed())
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label of each row, as every target would give it."""
        columns = self._known_columns(X)
        winners, _ = self._model.classify(columns)
        return self.classes_[np.argsort(self._class_order)[winners]]

    def decision_function(self, X: ArrayLike) -> NDArray[np.int64]:
        """The votes for each of `classes_`. With two, the second's lead over the first."""
        columns = self._known_columns(X)
        _, flat = self._model.classify(columns)
        votes = flat.astype(np.int64).reshape(-1, len(self.classes_))[:, self._class_order]
        return votes[:, 1] - votes[:, 0] if len(self.classes_) == 2 else votes

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model file for the command line, whole or not at all."""
        check_is_fitted(self)
        self._model.save(os.fsencode(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> PolycircClassifier:
        """Opens a model file. A file does not record the parameters, so they are the defaults."""
        self = cls()
        self._model = Model.load(os.fsencode(path))
        self.classes_, self._class_order = np.unique(
            _labels(self._model.class_names), return_index=True
        )
        self.n_features_in_ = self._model.column_count
        self._from_file = True
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle from an earlier release lacks the parameters that came later."""
        super().__setstate__(PolycircClassifier().get_params() | state)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        tags.input_tags.three_d_array = True
        return tags

    def _train(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None) -> PolycircClassifier:
        if self.class_weight not in (None, "balanced"):
            raise ValueError(f"class_weight must be None or 'balanced', not {self.class_weight!r}.")
        if are_cases(X):
            cells, labels = None, column_or_1d(y, warn=True)
        elif (self.features, self.rate, self.hop) == ("auto", None, None):
            cells, labels = validate_data(self, X, y, **_ANY_CELLS)
        else:
            raise ValueError("features, rate and hop are for an X of (cases, channels, time).")
        check_classification_targets(labels)
        known = np.unique(labels if classes is None else classes)
        names = [str(label) for label in known]
        settings = self.get_params() | {"random_state": self._seed()}
        settings["n_jobs"] = self._threads()
        indices = self._indices(labels, known).tolist()
        if cells is None:
            self._model, self.budget_ = Model.train_on_cases(
                as_recordings(X), names, indices, settings
            )
            self.n_features_in_ = self._model.column_count
        else:
            columns = list(getattr(self, "feature_names_in_", []))
            self._model, self.budget_ = Model.train(
                _columns(cells), columns, names, indices, settings
            )
        self.classes_ = known
        numbers = {name: number for number, name in enumerate(self._model.class_names)}
        self._class_order = np.array([numbers[name] for name in names], dtype=np.intp)
        self._from_file = False
        return self

    def _known_columns(self, X: Any) -> list[NDArray[Any]] | list[list[str]]:
        check_is_fitted(self)
        if self._model.takes_samples:
            return as_recordings(X)
        if not self._from_file:
            return _columns(validate_data(self, X, reset=False, **_ANY_CELLS))
        names = self._model.feature_names
        has_names = not all(re.fullmatch(r"column \d+", name) for name in names)
        if has_names and any(isinstance(name, str) for name in getattr(X, "columns", [])):
            if missing := [name for name in names if name not in X.columns]:
                raise ValueError(f"X lacks the model's feature {missing[0]!r}. Add that column.")
            X = X[names]
        return _columns(check_array(X, **_ANY_CELLS))

    def _threads(self) -> int | None:
        """As in scikit-learn, -1 is every processor, -2 all but one, and so on."""
        if not isinstance(self.n_jobs, Integral) or self.n_jobs >= 0:
            return self.n_jobs
        return None if self.n_jobs == -1 else max(available_threads() + 1 + int(self.n_jobs), 1)

    def _seed(self) -> int:
        if self.random_state is None or isinstance(self.random_state, np.random.RandomState):
            return int(check_random_state(self.random_state).randint(2**31))
        return self.random_state

    @staticmethod
    def _indices(y: ArrayLike, classes: NDArray[Any]) -> NDArray[np.intp]:
        labels, rows = np.unique(np.ravel(y), return_inverse=True)
        numbers = {label: number for number, label in enumerate(classes.tolist())}
        if unknown := [label for label in labels.tolist() if label not in numbers]:
            raise ValueError(f"y has {unknown[0]!r}, which is not one of the classes {classes}.")
        return np.array([numbers[label] for label in labels.tolist()], dtype=np.intp)[rows]
