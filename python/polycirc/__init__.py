"""Classifiers that are boolean circuits, for scikit-learn."""

from importlib.metadata import version

from ._classifier import PolycircClassifier

__all__ = ["PolycircClassifier"]
__version__ = version("polycirc")
