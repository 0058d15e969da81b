"""What release 0.1.0 promised of its Python class. tests/python/run.sh runs this."""

from pathlib import Path

import numpy as np
import polycirc
import pytest
from polycirc import PolycircClassifier

STORED = Path(__file__).parent / "stored"
IMAGES = np.loadtxt(STORED / "image.csv", delimiter=",", dtype=int)
X, Y = IMAGES[:, :-1], IMAGES[:, -1]
SETTINGS = {
    "tables": 8,
    "fan_in": 3,
    "bits": 2,
    "epochs": 3,
    "shape": (4, 3),
    "shift": 0,
    "class_weight": "balanced",
    "counter_bits": 3,
    "margin": 2,
    "random_state": 5,
    "n_jobs": -1,
}


def test_the_parameters_keep_their_names_and_defaults():
    defaults = dict.fromkeys(SETTINGS) | {"random_state": 1}
    assert defaults.items() <= PolycircClassifier().get_params().items()
    assert isinstance(polycirc.__version__, str)


def test_the_methods_keep_their_arguments(tmp_path):
    classifier = PolycircClassifier(**SETTINGS)
    assert classifier.fit(X=X, y=Y) is classifier
    assert classifier.partial_fit(X=X, y=Y, classes=[0, 1]) is classifier
    assert (classifier.classes_.tolist(), classifier.n_features_in_) == ([0, 1], 12)
    classifier.save(path=tmp_path / "model")
    loaded = PolycircClassifier.load(path=tmp_path / "model")
    assert np.array_equal(loaded.predict(X=X), classifier.predict(X=X))
    assert np.array_equal(loaded.decision_function(X=X), classifier.decision_function(X=X))
    with pytest.raises(ValueError):
        classifier.partial_fit(X, Y, classes=[0, 1, 2])


def test_a_stored_model_answers_as_it_did():
    label, first, second = np.loadtxt(STORED / "image.scores", dtype=int).T
    classifier = PolycircClassifier.load(STORED / "image.pcirc")
    assert np.array_equal(classifier.predict(X), label)
    assert np.array_equal(classifier.decision_function(X), second - first)
    assert classifier.score(X, Y) == np.mean(label == Y)
