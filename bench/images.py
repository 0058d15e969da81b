"""Measures sliding tables on MNIST and Fashion-MNIST: accuracy, time, and cost on a chip.

Usage: bench/images.py POLYCIRC MNIST_FOLDER FASHION_FOLDER

Each folder holds the four gzipped IDX files under their usual names. It needs Yosys and Verilator.
"""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

SEEDS = (1, 2, 3)


def run(*words: object) -> dict[str, Any]:
    command = [*map(str, words), "--json"]
    return dict(json.loads(subprocess.run(command, check=True, capture_output=True).stdout))


def show(figures: dict[str, Any], *keys: str) -> None:
    print("  " + ", ".join(f"{key} {figures[key]}" for key in keys if key in figures), flush=True)


def measure(program: str, folder: Path, flags: str, work: Path) -> None:
    print(folder.name, flags)
    train, test = (folder / f"{part}-images-idx3-ubyte.gz" for part in ("train", "t10k"))
    model = work / "model.pcirc"
    accuracies = []
    for seed in SEEDS:
        words = ("train", train, "--test", test, "--seed", seed, "-o", model, *flags.split())
        trained = run(program, *words) | run(program, "info", model)
        accuracies.append(trained["test_accuracy"])
        show(trained, "test_accuracy", "train_seconds", "tables", "fan_in", "slide", "planes")
        if "flash_bytes" in trained:
            show(trained, "flash_bytes", "ram_bytes", "instructions_per_row")
    print(f"  mean accuracy {100 * statistics.mean(accuracies):.2f} %")
    if "--luts" in flags:
        built = run(program, "build", model, "--board", "arty-a7", "-o", work / "built")
        show(built, "luts", "flip_flops", "block_rams", "clocks_per_row", "latency_clocks")
        show(run(program, "eval", model, test, "--on", "verilator"), "mismatches", "clocks_per_row")


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    program, mnist, fashion = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    with tempfile.TemporaryDirectory() as work:
        for folder, flags in (
            (mnist, "--shift 1 --fit arty-a7 --luts 1000"),
            (mnist, "--shift 1 --flash 6K --instructions 120000"),
            (mnist, "--shift 1 --tables 2000 --slide 6"),
            (fashion, "--tables 2000 --slide 4"),
        ):
            measure(program, folder, flags, Path(work))


if __name__ == "__main__":
    main()
