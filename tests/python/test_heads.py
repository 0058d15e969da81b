import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from polycirc import PolycircAnomalyDetector, PolycircClassifier, PolycircRegressor
from sklearn import metrics
from sklearn.calibration import CalibratedClassifierCV
from test_classifier import SMALL, SMALL_FLAGS, TEST, TRAIN, cli, in_empty_folder, read  # noqa: F401


def run(*arguments):
    return json.loads(cli(*arguments, "--json"))


def curve(rows, seed):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.random((rows, 3)).round(3), columns=["a", "b", "c"])
    return X, (100 + 30 * X.a * X.b + np.sin(6 * X.c)).round(2)


def test_probabilities_and_unknown_rows_are_the_command_lines():
    (X, y), (X_test, y_test) = read(TRAIN), read(TEST)
    model = PolycircClassifier(**SMALL, unknown=0.1).fit(X, y)
    cli("train", TRAIN, "-o", "m", "--unknown", 0.1, *SMALL_FLAGS)
    given = run("predict", "m", TEST, "--probabilities")
    probabilities = model.predict_proba(X_test)
    assert probabilities.tolist() == given["probabilities"]
    assert (probabilities.sum(axis=1) == 1).all() and probabilities.min() > 0
    assert [None if p is None else str(p) for p in model.predict(X_test)] == given["predictions"]
    assert None in given["predictions"]
    assert run("eval", "m", TEST)["log_loss"] == pytest.approx(
        metrics.log_loss(y_test, probabilities)
    )


@pytest.mark.parametrize("rare", [0, 1])
def test_the_figures_of_two_classes_are_scikit_learns(rare):
    (X, y), (X_test, y_test) = read(TRAIN), read(TEST)
    y, y_test = (y == 8) == rare, (y_test == 8) == rare
    model = PolycircClassifier(tables=12, epochs=5).fit(X, y.astype(int))
    model.save("m")
    X_test.assign(label=y_test.astype(int)).to_csv("test.csv", index=False)
    found = run("eval", "m", "test.csv")
    lead = model.decision_function(X_test) * (1 if rare else -1)
    assert found["roc_auc"] == pytest.approx(metrics.roc_auc_score(y_test == rare, lead))
    assert found["average_precision"] == pytest.approx(
        metrics.average_precision_score(y_test == rare, lead)
    )
    assert found["macro_f1"] == pytest.approx(
        metrics.f1_score(y_test, model.predict(X_test), average="macro")
    )


def test_scikit_learn_can_calibrate_it_again():
    X, y = read(TRAIN)
    for method in ("sigmoid", "isotonic"):
        model = CalibratedClassifierCV(PolycircClassifier(**SMALL), method=method, cv=2)
        assert model.fit(X, y).score(*read(TEST)) > 0.7


def test_weights_settle_rows_that_disagree():
    X = np.tile(np.arange(20.0), 2)[:, None]
    y = np.repeat([0, 1], 20)
    weights = np.where((X[:, 0] < 10) == (y == 0), 9.0, 1.0)
    classifier = PolycircClassifier(tables=40).fit(X, y, sample_weight=weights)
    assert classifier.predict([[2], [17]]).tolist() == [0, 1]
    regressor = PolycircRegressor(tables=32).fit(X, y, sample_weight=weights)
    assert regressor.predict([[2], [17]]) == pytest.approx([0.1, 0.9], abs=0.05)
    with pytest.raises(ValueError, match="not negative"):
        classifier.fit(X, y, sample_weight=-weights)


def test_a_regressor_is_the_command_lines_and_goes_on_learning():
    (X, y), (X_test, y_test) = curve(500, 1), curve(200, 2)
    X.assign(label=y).to_csv("train.csv", index=False)
    X_test.assign(label=y_test).to_csv("test.csv", index=False)
    cli("train", "train.csv", "--task", "regress", "--tables", 32, "-o", "m")
    model = PolycircRegressor(tables=32).fit(X, y)
    model.save("same")
    assert Path("same").read_bytes() == Path("m").read_bytes()
    assert model.predict(X_test).tolist() == run("predict", "m", "test.csv")["predictions"]
    assert run("eval", "m", "test.csv")["r2"] == pytest.approx(model.score(X_test, y_test))
    assert model.partial_fit(X, y + 3).score(X_test, y_test + 3) > 0.95
    with pytest.raises(ValueError, match="for the task regress"):
        PolycircClassifier.load("m")


def test_a_detector_is_the_command_lines():
    (X, y), (X_test, y_test) = read(TRAIN), read(TEST)
    model = PolycircAnomalyDetector(tables=200, false_alarms=0.05).fit(X[y == 0])
    model.save("m")
    scores, votes = -model.score_samples(X_test), np.array(run("predict", "m", TEST)["scores"])
    out_of_range = (model.predict(X_test) == -1) & (votes <= -model.offset_)
    assert out_of_range.any()
    assert np.array_equal(scores, np.where(out_of_range, 1 - model.offset_, votes))
    X_test.assign(label=(y_test != 0).astype(int)).to_csv("test.csv", index=False)
    found = run("eval", "m", "test.csv")
    assert found["roc_auc"] == pytest.approx(
        metrics.roc_auc_score(y_test != 0, -model.decision_function(X_test))
    )
    assert found["detection_rate"] == np.mean(model.predict(X_test[y_test != 0]) == -1) > 0.8
    assert PolycircAnomalyDetector.load("m").offset_ == model.offset_


@pytest.mark.parametrize("form", ["c", "arduino", "verilog"])
def test_emit_writes_the_command_lines_files(form):
    model = PolycircRegressor(tables=4).fit(*curve(50, 1))
    model.save("m")
    files = model.emit(form, "ours", name="probe", learner=True)
    listed = run("emit", form, "m", "-o", "theirs", "--name", "probe", "--learner")["files"]
    assert [str(file.relative_to("ours")) for file in files] == listed
    assert all(Path("ours", f).read_bytes() == Path("theirs", f).read_bytes() for f in listed)
    with pytest.raises(ValueError, match="the format must be"):
        model.emit("fortran", "ours")
