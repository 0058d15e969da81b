"""Compares polycirc's C export with emlearn's random forest, at equal flash and instructions.

Both are compiled by the same compiler and scored on the same emulated Cortex-M4. A model of the
first folder is then run on a Cortex-M0 and on RV32 too.

    pip install emlearn scikit-learn setuptools
    python bench/forests.py PROGRAM FOLDER... [--mnist FOLDER]

Each folder has train.csv and test.csv, with a header, features from 0 to 255, and the label last.
MNIST's has the four gzipped IDX files.
"""

import argparse
import csv
import gzip
import json
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import emlearn
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split

ROOT = Path(__file__).resolve().parent.parent
BOARD_NAME = "mps2-an386"
OTHER_BOARDS = ("microbit", "hifive1")
FLASH_KIB = 8
SEEDS = (1, 2, 3)
ROW_BYTES_IN_AN_IMAGE = 3_000_000


@dataclass
class Rows:
    features: list[list[int]]
    labels: list[str]


@dataclass
class Entry:
    """A classifier as C that defines predict()."""

    description: str
    source: Path
    flash_bytes: int


def manifest(board: str) -> Any:
    return json.loads((ROOT / "boards" / board / "board.json").read_text())


def read_rows(path: Path) -> Rows:
    with path.open(newline="") as file:
        rows = list(csv.reader(file))[1:]
    features = [list(bytes(int(cell) for cell in row[:-1])) for row in rows]
    return Rows(features, [row[-1] for row in rows])


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def make_entry(description: str, source: Path, text: str) -> Entry:
    """Its flash is all the code and data that predict() reaches."""
    source.write_text(text)
    image = source.with_suffix(".elf")
    flags = "-Os -ffunction-sections -fdata-sections -nostdlib -Wl,--gc-sections,-e,predict"
    run(
        "arm-none-eabi-gcc",
        *f"{manifest(BOARD_NAME)['compiler_flags']} {flags}".split(),
        *("-I", emlearn.includedir, source, ROOT / "firmware/memory_functions.cpp"),
        *("-fno-tree-loop-distribute-patterns", "-fno-exceptions", "-lgcc", "-o", image),
    )
    code, data = run("arm-none-eabi-size", "-B", image).splitlines()[1].split()[:2]
    return Entry(description, source, int(code) + int(data))


