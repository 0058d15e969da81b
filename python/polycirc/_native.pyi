from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Columns: TypeAlias = list[NDArray[Any]] | list[list[str]]

class InputError(ValueError): ...
class Failure(OSError): ...

def available_threads() -> int: ...

class Model:
    @staticmethod
    def train(
        columns: _Columns,
        names: Sequence[str],
        classes: Sequence[str],
        labels: Sequence[int],
        settings: dict[str, Any],
        /,
    ) -> tuple[Model, dict[str, float]]: ...
    @staticmethod
    def train_on_cases(
        cases: list[NDArray[Any]],
        classes: Sequence[str],
        labels: Sequence[int],
        settings: dict[str, Any],
        /,
    ) -> tuple[Model, dict[str, float]]: ...
    @staticmethod
    def load(path: bytes, /) -> Model: ...
    def save(self, path: bytes, /) -> None: ...
    def learn(self, columns: _Columns, labels: Sequence[int], seed: int, /) -> Model: ...
    def classify(self, columns: _Columns, /) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]: ...
    @property
    def class_names(self) -> list[str]: ...
    @property
    def feature_names(self) -> list[str]: ...
    @property
    def takes_samples(self) -> bool: ...
    @property
    def column_count(self) -> int: ...
