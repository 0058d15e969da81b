import _thread
import json
import os
import pickle
import re
import subprocess
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from polycirc import (
    PolycircAnomalyDetector,
    PolycircClassifier,
    PolycircRegressor,
    __version__,
    expected_failed_checks,
)
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

ROOT = Path(__file__).parents[2]
IRIS, TRAIN, TEST = (
    ROOT / "examples/data" / name for name in ("iris.csv", "digits-train.csv", "digits-test.csv")
)
SMALL = {"tables": 60, "epochs": 20}
SMALL_FLAGS = ["--tables", 60, "--epochs", 20]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cli(*arguments):
    command = [os.environ["POLYCIRC_PROGRAM"], *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def read(path):
    frame = pd.read_csv(path)
    return frame.iloc[:, :-1], frame.iloc[:, -1]


@pytest.mark.filterwarnings("ignore::UserWarning")
@parametrize_with_checks(
    [PolycircClassifier(**SMALL), PolycircRegressor(tables=32), PolycircAnomalyDetector(tables=60)],
    expected_failed_checks=expected_failed_checks,
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_a_grid_search_over_a_pipeline_finds_the_better_setting():
    pipeline = make_pipeline(StandardScaler(), PolycircClassifier(tables=60))
    search = GridSearchCV(pipeline, {"polycircclassifier__epochs": [0, 30]}, cv=3, n_jobs=2)
    search.fit(*read(IRIS))
    assert search.best_params_ == {"polycircclassifier__epochs": 30}
    assert search.best_score_ > 0.9


def test_a_negative_n_jobs_counts_back_from_every_processor(monkeypatch):
    monkeypatch.setattr("polycirc._estimator.available_threads", lambda: 8)
    threads = [PolycircClassifier(n_jobs=n)._threads() for n in (None, 3, -1, -2, -100)]
    assert threads == [None, 3, None, 7, 1]
    assert PolycircClassifier(tables=30, n_jobs=-2).fit(*read(IRIS)).score(*read(IRIS)) > 0.9


def test_fit_and_partial_fit_write_the_command_lines_files():
    X, y = read(IRIS)
    X.assign(label=y).to_csv("iris.csv", index=False)
    cli("train", "iris.csv", *SMALL_FLAGS, "--seed", 7, "-o", "trained")
    cli("learn", "trained", "iris.csv", "--seed", 7, "-o", "learnt")
    classifier = PolycircClassifier(**SMALL, random_state=7).fit(X, y)
    classifier.save("ours")
    assert Path("ours").read_bytes() == Path("trained").read_bytes()
    classifier.partial_fit(X, y).save("ours")
    assert Path("ours").read_bytes() == Path("learnt").read_bytes() != Path("trained").read_bytes()


def test_a_loaded_model_gives_the_command_lines_answers_though_it_left_columns_out():
    cli("train", TRAIN, *SMALL_FLAGS, "-o", "model")
    expected = np.loadtxt(cli("predict", "model", TEST, "--scores").splitlines(), dtype=int)
    classifier = pickle.loads(pickle.dumps(PolycircClassifier.load("model")))
    X, _ = read(TEST)
    for table in (X, X.iloc[:, ::-1], X.to_numpy(), X.to_numpy(np.uint8)):
        assert np.array_equal(classifier.predict(table), expected[:, 0])
        assert np.array_equal(classifier.decision_function(table), expected[:, 1:])
    with pytest.raises(ValueError, match="lacks the model's feature 'r3c3'"):
        classifier.predict(X.drop(columns="r3c3"))
    with pytest.raises(ValueError, match="has 10 values a row, but the model takes 61"):
        classifier.predict(X.to_numpy()[:, :10])


@pytest.mark.parametrize(
    "labels",
    [[1, 3, 7], ["10", "9", "07"], ['a"b', "*/", "größe"], [True, False, True], [1.0, 2.0, 4.0]],
)
def test_labels_keep_their_type_and_their_columns_through_a_file(labels):
    X, y = np.repeat([[0.0], [1.0], [2.0]], 3, axis=0), np.repeat(labels, 3)
    PolycircClassifier(tables=60).fit(X, y).save("model")
    for classifier in (PolycircClassifier(tables=60).fit(X, y), PolycircClassifier.load("model")):
        assert classifier.predict(X).tolist() == y.tolist()
        votes = classifier.decision_function(X)
        chosen = votes.argmax(axis=1) if votes.ndim == 2 else (votes > 0).astype(int)
        assert classifier.classes_[chosen].tolist() == y.tolist()


def test_words_are_categories_and_gaps_are_missing():
    X = pd.DataFrame({"colour": ["red", "blue", None, "red"] * 3, "size": [1, 1, 1, np.nan] * 3})
    y = ["a", "b", "b", "c"] * 3
    classifier = PolycircClassifier(tables=60).fit(X, y)
    assert classifier.predict(X).tolist() == y
    with pytest.warns(UserWarning, match="'green' in .* is a category that training never met"):
        classifier.predict(X.replace("red", "green"))


def test_booleans_match_whether_they_were_words_or_numbers():
    X = pd.DataFrame({"open": [True, False] * 6, "size": [1.5, 1.5, 2.5] * 4})
    y = X["open"].map({True: "yes", False: "no"})
    X.assign(label=y).to_csv("d.csv", index=False)
    cli("train", "d.csv", "-o", "theirs")
    PolycircClassifier().fit(X, y).save("ours")
    assert PolycircClassifier.load("theirs").predict(X).tolist() == y.tolist()
    assert cli("predict", "ours", "d.csv").split() == y.tolist()


def test_partial_fit_learns_a_class_that_the_first_batch_lacked():
    X, y = (part.to_numpy() for part in read(TRAIN))
    classifier = PolycircClassifier(tables=300, epochs=20, counter_bits=4)
    classifier.partial_fit(X[y != 4], y[y != 4], classes=range(10))
    assert classifier.score(X[y == 4], y[y == 4]) < 0.5
    assert classifier.partial_fit(X, y).score(X[y == 4], y[y == 4]) > 0.8
    with pytest.raises(ValueError, match="y has 11"):
        classifier.partial_fit(X[:1], [11])


@pytest.mark.parametrize(
    "name, value",
    [("tables", -1), ("fan_in", 7), ("bits", 2.5), ("class_weight", "x"), ("shape", (3, 3))],
)
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        PolycircClassifier(**{name: value}).fit(*read(IRIS))


@pytest.mark.parametrize("dtype", ["u1", ">i4", "f2", "f4", "f8"])
@pytest.mark.parametrize("order", "CF")
def test_the_command_line_reads_what_numpy_saves(dtype, order):
    X, y = read(IRIS)
    X, y = np.array((10 * X).round(), dtype=dtype, order=order), y.to_numpy(str)
    np.save("X.npy", X)
    np.save("y.npy", y)
    cli("train", "X.npy", "--labels", "y.npy", *SMALL_FLAGS, "-o", "trained")
    PolycircClassifier(**SMALL).fit(X, y).save("ours")
    assert Path("ours").read_bytes() == Path("trained").read_bytes()


def test_a_bad_file_is_refused():
    with pytest.raises(ValueError, match="not a polycirc model"):
        PolycircClassifier.load(IRIS)
    with pytest.raises(OSError, match="cannot write"):
        PolycircClassifier(**SMALL).fit(*read(IRIS)).save("nowhere/model")


def test_sliding_tables_on_colour_are_the_command_lines():
    X, y = read(TRAIN)
    PolycircClassifier(tables=20, epochs=2, shape=(4, 8, 2), slide=2).fit(X, y).save("ours")
    X.assign(label=y).to_csv("d", index=False)
    cli("train", "d", "--tables", 20, "--epochs", 2, "--shape", "4x8x2", "--slide", 2, "-o", "m")
    assert Path("ours").read_bytes() == Path("m").read_bytes()
    assert '"slide":2' in cli("info", "m", "--json").replace(" ", "")


def test_layers_over_pictures_are_the_command_lines():
    X, y = (part[:300] for part in read(TRAIN))
    PolycircClassifier(layers=2, layer_width=8, epochs=4, shape=(8, 8), mirror=True).fit(X, y).save(
        "ours"
    )
    X.assign(label=y).to_csv("d", index=False)
    flags = ("--layers", 2, "--layer-width", 8, "--epochs", 4, "--shape", "8x8", "--mirror")
    cli("train", "d", *flags, "-o", "m")
    assert Path("ours").read_bytes() == Path("m").read_bytes()
    assert "layer 2" in cli("info", "m")


def test_ctrl_c_stops_training():
    X, y = read(TRAIN)
    threading.Timer(0.5, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        PolycircClassifier(epochs=1_000_000).fit(X, y)


def test_the_package_has_the_programs_version():
    assert cli("--version") == f"polycirc {__version__}\n"


def test_the_manuals_example():
    page = (ROOT / "docs/python.md").read_text()
    names = {}
    exec("".join(re.findall("```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["search"].best_score_ > 0.9
    assert "tables" in cli("info", "iris.pcirc")


def test_a_budget_gives_the_command_lines_model_and_bounds():
    X, y = read(IRIS)
    model = PolycircClassifier(flash="1K", instructions=300, epochs=20).fit(X, y)
    flags = ["--flash", "1K", "--instructions", 300, "--epochs", 20, "--json"]
    trained = json.loads(cli("train", IRIS, *flags, "-o", "m"))
    assert set(model.budget_) >= {"flash_bytes", "instructions_per_row", "validation_accuracy"}
    assert model.budget_.items() <= trained.items()
    assert (model.decision_function(X) == PolycircClassifier.load("m").decision_function(X)).all()
    with pytest.raises(ValueError, match="least that would do"):
        PolycircClassifier(luts=5).fit(X, y)
