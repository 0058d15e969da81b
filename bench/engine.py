"""Trains four models for the FPGA engine, and builds them for an iCEBreaker with an I2S microphone.

Usage: bench/engine.py POLYCIRC WORDS SIGNALS WAKE [SET...]

WORDS is as for words.py, and WAKE as for events.py. SIGNALS holds cwru/ and hapt/.
"""

from __future__ import annotations

import hashlib
import statistics
import sys
import tempfile
from pathlib import Path

from events import wake_word
from words import SEEDS, run

FIT = "--fit icebreaker"


def main(program: str, words: str, signals: str, wake: str, *chosen: str) -> None:
    hapt = "--window 128 --hop 64 --group user --ignore experiment --rate 50"
    classifiers = {
        "words": (Path(words, "train"), Path(words, "test"), ""),
        "cwru": (Path(signals, "cwru/train"), Path(signals, "cwru/test"), "--window 2048"),
        "hapt": (Path(signals, "hapt/train.csv.gz"), Path(signals, "hapt/test.csv.gz"), hapt),
    }
    for name in chosen or (*classifiers, "alexa"):
        results = []
        with tempfile.TemporaryDirectory() as work:
            for seed in SEEDS:
                folder = Path(work, str(seed))
                folder.mkdir()
                model = folder / "model.pcirc"
                if name not in classifiers:
                    results.append(wake_word(program, Path(wake), name, seed, folder, FIT))
                    continue
                train, test, flags = classifiers[name]
                flags += f" {FIT} --seed {seed}"
                result = run(program, "train", train, *flags.split(), "--test", test, "-o", model)
                results.append({"%": 100 * result["test_accuracy"]})
            built = run(
                program, "build", model, "--board", "icebreaker", "--sensor", "i2s", "-o", folder
            )
            digest = hashlib.sha256(Path(built["artifact"]).read_bytes()).hexdigest()[:12]
        for key in results[0]:
            each = [round(result[key], 2) for result in results]
            print(f"{name}: {statistics.mean(each):.2f} {key} {each}")
        keys = ("memory_bytes", "clocks_per_second", "logic_cells", "fmax_mhz", "stage_clocks")
        print(f"{name}: bitstream {digest},", {key: built[key] for key in keys}, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
