"""Measures accuracy, speed and size beside the peers that install from PyPI, and draws the charts.

    pip install xgboost scikit-learn matplotlib    # and tmu, with numpy<2, if it builds
    python bench/peers.py PROGRAM --mnist DIR --fashion DIR --sets DIR [-o DIR] [PART ...]

--sets is a folder of folders, each with a train.csv and a test.csv whose label is last.
"""

import argparse
import gzip
import importlib.util
import json
import subprocess
import tempfile
import time
import wave
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import xgboost

SEEDS = (1, 2, 3)
THREADS = 2
# Accuracy in per cent and Vivado's LUTs, with the encoder. docs/figures.md has the sources.
PUBLISHED = {"DWN": [(1597, 96.77), (3118, 97.91), (5670, 98.32)]}


def read_rows(path: Path) -> tuple[Any, Any]:
    cells = np.loadtxt(path, delimiter=",", skiprows=1, dtype=str)
    return cells[:, :-1].astype(float), cells[:, -1]


def read_idx(path: Path, header_bytes: int) -> Any:
    return np.frombuffer(gzip.decompress(path.read_bytes())[header_bytes:], np.uint8)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


class Bench:
    def __init__(self, options: argparse.Namespace, work: Path) -> None:
        self.options = options
        self.work = work
        self.model = work / "model.pcirc"

    def run(self, *arguments: object) -> dict[str, Any]:
        """One command's JSON, with its whole time in `seconds` and its peak memory in `mb`."""
        start = time.perf_counter()
        # GNU time, since a child of this process would start with this process's peak.
        timed = ["/usr/bin/time", "--format=%M", self.options.program, *map(str, arguments)]
        child = subprocess.run([*timed, "--json"], capture_output=True, text=True)
        if child.returncode != 0:
            raise SystemExit(child.stderr)
        measured = {
            "seconds": time.perf_counter() - start,
            "mb": int(child.stderr.split()[-1]) / 1024,
        }
        return dict(json.loads(child.stdout), **measured)

    def train(self, data: Path, flags: str, seed: int = 1) -> dict[str, Any]:
        common = ["--threads", THREADS, "--seed", seed, "-o", self.model]
        return self.run("train", data, *flags.split(), *common)

    def score(self, data: Path, test: Path, flags: str, seeds: tuple[int, ...]) -> dict[str, float]:
        """Means over the seeds. The last one's model is left in place."""
        runs = []
        for seed in seeds:
            trained = self.train(data, flags, seed)
            runs.append(
                dict(trained, accuracy=100 * self.run("eval", self.model, test)["accuracy"])
            )
        keys = ("accuracy", "train_seconds", "seconds", "mb")
        return {key: mean(run[key] for run in runs) for key in keys}

    def score_images(
        self, folder: Path, flags: str, seeds: tuple[int, ...] = SEEDS
    ) -> dict[str, float]:
        files = (folder / f"{part}-images-idx3-ubyte.gz" for part in ("train", "t10k"))
        return self.score(next(files), next(files), flags, seeds)

    def images(self) -> None:
        row("data", "flags", "accuracy", "training, s", "with reading, s", "MB")
        for name, flags in (
            ("mnist", "--tables 1000 --bits 1 --epochs 10"),
            ("mnist", "--tables 300 --bits 1"),
            ("mnist", "--tables 1000 --bits 1"),
            ("mnist", "--tables 2000 --shift 1"),
            ("fashion", "--tables 2000"),
        ):
            found = self.score_images(getattr(self.options, name), flags)
            row(name, flags, *(f"{value:.2f}" for value in found.values()))

    def sets(self) -> None:
        row("set", "polycirc", "s", f"XGBoost {xgboost.__version__}", "s")
        results = []
        for folder in sorted(self.options.sets.iterdir()):
            ours = self.score(folder / "train.csv", folder / "test.csv", "", SEEDS)
            features, labels = read_rows(folder / "train.csv")
            test_features, test_labels = read_rows(folder / "test.csv")
            classes, indices = np.unique(labels, return_inverse=True)
            # Its defaults draw no random numbers, so one run serves.
            start = time.perf_counter()
            peer = xgboost.XGBClassifier(n_jobs=THREADS).fit(features, indices)
            seconds = time.perf_counter() - start
            accuracy = 100 * np.mean(classes[peer.predict(test_features)] == test_labels)
            results.append((ours["accuracy"], ours["train_seconds"], accuracy, seconds))
            row(folder.name, *(f"{value:.2f}" for value in results[-1]))
        totals = np.sum(results, axis=0) / [len(results), 1, len(results), 1]
        row("mean, and total time", *(f"{value:.2f}" for value in totals))

    def inference(self) -> None:
        self.score_images(self.options.mnist, "--tables 1000 --bits 1", (1,))
        keys = ("scalar_per_second", "packed_per_second", "raw_per_second", "read_per_second")
        row("threads", *keys, "latency_ns")
        for threads in (1, THREADS):
            test = self.options.mnist / "t10k-images-idx3-ubyte.gz"
            found = self.run("bench", self.model, test, "--threads", threads)
            row(threads, *(f"{found[key]:,.0f}" for key in (*keys, "latency_ns")))

    def scaling(self) -> None:
        row("rows", "features", "tables", "flags", "training, s", "MB")
        for rows, features, tables, flags in (
            (10_000, 50, 400, "--epochs 20"),
            (100_000, 50, 400, "--epochs 20"),
            (10_000, 500, 400, "--epochs 20"),
            (10_000, 50, 4000, "--epochs 20"),
            (2000, 5000, 2000, "--epochs 5"),
            (1_000_000, 100, 400, "--epochs 1"),
        ):
            data = self.work / "random.csv"
            random = np.random.default_rng(1)
            with data.open("w") as out:
                for first in range(0, rows, 2000):
                    cells = random.integers(0, 1000, (min(2000, rows - first), features))
                    label = (cells[:, :3].sum(axis=1) // 500) % 4
                    np.savetxt(out, np.column_stack([cells, label]), "%d", ",")
            found = self.train(data, f"--tables {tables} {flags}")
            row(
                rows, features, tables, flags, f"{found['train_seconds']:.2f}", f"{found['mb']:.0f}"
            )

    def sound(self) -> None:
        """An hour of noisy tones at 16 kHz, as windows of a second."""
        random, seconds = np.random.default_rng(1), np.arange(300 * 16_000) / 16_000
        for take in range(12):
            path = self.work / "sound" / f"tone{take % 3}" / f"{take}.wav"
            path.parent.mkdir(parents=True, exist_ok=True)
            tone = 3000 * np.sin(2 * np.pi * (400 + 300 * (take % 3)) * seconds)
            with wave.open(str(path), "wb") as out:
                out.setparams((1, 2, 16_000, 0, "NONE", ""))
                out.writeframes(random.normal(tone, 2000).astype("<i2").tobytes())
        found = self.train(self.work / "sound", "--window 1s --hop 0.1s")
        row("training, s", "MB")
        row(f"{found['train_seconds']:.0f}", f"{found['mb']:.0f}")

    def tsetlin(self) -> None:
        if importlib.util.find_spec("tmu") is None:
            print("tmu is not installed, so it is not measured.")
            return
        from tmu.models.classification.vanilla_classifier import TMClassifier

        def load(part: str) -> tuple[Any, Any]:
            pixels = read_idx(self.options.mnist / f"{part}-images-idx3-ubyte.gz", 16)
            labels = read_idx(self.options.mnist / f"{part}-labels-idx1-ubyte.gz", 8)
            return (pixels.reshape(-1, 784) > 63).astype(np.uint32), labels.astype(np.uint32)

        (bits, labels), (test_bits, test_labels) = load("train"), load("t10k")
        machine = TMClassifier(number_of_clauses=100, T=80, s=8, weighted_clauses=True, seed=1)
        row("tmu, 100 clauses a class: epoch", "accuracy", "training so far, s")
        seconds = 0.0
        for epoch in (1, 2, 3):
            start = time.perf_counter()
            machine.fit(bits, labels)
            seconds += time.perf_counter() - start
            accuracy = 100 * np.mean(machine.predict(test_bits) == test_labels)
            row(epoch, f"{accuracy:.2f}", f"{seconds:.1f}")

    def charts(self) -> None:
        row("tables", "accuracy", "Xilinx LUTs", "Cortex-M4 flash")
        points = []
        for tables in (150, 300, 600, 900, 1000):
            found = self.score_images(
                self.options.mnist, f"--tables {tables} --bits 1", SEEDS[::-1]
            )
            fpga, mcu = (
                self.run("build", self.model, "--board", board, "-o", self.work / board)
                for board in ("arty-a7", "netduinoplus2")
            )
            points.append((found["accuracy"], fpga["luts"], mcu["flash_bytes"]))
            row(tables, f"{found['accuracy']:.2f}", *points[-1][1:])

        accuracies, luts, flash = zip(*points, strict=True)
        plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "polycirc"})
        figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.4), sharey=True, layout="tight")
        left.plot(luts, accuracies, "o-", label="polycirc, by Yosys")
        for name, published in PUBLISHED.items():
            left.plot(*zip(*published, strict=True), "s--", label=f"{name}, by Vivado")
        left.set(xlabel="Xilinx LUTs, with the encoder", ylabel="MNIST test accuracy, %")
        left.legend()
        right.plot([size / 1024 for size in flash], accuracies, "o-")
        right.set(xlabel="KiB of flash, for a whole Cortex-M4 image")
        figure.savefig(self.options.output / "accuracy.svg", metadata={"Date": None})


def main() -> None:
    parts: dict[str, Callable[[Bench], None]] = {
        part.__name__: part
        for part in (
            Bench.images,
            Bench.sets,
            Bench.inference,
            Bench.scaling,
            Bench.sound,
            Bench.tsetlin,
            Bench.charts,
        )
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("program")
    for folder in ("--mnist", "--fashion", "--sets"):
        parser.add_argument(folder, type=Path, required=True)
    parser.add_argument(
        "-o", "--output", type=Path, default=Path(), help="the folder for the chart"
    )
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)} (default: all)")
    options = parser.parse_intermixed_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}")
    with tempfile.TemporaryDirectory() as work:
        for name in options.parts or parts:
            print(f"\n{name}")
            parts[name](Bench(options, Path(work)))


if __name__ == "__main__":
    main()
