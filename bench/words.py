"""Trains on spoken words under three budgets, and measures their C on an emulated Cortex-M4.

Usage: bench/words.py POLYCIRC FOLDER [BUDGET...]

FOLDER holds train/ and test/, each with a folder of clips for each word.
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
BUDGETS = {
    "24K": "--flash 24K --ram 6K --instructions 2000000/s",
    "10K": "--flash 10K --ram 4K --instructions 2000000/s",
    "none": "",
}


def run(*command: object) -> dict[str, Any]:
    done = subprocess.run([*map(str, command), "--json"], check=True, capture_output=True)
    return dict(json.loads(done.stdout))


def main(program: str, folder: str, *chosen: str) -> None:
    train, test = Path(folder, "train"), Path(folder, "test")
    for name in chosen or BUDGETS:
        with tempfile.TemporaryDirectory() as work:
            model = Path(work, "model.pcirc")
            flags = [*BUDGETS[name].split(), "--test", test, "-o", model]
            results = [run(program, "train", train, *flags, "--seed", seed) for seed in SEEDS]
            costs = run(program, "emit", "c", model, "--measure", "-o", Path(work, "c"))
        accuracies = [round(100 * result["test_accuracy"], 2) for result in results]
        print(
            f"{name}: {statistics.mean(accuracies):.2f} % {accuracies},",
            f"with {[result.get('layers', 0) for result in results]} layers,",
            f"in {max(result['train_seconds'] for result in results):.0f} s;",
            f"at most {costs['instructions_per_second']} instructions a second;",
            f"the last seed's C measures {costs['measured']}",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
