"""Classifiers, regressors and detectors that are boolean circuits, for scikit-learn."""

from importlib.metadata import version

from ._anomaly import PolycircAnomalyDetector
from ._checks import expected_failed_checks
from ._classifier import PolycircClassifier
from ._detector import Event, PolycircDetector
from ._regressor import PolycircRegressor

__all__ = [
    "Event",
    "PolycircAnomalyDetector",
    "PolycircClassifier",
    "PolycircDetector",
    "PolycircRegressor",
    "expected_failed_checks",
]
__version__ = version("polycirc")
