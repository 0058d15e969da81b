import json
import os
import pickle
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from polycirc import PolycircClassifier

DATA = Path(__file__).parents[2] / "examples/data"
QUICK = {"tables": 8, "wide": True, "epochs": 3, "features": "filters"}


def watch(part):
    frame = pd.read_csv(DATA / f"watch-{part}.csv")
    cases = frame.iloc[:, 1:-1].to_numpy().reshape(40, 100, 6).transpose(0, 2, 1)
    return cases[:, :, :24], frame["activity"].to_numpy(str)[::100]


def test_cases_give_the_command_lines_model(tmp_path):
    (X, y), (X_test, y_test) = watch("train"), watch("test")
    model = PolycircClassifier(**QUICK).fit(X, y)
    assert model.score(X_test, y_test) > 0.8

    np.savez(tmp_path / "train.npz", X=X, y=y)
    np.save(tmp_path / "test.npy", X_test)
    for arguments in (
        "train train.npz --channels first --tables 8 --wide --epochs 3 --features filters -o m",
        "predict m test.npy --scores --json",
    ):
        command = [os.environ["POLYCIRC_PROGRAM"], *arguments.split()]
        output = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True).stdout
    assert model.decision_function(X_test).tolist() == json.loads(output)["scores"]
    assert list(PolycircClassifier.load(tmp_path / "m").predict(X_test)) == list(
        pickle.loads(pickle.dumps(model)).predict(X_test)
    )


def test_unequal_cases_come_as_a_list_or_padded_and_go_on_teaching():
    X, y = watch("train")
    cases = [case[:, : 16 + number % 8] for number, case in enumerate(X)]
    padded = np.full(X.shape, np.nan)
    for row, case in zip(padded, cases, strict=True):
        row[:, : case.shape[1]] = case
    model = PolycircClassifier(**QUICK).fit(cases, y)
    before = model.decision_function(cases)
    assert np.array_equal(before, model.decision_function(padded))
    for _ in range(20):
        model.partial_fit(cases, np.roll(y, 10))
    assert not np.array_equal(before, model.decision_function(cases))


def test_a_model_of_turned_vectors_stands_being_upside_down():
    (X, y), (X_test, y_test) = watch("train"), watch("test")
    upside_down = X_test * np.array([-1, -1, 1] * 2)[:, None]
    scores = [
        PolycircClassifier(tables=20, epochs=10, vectors=[(0, 1, 2), (3, 4, 5)], turn=turn)
        .fit(X, y)
        .score(upside_down, y_test)
        for turn in (0, 180)
    ]
    assert scores[1] > max(0.8, scores[0])
    with pytest.raises(ValueError, match="three channels for each vector"):
        PolycircClassifier(vectors=[(0, 1)]).fit(X, y)


def test_cases_of_the_wrong_shape_are_refused():
    X, y = watch("train")
    model = PolycircClassifier(**QUICK, hop=8, rate=10).fit(X, y)
    gapped = X.copy()
    gapped[3, 0, 5] = np.nan
    for wrong, message in (
        (X[:, :5], "5 channels"),
        (X[:, :, :20], "a window has 24"),
        (X[:, 0], "cases, channels, time"),
        (gapped, r"X\[3\]"),
    ):
        with pytest.raises(ValueError, match=message):
            model.predict(wrong)
    with pytest.raises(ValueError, match="rate, hop, vectors and turn"):
        PolycircClassifier(hop=8).fit(X[:, 0], y)


def test_no_method_cuts_a_long_case_in_silence():
    X, y = watch("train")
    model = PolycircClassifier(**QUICK).fit(X[:, :, :16], y)
    cases = [*X[:2, :, :16], X[2]]
    for method in (model.predict, model.predict_proba, lambda X: model.partial_fit(X, y[:3])):
        with pytest.warns(UserWarning, match=r"X\[2\] has 24 samples.* 16"):
            method(cases)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")  # Python's own, which drops a repeat
        for case in X[:2]:
            model.predict([case])
    assert [one.filename for one in caught] == [__file__] * 2
    with pytest.warns(UserWarning, match=r"X\[120\] has 240 samples"):
        model.fit([*X, *X, *X, np.tile(X[0], 10)], [*y, *y, *y, y[0]])


def test_layers_are_the_command_lines(tmp_path):
    X, y = watch("train")
    model = PolycircClassifier(layer_width=8, rate=10, instructions="90000/s", epochs=100).fit(X, y)
    assert 0 < model.budget_["instructions_per_second"] <= 90_000
    assert model.score(*watch("test")) > 0.7

    np.savez(tmp_path / "train.npz", X=X, y=y)
    for arguments in (
        "train train.npz --channels first --layer-width 8 --rate 10 --instructions 90000/s"
        " --epochs 100 -o m",
        "predict m train.npz --scores --json",
    ):
        command = [os.environ["POLYCIRC_PROGRAM"], *arguments.split()]
        output = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True).stdout
    assert model.decision_function(X).tolist() == json.loads(output)["scores"]
