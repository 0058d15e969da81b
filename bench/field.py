"""Scores a fan and cows' collars as they were recorded, and as another sensor would give them.

Usage: bench/field.py POLYCIRC FOLDER [SET...]

FOLDER holds fan/ and cows/, each with train.csv.gz and test.csv.gz. It needs pandas and SciPy. The
changes are made here and not by `eval --stress`, so that they share no code with training.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.transform import Rotation

SEEDS = (1, 2, 3)


@dataclass(frozen=True)
class Job:
    flags: str
    #: The column of the first of the three axes.
    first_axis: int
    degrees: int
    figures: tuple[str, ...]


JOBS = {
    "fan": Job(
        "--task anomaly --rate 200 --window 200 --flash 16K --ram 4K",
        first_axis=0,
        degrees=3,
        figures=("detection_rate", "false_alarm_rate"),
    ),
    "cows": Job(
        "--rate 10 --window 64 --hop 32 --group cow --flash 8K --ram 2K",
        first_axis=1,
        degrees=20,
        figures=("accuracy",),
    ),
}


def run(*command: object) -> dict[str, Any]:
    done = subprocess.run([*map(str, command), "--json"], check=True, capture_output=True)
    return dict(json.loads(done.stdout))


def changes(axes: Any, degrees: int) -> Iterator[tuple[str, Any]]:
    yield "as recorded", axes
    for axis in "xyz":
        for angle in (degrees, -degrees):
            turn = Rotation.from_euler(axis, angle, degrees=True)
            yield f"{angle} degrees about {axis}", turn.apply(axes)
    yield "2 % more gain", 1.02 * axes
    yield "an offset of 20", axes + 20


def score(program: str, folder: Path, job: Job, work: Path) -> pd.DataFrame:
    models = [work / f"{seed}.pcirc" for seed in SEEDS]
    for seed, model in zip(SEEDS, models, strict=True):
        flags = [*job.flags.split(), "--seed", seed]
        run(program, "train", folder / "train.csv.gz", *flags, "-o", model)
    test = pd.read_csv(folder / "test.csv.gz", skip_blank_lines=False)  # they part the takes
    columns = test.columns[job.first_axis :][:3]
    means = {}
    for name, axes in changes(test[columns].to_numpy(float), job.degrees):
        test.assign(**dict(zip(columns, np.rint(axes).T, strict=True))).to_csv(
            work / "test.csv", index=False
        )
        cards = [run(program, "eval", model, work / "test.csv") for model in models]
        means[name] = 100 * pd.DataFrame(cards, columns=job.figures).mean()
    return pd.DataFrame(means).T


def main(program: str, folder: str, *chosen: str) -> None:
    for name in chosen or JOBS:
        with tempfile.TemporaryDirectory() as work:
            table = score(program, Path(folder) / name, JOBS[name], Path(work))
        print(f"\n{name}\n{table.round(1).to_string()}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
