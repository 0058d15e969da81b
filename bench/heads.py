"""Measures probabilities, unknown rows, new classes, anomalies and numbers, beside their peers.

Usage: bench/heads.py POLYCIRC FOLDER [PART...]

FOLDER holds tabular/, anomaly/ and regression/, each with a folder for every set that has
train.csv and test.csv, and wild/ai4i2020.csv. It needs pandas, scikit-learn and xgboost.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xgboost
from sklearn import metrics
from sklearn.ensemble import IsolationForest
from sklearn.model_selection import train_test_split
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import LabelEncoder, StandardScaler

SEEDS = (1, 2, 3)
Figures = Iterator[tuple[str, dict[str, float]]]


def parts_of(rows: pd.DataFrame) -> tuple[Any, Any]:
    return rows.iloc[:, :-1].to_numpy(), rows.iloc[:, -1].to_numpy()


def calibration_error(probabilities: Any, labels: Any) -> float:
    top = probabilities.max(axis=1)
    excess = top - (probabilities.argmax(axis=1) == labels)
    return float(np.abs(np.bincount(np.minimum(top * 10, 9).astype(int), excess)).sum() / len(top))


class Bench:
    def __init__(self, program: str, folder: Path, work: Path) -> None:
        self.program = program
        self.folder = folder
        self.work = work
        self.model = work / "model.pcirc"

    def run(self, *words: object) -> dict[str, Any]:
        """Runs a command, in which a data frame stands for its file."""
        command = [self.program, *map(self.argument, words), "--json"]
        return dict(json.loads(subprocess.run(command, check=True, capture_output=True).stdout))

    def argument(self, word: object) -> str:
        if not isinstance(word, pd.DataFrame):
            return str(word)
        word.to_csv(self.work / "rows.csv", index=False)
        return str(self.work / "rows.csv")

    def train(self, rows: pd.DataFrame, seed: int, *flags: object) -> None:
        self.run("train", rows, "--seed", seed, "-o", self.model, *flags)

    def sets(self, kind: str) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame, int]]:
        for part in sorted((self.folder / kind).iterdir()):
            train, test = (pd.read_csv(part / name) for name in ("train.csv", "test.csv"))
            yield from ((part.name, train, test, seed) for seed in SEEDS)

    def withholding(self) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame, int, Any]]:
        """Each seed withholds another class, of the sets that have more than two."""
        for name, train, test, seed in self.sets("tabular"):
            if len(classes := sorted(set(train.label))) > 2:
                yield name, train, test, seed, classes[seed]

    def probabilities(self) -> Figures:
        for name, train, test, seed in self.sets("tabular"):
            self.train(train, seed)
            ours = self.run("eval", self.model, test)
            if seed == SEEDS[0]:  # XGBoost's defaults draw no random numbers
                coding = LabelEncoder().fit(train.label)
                labels = coding.transform(test.label)
                peer = xgboost.XGBClassifier().fit(
                    parts_of(train)[0], coding.transform(train.label)
                )
                shares = peer.predict_proba(parts_of(test)[0])
            figures = {key: ours[key] for key in ("accuracy", "calibration_error", "log_loss")}
            figures["XGBoost's calibration_error"] = calibration_error(shares, labels)
            figures["XGBoost's log_loss"] = metrics.log_loss(labels, shares)
            yield name, figures

    def faults(self) -> Figures:
        rows = pd.read_csv(self.folder / "wild/ai4i2020.csv").iloc[:, 2:9]
        for seed in SEEDS:
            train, test = train_test_split(
                rows, test_size=0.2, stratify=rows.iloc[:, -1], random_state=seed
            )
            self.train(train, seed)
            cells = pd.get_dummies(rows.iloc[:, :-1]).to_numpy(float)
            peer = xgboost.XGBClassifier().fit(cells[train.index], train.iloc[:, -1])
            shares = peer.predict_proba(cells[test.index])[:, 1]
            figures = {"average_precision": self.run("eval", self.model, test)["average_precision"]}
            figures["XGBoost's"] = metrics.average_precision_score(test.iloc[:, -1], shares)
            yield "ai4i2020", figures

    def unknown(self) -> Figures:
        for name, train, test, seed, withheld in self.withholding():
            self.train(train[train.label != withheld], seed, "--unknown", 0.05)
            declined = pd.isna(self.run("predict", self.model, test)["predictions"])
            strange = test.label == withheld
            yield name, {"ordinary": declined[~strange].mean(), "new": declined[strange].mean()}

    def new_class(self) -> Figures:
        for name, train, test, seed, withheld in self.withholding():
            classes = ",".join(map(str, sorted(set(train.label))))
            self.train(train[train.label != withheld], seed, "--classes", classes)
            figures = {}
            for count in (0, 10, 20, 1000):
                taught = self.work / "taught.pcirc" if count else self.model
                if count:
                    own = train[train.label == withheld]
                    few = own.sample(count, replace=count > len(own), random_state=seed)
                    self.run("learn", self.model, few, "-o", taught)
                right = test.label.astype(str) == self.run("predict", taught, test)["predictions"]
                figures[f"new after {count}"] = right[test.label == withheld].mean()
                figures[f"others after {count}"] = right[test.label != withheld].mean()
            yield name, figures

    def anomalies(self) -> Figures:
        for name, train, test, seed in self.sets("anomaly"):
            self.train(train, seed, "--task", "anomaly")
            ours = self.run("eval", self.model, test)
            figures = {key: ours[key] for key in ("roc_auc", "false_alarm_rate", "detection_rate")}
            self.run("learn", self.model, train, "--from-scratch", "-o", self.model)
            learnt = self.run("eval", self.model, test)
            figures |= {f"learnt {key}": learnt[key] for key in ("roc_auc", "false_alarm_rate")}

            normal, (cells, labels) = train.to_numpy(), parts_of(test)
            forest = IsolationForest(random_state=seed).fit(normal)
            figures["forest"] = metrics.roc_auc_score(labels, -forest.score_samples(cells))
            scale = StandardScaler().fit(normal).transform
            distances, _ = NearestNeighbors().fit(scale(normal)).kneighbors(scale(cells))
            figures["neighbour"] = metrics.roc_auc_score(labels, distances[:, -1])
            yield name, figures

    def numbers(self) -> Figures:
        for name, train, test, seed in self.sets("regression"):
            self.train(train, seed, "--task", "regress")
            ours = self.run("eval", self.model, test)["rmse"]
            cells, targets = parts_of(test)
            guesses = xgboost.XGBRegressor().fit(*parts_of(train)).predict(cells)
            peer = metrics.root_mean_squared_error(targets, guesses)
            yield name, {"rmse": ours, "XGBoost's": peer, "ratio": ours / peer}


def main(program: str, folder: str, *parts: str) -> None:
    every = ("probabilities", "faults", "unknown", "new_class", "anomalies", "numbers")
    with tempfile.TemporaryDirectory() as work:
        for part in parts or every:
            names, figures = zip(
                *getattr(Bench(program, Path(folder), Path(work)), part)(), strict=True
            )
            table = pd.DataFrame(figures, names).groupby(level=0).mean()
            if part == "numbers":
                table.loc["geometric mean"] = np.exp(np.log(table).mean())
            else:
                table.loc["mean"] = table.mean()
            print(f"\n{part}\n{table.round(4).to_string()}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
