"""Trains detectors of three wake words and of falls, and scores them at their own thresholds.

Usage: bench/events.py POLYCIRC WAKE FALLS [SET...]

WAKE holds train/, test/ and noisy/, each with a folder of clips for each word, and speech-train/,
speech-test/ and noise/. FALLS holds train.csv.gz and test.csv.gz. docs/figures.md describes them.
"""

from __future__ import annotations

import statistics
import sys
import tempfile
from pathlib import Path

from words import SEEDS, run

WORDS = ("alexa", "computer", "jarvis")
BUDGET = "--flash 32K --ram 8K"


def linked(folder: Path, links: dict[str, Path]) -> Path:
    for name, target in links.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).symlink_to(target.resolve())
    return folder


def wake_word(
    program: str, wake: Path, word: str, seed: int, work: Path, budget: str
) -> dict[str, float]:
    others = [path for path in (wake / "train").iterdir() if path.name != word]
    background = [*others, wake / "speech-train", wake / "noise"]
    links = {f"background/{path.name}": path for path in background}
    train = linked(work / "train", links | {word: wake / "train" / word})
    model = work / "model.pcirc"
    flags = f"--task detect {budget} --false-alarms 1/h --seed {seed}".split()
    figures = {"seconds": run(program, "train", train, *flags, "-o", model)["train_seconds"]}
    for part in ("test", "noisy"):
        clips = linked(work / part, {word: wake / part / word})
        figures[f"% of {part}"] = 100 * run(program, "eval", model, clips)["detection_rate"]
    speech = linked(work / "speech", {"background": wake / "speech-test"})
    return figures | {"an hour": run(program, "eval", model, speech)["false_alarms_per_hour"]}


def falls(program: str, folder: Path, seed: int, work: Path) -> dict[str, float]:
    model = work / "model.pcirc"
    flags = (
        f"--task detect {BUDGET} --rate 40 --group user --false-alarms 5/h --seed {seed}".split()
    )
    seconds = run(program, "train", folder / "train.csv.gz", *flags, "-o", model)["train_seconds"]
    test = run(program, "eval", model, folder / "test.csv.gz", "--within", "2s")
    return {"seconds": seconds, "found": test["found"], "false alarms": test["false_alarms"]}


def main(program: str, wake: str, falls_folder: str, *chosen: str) -> None:
    budget = f"{BUDGET} --instructions 2000000/s"
    for name in chosen or (*WORDS, "falls"):
        results = []
        for seed in SEEDS:
            with tempfile.TemporaryDirectory() as work:
                results.append(
                    falls(program, Path(falls_folder), seed, Path(work))
                    if name == "falls"
                    else wake_word(program, Path(wake), name, seed, Path(work), budget)
                )
        for key in results[0]:
            each = [round(result[key], 2) for result in results]
            print(f"{name}: {statistics.mean(each):.2f} {key} {each}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
