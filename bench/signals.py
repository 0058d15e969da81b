"""Trains on recordings with no flags but those that describe them, and scores the test part.

Usage: bench/signals.py POLYCIRC FOLDER [--ridge] [SET...]

FOLDER holds archive/NAME/NAME_{TRAIN,TEST}.ts.gz, hapt/{train,test}.csv.gz, and cwru and fsdd,
each with train/ and test/ folders of WAV files. With --ridge, each archive set is also learnt by
scikit-learn's ridge regression, on the very measures that the first seed's C computes.
"""

from __future__ import annotations

import ctypes
import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from numpy.typing import NDArray

SEEDS = (1, 2, 3)
WALKS = "--window 128 --hop 64 --group user --ignore experiment"
SMALL_CHIP = "--flash 16K --ram 4K --instructions 100000"

MEASURING = """
#include "classifier.c"
void measure_values(const double *values, uint8_t *codes) {
  static uint8_t row[CLASSIFIER_ROW_BYTES];
  classifier_make_row(row, values);
  measure(row, codes);
}
"""


def jobs(folder: Path) -> dict[str, tuple[Path, Path, str]]:
    found = {
        part.name: (part / f"{part.name}_TRAIN.ts.gz", part / f"{part.name}_TEST.ts.gz", "")
        for part in sorted((folder / "archive").iterdir())
    }
    walks = (folder / "hapt/train.csv.gz", folder / "hapt/test.csv.gz")
    return found | {
        "hapt": (*walks, WALKS),
        "hapt-small": (*walks, f"{WALKS} {SMALL_CHIP}"),
        "hapt-icebreaker": (*walks, f"{WALKS} --fit icebreaker --luts 2500"),
        "cwru": (folder / "cwru/train", folder / "cwru/test", "--window 2048"),
        "fsdd": (folder / "fsdd/train", folder / "fsdd/test", ""),
        "fsdd-sliding": (folder / "fsdd/train", folder / "fsdd/test", "--slide 8"),
    }


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def measure_cases(
    library: ctypes.CDLL, facts: dict[str, Any], path: Path
) -> tuple[NDArray[np.int32], list[str]]:
    with gzip.open(path, "rt", errors="replace") as file:
        cases = [line.split(":") for line in file.read().split("@data")[1].split()]
    codes = np.zeros((len(cases), facts["measures"]), np.int32)
    for case, row in zip(cases, codes, strict=True):
        samples = np.array([part.split(",") for part in case[:-1]], float).T[: facts["max_samples"]]
        values = np.zeros(facts["max_samples"] * facts["channels"] + 1)
        values[: samples.size], values[-1] = samples.ravel(), len(samples)
        library.measure_values(*(ctypes.c_void_p(array.ctypes.data) for array in (values, row)))
    return codes, [case[-1] for case in cases]


def ridge_accuracy(program: str, work: Path, train: Path, test: Path) -> float:
    from sklearn.linear_model import RidgeClassifierCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    run(program, "emit", "c", work / "1.pcirc", "-o", work)
    (work / "measuring.c").write_text(MEASURING)
    sources = (work / "measuring.c", work / "classifier_reals.c")
    run("cc", "-shared", "-fPIC", *sources, "-o", work / "measuring.so")
    library = ctypes.CDLL(str(work / "measuring.so"))
    facts = json.loads(run(program, "info", work / "1.pcirc", "--json"))
    ridge = make_pipeline(StandardScaler(), RidgeClassifierCV(alphas=np.logspace(-3, 5, 17)))
    ridge.fit(*measure_cases(library, facts, train))
    return float(ridge.score(*measure_cases(library, facts, test)))


def main(program: str, folder: str, *words: str) -> None:
    chosen = [word for word in words if word != "--ridge"]
    archive: list[float] = []
    for name, (train, test, flags) in jobs(Path(folder)).items():
        if chosen and name not in chosen:
            continue
        with tempfile.TemporaryDirectory() as work:
            command = [program, "train", str(train), "--test", str(test), *flags.split(), "--json"]
            runs = [
                json.loads(run(*command, "--seed", str(seed), "-o", f"{work}/{seed}.pcirc"))
                for seed in SEEDS
            ]
            accuracies = [100 * each["test_accuracy"] for each in runs]
            line = f"{name:24} {mean(accuracies):6.2f} % {[round(a, 2) for a in accuracies]}"
            for key in ("train_seconds", "measures", "model_bytes", "instructions_per_row"):
                if key in runs[0]:
                    line += f", most {key} {max(each.get(key, 0) for each in runs):.0f}"
            if "icebreaker" in flags:
                building = ("build", f"{work}/1.pcirc", "--board", "icebreaker", "-o", work)
                built = json.loads(run(program, *building, "--json"))
                line += "".join(f", {k} {built[k]}" for k in ("luts", "logic_cells", "fmax_mhz"))
            if train.name.endswith(".ts.gz"):
                archive.append(mean(accuracies))
                if "--ridge" in words:
                    line += f", ridge {100 * ridge_accuracy(program, Path(work), train, test):.2f}"
        print(line, flush=True)
    if archive:
        print(f"archive, mean of {len(archive)}: {mean(archive):.2f} %")


if __name__ == "__main__":
    main(*sys.argv[1:])
