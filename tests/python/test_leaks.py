"""Columns that leak, and rows that are alike."""

import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn
from polycirc import PolycircAnomalyDetector, PolycircClassifier, PolycircRegressor
from sklearn.model_selection import GridSearchCV, GroupKFold
from test_classifier import cli, in_empty_folder  # noqa: F401

QUICK = {"tables": 24, "epochs": 10}
QUICK_FLAGS = ["--tables", 24, "--epochs", 10]
LEAKS = ["id", "when", "tick", "session"]


def log():
    """Eight sessions of one class each, one after another."""
    random = np.random.default_rng(1)
    session = np.repeat(np.arange(8), 30)
    X = pd.DataFrame(
        {
            "id": random.permutation(240) + 1000,
            "when": pd.date_range("2024-05-01 08:00", periods=240, freq="s"),
            "level": (session % 2 + random.normal(0, 0.4, 240)).round(2),
            "tick": 5000 + 20 * np.arange(240),
            "session": session,
            "volts": 3.3,
            "noise": random.normal(0, 1, 240).round(2),
        }
    )
    return X, np.where(session % 2, "run", "walk")


def strangers():
    """Each person's rows are alike, and their label has nothing to do with them."""
    random = np.random.default_rng(2)
    person = random.permutation(np.repeat(np.arange(30), 8))
    cells = random.normal(0, 1, (30, 4))[person] + random.normal(0, 0.01, (240, 4))
    return pd.DataFrame(cells.round(3), columns=list("abcd")), person % 2, person


@pytest.mark.parametrize("keep", [[], ["tick", "id"]])
def test_a_frame_is_screened_as_its_file_is(keep):
    X, y = log()
    X.assign(label=y).to_csv("log.csv", index=False)
    cli("train", "log.csv", *QUICK_FLAGS, *(["--keep", ",".join(keep)] if keep else []), "-o", "m")
    gone = [name for name in LEAKS if name not in keep]
    with pytest.warns(UserWarning) as caught:
        model = PolycircClassifier(**QUICK, keep=keep).fit(X, y)
    assert any(f"leaves out {str(gone)[1:-1]}." in str(one.message) for one in caught)
    assert model.left_out_ == [*gone, "volts"]
    model.save("ours")
    assert Path("ours").read_bytes() == Path("m").read_bytes()
    assert model.predict(X).tolist() == cli("predict", "m", "log.csv").split()


@pytest.mark.parametrize("estimator", [PolycircRegressor, PolycircAnomalyDetector])
def test_every_estimator_screens_and_keeps(estimator):
    X = log()[0][["id", "when", "noise"]]
    y = X.noise * 2 + log()[0].level
    with pytest.warns(UserWarning, match="leaves out 'when'"):
        assert estimator(tables=24, keep="id").fit(X, y).left_out_ == ["when"]


def test_an_array_keeps_its_columns_and_a_clean_frame_draws_no_warning():
    X, y = log()
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert PolycircClassifier(**QUICK).fit(X.drop(columns="when").to_numpy(), y).left_out_ == []
        assert PolycircClassifier(**QUICK).fit(X.drop(columns=LEAKS), y).left_out_ == ["volts"]


def test_the_remedy_for_a_stray_word_is_in_pythons_terms_and_works():
    X = pd.DataFrame({"size": [1, 2, "big", *[1, 2] * 10]})
    y = X["size"] == 1
    with pytest.raises(ValueError, match="X, row 3.*parameter keep"):
        PolycircClassifier(**QUICK).fit(X, y)
    with pytest.raises(ValueError, match="keep has 'sise'.*'size'"):
        PolycircClassifier(**QUICK, keep=["sise"]).fit(X, y)
    assert PolycircClassifier(**QUICK, keep=["size"]).fit(X, y).score(X, y) == 1


def test_groups_give_the_command_lines_model_and_score():
    X, y, person = strangers()
    X.assign(person=person, label=y).to_csv("d.csv", index=False)
    theirs = json.loads(
        cli("train", "d.csv", *QUICK_FLAGS, "--group", "person", "-o", "m", "--json")
    )
    model = PolycircClassifier(**QUICK).fit(X, y, groups=person)
    assert model.budget_["validation_accuracy"] == theirs["validation_accuracy"] < 0.7
    model.save("ours")
    assert Path("ours").read_bytes() == Path("m").read_bytes()


def test_the_groups_own_column_is_no_feature():
    X, y, person = strangers()
    X = X.assign(who=[f"p{number}" for number in person])
    with pytest.warns(UserWarning, match="leaves out 'who'"):
        model = PolycircClassifier(**QUICK).fit(X, y, groups=X.who)
    assert model.left_out_ == ["who"]
    assert len(model.predict(X.assign(who="new"))) == len(X)
    assert PolycircClassifier(**QUICK, keep=["who"]).fit(X, y, groups=X.who).left_out_ == []


def test_groups_keep_overlapping_windows_from_flattering():
    random = np.random.default_rng(3)
    walks = random.normal(0, 1, (24, 3, 1)) + random.normal(0, 0.05, (24, 3, 40)).cumsum(axis=2)
    X = np.array([walk[:, start : start + 16] for walk in walks for start in range(0, 24, 3)])
    recording = np.repeat(np.arange(24), 8)
    model = PolycircClassifier(tables=60, epochs=20, features="raw", hop=3)
    assert model.fit(X, recording % 2).budget_["validation_accuracy"] > 0.85
    assert model.fit(X, recording % 2, groups=recording).budget_["validation_accuracy"] < 0.7


def test_groups_reach_a_regressor_and_an_alarms_threshold():
    X, y, person = strangers()
    assert PolycircRegressor(**QUICK).fit(X, y, groups=person).budget_["validation_r2"] < 0.3
    detector = PolycircAnomalyDetector(tables=100, false_alarms=0.1)
    among_friends = detector.fit(X).offset_
    assert detector.fit(X, groups=person).offset_ < among_friends


def test_a_search_routes_groups_and_rows_without_weight_lose_theirs():
    X, y, person = strangers()
    with sklearn.config_context(enable_metadata_routing=True):
        model = PolycircClassifier(epochs=10).set_fit_request(groups=True)
        search = GridSearchCV(model, {"tables": [24]}, cv=GroupKFold(3)).fit(X, y, groups=person)
    assert search.best_estimator_.budget_["validation_accuracy"] < 0.7
    few = person < 4
    weighted = PolycircClassifier(**QUICK).fit(X, y, sample_weight=few, groups=person)
    alone = PolycircClassifier(**QUICK).fit(X[few], y[few], np.ones(32), groups=person[few])
    assert weighted.budget_ == alone.budget_ != {}


@pytest.mark.parametrize(
    "groups, message",
    [
        ([1, 2], "Give a group for each"),
        ([7] * 240, "one value"),
        ([1, None] * 120, r"groups\[1\]"),
    ],
)
def test_bad_groups_are_refused(groups, message):
    X, y, _ = strangers()
    with pytest.raises(ValueError, match=message):
        PolycircClassifier(**QUICK).fit(X, y, groups=groups)
