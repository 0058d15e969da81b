"""Trains on pictures within budgets, with one seed, and measures the C on an emulated Cortex-M4.

Usage: bench/pictures.py POLYCIRC CIFAR FASHION MNIST [RUN...]

CIFAR holds train/ and test/, with a folder of pictures for each class. The others are as for
images.py. It needs Arm's GCC and QEMU.
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from images import run, show


def idx_files(folder: str) -> tuple[Path, Path]:
    return Path(folder, "train-images-idx3-ubyte.gz"), Path(folder, "t10k-images-idx3-ubyte.gz")


def main(program: str, cifar: str, fashion: str, mnist: str, *chosen: str) -> None:
    photos = Path(cifar, "train"), Path(cifar, "test")
    moved = "--shift 2 --mirror"
    brief = f"{moved} --features layers --epochs 50"
    runs = {
        "cifar": (*photos, f"--flash 64K --ram 16K --instructions 10000000 {moved}"),
        "cifar-32k": (*photos, f"--flash 32K --ram 8K --instructions 3000000 {brief}"),
        "cifar-16k": (*photos, f"--flash 16K --ram 4K --instructions 1000000 {brief}"),
        "fashion": (*idx_files(fashion), "--flash 32K --ram 8K --mirror"),
        "mnist": (*idx_files(mnist), "--flash 12K --ram 4K --shift 1"),
    }
    for name in chosen or runs:
        train, test, flags = runs[name]
        print(name, flags)
        with tempfile.TemporaryDirectory() as work:
            model = Path(work, "model.pcirc")
            trained = run(program, "train", train, "--test", test, "-o", model, *flags.split())
            trained |= run(program, "info", model)
            show(trained, "test_accuracy", "validation_accuracy", "train_seconds", "slide")
            print(" ", run(program, "emit", "c", model, "-o", work, "--measure")["measured"])


if __name__ == "__main__":
    main(*sys.argv[1:])
