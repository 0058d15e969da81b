"""What commit 42416fa promised of its Python classes. tests/python/run.sh runs this."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from polycirc import (
    PolycircAnomalyDetector,
    PolycircClassifier,
    PolycircRegressor,
    expected_failed_checks,
)

STORED = Path(__file__).parent / "stored"
PUMP = pd.read_csv(STORED / "pump.csv")
X = PUMP[["speed", "flow", "heat"]]
SHARED = dict.fromkeys(
    ["tables", "fan_in", "bits", "epochs", "counter_bits", "n_jobs", "weight_bits"]
    + ["flash", "ram", "instructions", "luts", "rate", "hop"]
) | {"random_state": 1, "features": "auto"}


def answers(model):
    return pd.read_csv(STORED / f"{model}.scores", sep="\t", header=None)


@pytest.mark.parametrize(
    "estimator, own",
    [
        (PolycircClassifier, {"wide": False, "unknown": None, "slide": None}),
        (PolycircRegressor, {}),
        (PolycircAnomalyDetector, {"wide": False, "false_alarms": 0.01, "memory": None}),
    ],
)
def test_the_parameters_keep_their_names_and_defaults(estimator, own):
    assert (SHARED | own).items() <= estimator().get_params().items()
    assert isinstance(expected_failed_checks(estimator()), dict)


def test_the_methods_keep_their_arguments(tmp_path):
    weights = np.ones(len(X))
    classifier = PolycircClassifier(flash="1K", epochs=1).fit(X, PUMP.state, weights)
    assert {"flash_bytes", "ram_bytes", "validation_accuracy"} <= classifier.budget_.keys()
    files = classifier.emit(
        format="c", folder=tmp_path, name="own", learner=True, probabilities=True
    )
    assert tmp_path / "own.h" in files
    regressor = PolycircRegressor(tables=8).fit(X=X, y=PUMP.power, sample_weight=weights)
    assert regressor.partial_fit(X=X, y=PUMP.power) is regressor
    detector = PolycircAnomalyDetector(tables=8, false_alarms=0.1).fit(X=X, y=None)
    assert detector.partial_fit(X=X, y=None) is detector


def test_a_stored_classifier_declines_and_gives_probabilities_as_it_did():
    classifier, released = PolycircClassifier.load(STORED / "wide.pcirc"), answers("wide")
    assert [label or "unknown" for label in classifier.predict(X)] == released[0].tolist()
    assert np.allclose(classifier.predict_proba(X), released[[4, 5, 6]], rtol=0, atol=1e-5)


def test_a_stored_alarm_answers_as_it_did():
    detector, released = PolycircAnomalyDetector.load(STORED / "alarm.pcirc"), answers("alarm")
    assert np.array_equal(detector.predict(X), np.where(released[0] == "anomaly", -1, 1))
    assert np.array_equal(detector.score_samples(X), -released[1])
    assert np.array_equal(detector.decision_function(X), -released[1] - detector.offset_)


def test_a_stored_regressor_of_recordings_answers_as_it_did():
    cases = np.load(STORED / "bursts.npz")["X"].transpose(0, 2, 1)
    regressor = PolycircRegressor.load(STORED / "bursts.pcirc")
    assert np.array_equal(regressor.predict(cases), answers("bursts")[0])


def test_a_pickle_answers_as_it_did_and_can_be_fitted_again():
    regressor = pickle.loads((STORED / "regressor.pickle").read_bytes())
    assert np.array_equal(regressor.predict(X), np.loadtxt(STORED / "regressor.scores"))
    assert regressor.fit(X, PUMP.power).get_params()["tables"] == 8