def largest_within(budget: int, guess: int, make: Callable[[int], Entry]) -> tuple[int, Entry]:
    """Scales a size to the budget, and then shrinks it until it fits."""
    size = guess * budget // make(guess).flash_bytes
    while (entry := make(size)).flash_bytes > budget:
        size = min(size - 1, size * budget // entry.flash_bytes)
    return size, entry


def forest_entry(train: Rows, classes: list[str], budget: int, work: Path) -> Entry:
    labels = [classes.index(label) for label in train.labels]
    fit_x, held_x, fit_y, held_y = train_test_split(train.features, labels, random_state=1)

    def forest(leaves: int, trees: int, share: float) -> RandomForestClassifier:
        return RandomForestClassifier(
            trees, max_leaf_nodes=max(2, leaves // trees), max_features=share, random_state=1
        )

    def entry(leaves: int, trees: int, share: float) -> Entry:
        fitted = forest(leaves, trees, share).fit(train.features, labels)
        # emlearn truncates a threshold and tests with <, so 7.5 has to be given to it as 8.
        for tree in fitted.estimators_:
            tree.tree_.threshold[:] = tree.tree_.threshold // 1 + 1
        code = emlearn.convert(fitted, method="inline", dtype="uint8_t").save(name="forest")
        call = f"forest_predict(row, {len(train.features[0])})"
        text = f"{code}\nint predict(const uint8_t *row) {{ return {call}; }}\n"
        return make_entry(f"{trees} trees", work / "forest.c", text)

    # The forest's shape is chosen on rows held out from the training set.
    leaves, _ = largest_within(budget, budget // 10, lambda count: entry(count, 16, 0.3))
    shapes = [(trees, share) for trees in (1, 3, 5, 8, 12, 16, 24, 32) for share in (0.3, 0.6)]
    best = max(shapes, key=lambda s: forest(leaves, *s).fit(fit_x, fit_y).score(held_x, held_y))
    return largest_within(budget, leaves, lambda count: entry(count, *best))[1]


def exported_entry(program: Path, model: Path, description: str, work: Path, *flags: str) -> Entry:
    run(program, "emit", "c", model, "-o", work, *flags)
    text = '#define classifier_classify predict\n#include "classifier.c"\n'
    return make_entry(description, work / "tables.c", text)


def polycirc_entry(program: Path, data: Path, flags: str, work: Path) -> tuple[Entry, int, int]:
    """Also returns the flash and the instructions that training promised."""
    model = work / "model.pcirc"
    trained = json.loads(run(program, "train", data, *flags.split(), "--json", "-o", model))
    info = json.loads(run(program, "info", model, "--json"))
    if info["row_bytes"] != info["features"]:
        raise SystemExit(f"{data}: every feature must fit in a byte")
    shape = f"{trained['tables']}/{trained['fan_in']}/{trained['weight_bits']}"
    entry = exported_entry(program, model, shape, work)
    return entry, trained["flash_bytes"], trained["instructions_per_row"]


def run_rows(entry: Entry, rows: list[bytes], work: Path, board: str) -> tuple[int, float]:
    """Returns the right answers and the instructions. Each row ends with its class."""
    (work / "rows.bin").write_bytes(b"".join(rows))
    (work / "rows.c").write_text(
        f"""#include <stdint.h>
__asm__(".section .rodata; .global rows; rows: .incbin \\"{work / "rows.bin"}\\"; .balign 4");
const uint32_t row_count = {len(rows)}, feature_count = {len(rows[0]) - 1};
"""
    )
    settings = [f"-DPOLYCIRC_BOARD={board}", f"-DINCLUDES={emlearn.includedir}"]
    settings.append(f"-DSOURCES={entry.source};{work / 'rows.c'}")
    run("cmake", "-S", ROOT / "bench/measure", "-B", work / board, *settings)
    run("cmake", "--build", work / board, "--clean-first")

    emulator = manifest(board)["emulator"]
    command = ["timeout", "300", emulator["program"], *emulator["arguments"], "-display", "none"]
    command += ["-monitor", "none", "-icount", f"shift={emulator['icount_shift']}"]
    command += ["-kernel", str(work / board / "measure.elf")]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as qemu:
        assert qemu.stdout is not None
        right, ticks = map(int, qemu.stdout.readline().split())
        qemu.terminate()
    return right, ticks * 1e9 / (emulator["timer_hz"] << emulator["icount_shift"])


def measure(
    entry: Entry, test: Rows, classes: list[str], work: Path, board: str = BOARD_NAME
) -> tuple[float, float]:
    """Returns the accuracy, and the mean instructions for a row, on the emulated board."""
    rows = [bytes([*x, classes.index(y)]) for x, y in zip(test.features, test.labels, strict=True)]
    step = ROW_BYTES_IN_AN_IMAGE // len(rows[0])
    parts = [run_rows(entry, rows[at : at + step], work, board) for at in range(0, len(rows), step)]
    return sum(part[0] for part in parts) / len(rows), sum(part[1] for part in parts) / len(rows)


def classes_of(rows: Rows) -> list[str]:
    numeric = all(label.isdigit() for label in rows.labels)
    return sorted(set(rows.labels), key=lambda label: label.zfill(20) if numeric else label)


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def show_polycirc(program: Path, data: Path, test: Rows, flags: str, work: Path) -> None:
    """Accuracy is the mean of the seeds. Each cost is the highest, with its bound in brackets."""
    shapes, accuracies, flash, instructions = [], [], [], []
    for seed in SEEDS:
        entry, flash_bound, bound = polycirc_entry(program, data, f"{flags} --seed {seed}", work)
        accuracy, taken = measure(entry, test, classes_of(test), work)
        shapes.append(entry.description)
        accuracies.append(accuracy)
        flash.append((entry.flash_bytes, flash_bound))
        instructions.append((round(taken), bound))
    costs = ("{:,} ({:,})".format(*max(cost)) for cost in (flash, instructions))
    accuracy_text = f"{100 * mean(accuracies):.2f} %"
    print_row(data.parent.name, f"`{flags}`", ", ".join(shapes), accuracy_text, *costs)


def compare(program: Path, folder: Path, work: Path) -> None:
    train, test = read_rows(folder / "train.csv"), read_rows(folder / "test.csv")
    if classes_of(train) != classes_of(test):
        raise SystemExit(f"{folder}: both files must have every class")
    forest = forest_entry(train, classes_of(train), 1024 * FLASH_KIB, work)
    accuracy, instructions = measure(forest, test, classes_of(train), work)
    costs = f"{forest.flash_bytes:,}", f"{instructions:,.0f}"
    print_row(folder.name, "emlearn", forest.description, f"{100 * accuracy:.2f} %", *costs)
    for limit in (round(instructions), 3500):
        flags = f"--flash {FLASH_KIB}K --instructions {limit}"
        show_polycirc(program, folder / "train.csv", test, flags, work)


def show_other_chips(program: Path, folder: Path, work: Path) -> None:
    """One model as a loop, as lines and in our firmware, on as many rows as a micro:bit holds."""
    test, model, rows = read_rows(folder / "test.csv"), work / "model.pcirc", 500
    first = Rows(test.features[:rows], test.labels[:rows])
    shape = ("--tables", "55", "--fan-in", "5", "--weight-bits", "1")
    run(program, "train", folder / "train.csv", *shape, "-o", model)
    boards = (BOARD_NAME, *OTHER_BOARDS)
    print_row(folder.name, "Flash on an M4", *boards)
    for form, flags in (("A loop", ()), ("Lines", ("--flash", "1024K"))):
        entry = exported_entry(program, model, form, work, *flags)
        counts = (measure(entry, first, classes_of(test), work, board)[1] for board in boards)
        print_row(form, f"{entry.flash_bytes:,}", *(f"{count:,.0f}" for count in counts))
    scoring = (program, "eval", model, folder / "test.csv", f"--rows={rows}", "--json", "--on")
    scored = (json.loads(run(*scoring, board)) for board in boards)
    print_row("Our firmware", "", *(f"{each['instructions_per_row']:,.0f}" for each in scored))


def read_mnist_test(folder: Path) -> Rows:
    pixels = gzip.decompress((folder / "t10k-images-idx3-ubyte.gz").read_bytes())[16:]
    labels = gzip.decompress((folder / "t10k-labels-idx1-ubyte.gz").read_bytes())[8:]
    size = len(pixels) // len(labels)
    images = [list(pixels[at : at + size]) for at in range(0, len(pixels), size)]
    return Rows(images, [str(label) for label in labels])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--mnist", type=Path)
    arguments = parser.parse_args()
    program = arguments.program.resolve()
    print_row("Data", "Model", "Shapes", "Accuracy", "Flash, bytes", "Instructions a row")
    print("|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as work:
        for folder in arguments.folders:
            compare(program, folder, Path(work))
        if arguments.mnist:
            data = arguments.mnist / "train-images-idx3-ubyte.gz"
            flags = "--flash 18K --instructions 7000"
            show_polycirc(program, data, read_mnist_test(arguments.mnist), flags, Path(work))
        for folder in arguments.folders[:1]:
            print()
            show_other_chips(program, folder, Path(work))


if __name__ == "__main__":
    main()
