"""Seeded random models, for fit_prices.py. Each is trained on made-up data, as a user's would be.

A new kind of stage needs a function here that trains a model with it, and a place in KINDS.
"""

from __future__ import annotations

import itertools
import math
import random
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Draw:
    """The choices for one model. Those for logic are smaller, since synthesis is slow."""

    seed: int
    for_logic: bool
    file_name: str = "data.csv"
    flags: list[object] = field(default_factory=list)
    #: How it is exported, in the words of polycirc_pricing.
    words: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.random = random.Random(f"{self.seed} {self.for_logic}")
        self.task = self.random.choices(["classify", "anomaly", "regress"], [6, 1, 1])[0]
        self.classes = self.size(2, 12 if self.for_logic else 60)
        self.can_learn = True

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def size(self, low: int, high: int) -> int:
        """Every octave is as likely, and either end comes one time in twenty."""
        if self.chance(0.1):
            return self.random.choice([low, high])
        return int(math.exp(self.random.uniform(math.log(low), math.log(high + 1))))

    def label(self, row: int) -> list[str]:
        if self.task == "anomaly":
            return []
        return [f"{row % self.classes}.5" if self.task == "regress" else f"c{row % self.classes}"]

    def add_tables(self, most_votes: int, may_be_wide: bool = True) -> None:
        outputs = self.classes if self.task == "classify" else 1
        wide = self.task == "regress" or may_be_wide and self.chance(0.2 if self.for_logic else 0.6)
        bits = self.size(1, 4 if self.task == "anomaly" else 8) if wide else 1
        fan_in = self.random.choice([2, 3, 4, 4, 5, 6, 6])
        if self.for_logic:
            # A few are large, to show what grows faster than it seems to.
            votes = self.size(most_votes // 12, most_votes) * (5 if self.seed % 12 == 11 else 1)
            each = max(1, votes // (outputs * bits * max(1, fan_in - 3)))
        else:
            each = self.size(1, 250 if wide else max(1, most_votes // outputs))
        self.flags += ["--tables", max(2, each if wide else each * outputs)]
        self.flags += ["--fan-in", fan_in]
        self.flags += ["--counter-bits", self.random.randint(max(2, bits), 8)]
        if wide:
            self.flags += ["--weight-bits", bits]
        self.can_learn = not (self.for_logic and wide and outputs > 1)


def table_of(draw: Draw, columns: Sequence[Callable[[float], str]], rows: int) -> str:
    """Each column spells a number from 0 to 1, which leans toward the row's class."""
    lean = draw.random.choice([0.1, 0.3, 0.6])
    centres = [[draw.random.random() for _ in columns] for _ in range(draw.classes)]
    header = [f"x{i}" for i in range(len(columns))] + ["label"] * len(draw.label(0))
    lines = [",".join(header)]
    order = list(range(rows))
    draw.random.shuffle(order)
    for row in order:
        pairs = zip(columns, centres[row % draw.classes], strict=True)
        cells = [spell(lean * at + (1 - lean) * draw.random.random()) for spell, at in pairs]
        lines.append(",".join(cells + draw.label(row)))
    return "\n".join(lines) + "\n"


def whole_numbers(low: int, high: int) -> Callable[[float], str]:
    return lambda share: str(low + int(share * (high - low)))


def rows_model(draw: Draw) -> str:
    kinds: list[Callable[[float], str]] = [
        whole_numbers(0, draw.random.choice([2, 16, 100, 256, 256])),
        whole_numbers(-128, 128),
        whole_numbers(0, draw.size(300, 65_000)),
        whole_numbers(-draw.size(300, 32_000), 3000),
        whole_numbers(-draw.size(100_000, 2_000_000_000), 100_000),
        lambda share: f"{share * 20 - 5:.3f}",
        lambda share: f"kind{int(share * 6)}",
    ]
    # Some rows are longer than any instruction can reach into.
    is_long = not draw.for_logic and draw.seed % 49 == 0
    if draw.chance(0.4) or is_long:
        kinds = kinds[:1]
    else:
        kinds = [kinds[5], *draw.random.sample(kinds, draw.size(1, 5))][draw.chance(0.6) :]
    count = draw.size(2100, 5000) if is_long else draw.size(2, 200 if draw.for_logic else 1100)
    columns = [kinds[i % len(kinds)] for i in range(count)]
    draw.flags += ["--bits", draw.size(1, 40), "--keep", ",".join(f"x{i}" for i in range(count))]
    draw.add_tables(360 if draw.for_logic else 3000)
    return table_of(draw, columns, 600 if draw.for_logic else max(100, 4 * draw.classes))


def long_codes_model(draw: Draw) -> str:
    """Many pins on a few long codes. A front end's models have about as many codes as tables."""
    if draw.for_logic:
        return rows_model(draw)
    count = draw.size(2, 60)
    kind = draw.random.choice(["u16", "i16", "u32", "i32", "i32"])
    draw.flags += ["--type", ",".join(f"x{i}={kind}" for i in range(count))]
    draw.flags += ["--bits", draw.size(7, 63), "--keep", ",".join(f"x{i}" for i in range(count))]
    draw.add_tables(1000)
    return table_of(draw, [whole_numbers(0, 30_000)] * count, max(100, 4 * draw.classes))


def pictures_model(draw: Draw) -> str:
    draw.task, draw.classes = "classify", draw.size(2, 12)
    width, height = draw.size(4, 64), draw.size(4, 64)
    channels = draw.random.choice([1, 1, 3, 3, 2])
    highest = 256 if draw.for_logic or draw.chance(0.85) else draw.random.choice([4096, 1 << 20])
    draw.flags += ["--shape", f"{width}x{height}x{channels}", "--bits", draw.size(1, 11)]
    draw.flags += ["--slide", draw.random.randint(2, 8)]
    draw.add_tables(300 if draw.for_logic else 1000, may_be_wide=False)
    draw.can_learn = not draw.for_logic
    columns = [whole_numbers(0, highest)] * (width * height * channels)
    return table_of(draw, columns, 4 * draw.classes)


def recordings_model(draw: Draw) -> str:
    draw.file_name, draw.classes = "data.ts", draw.size(2, 6)
    features = draw.random.choice(["filters"] * 4 + ["raw"])
    if not draw.for_logic and draw.chance(0.35):
        features = draw.random.choice(["spectrum", "speech"])
    is_spectral = features in ("spectrum", "speech")
    length = draw.size(64, 8200) if is_spectral else draw.size(8, 2100)
    # An alarm watches every channel, and the board has room for few.
    most_channels = 3 if draw.for_logic and draw.task == "anomaly" else 9
    channels = draw.size(1, max(1, min(most_channels, 3000 // length)))
    lengths = [length] * 40
    if draw.chance(0.65):
        hop = draw.size(max(1, length // (4 if draw.for_logic else 40)), length)
        if draw.for_logic and length > 64:  # an odd hop takes a register for every sample
            hop = hop // 16 * 16
        draw.flags += [
            "--window",
            length,
            "--hop",
            draw.random.choice([hop, hop, length, 2 * length]),
        ]
    elif draw.chance(0.6):
        lengths = [draw.random.randint(length // 2 + 1, length) for _ in lengths]
    draw.flags += ["--features", features, "--rate", 8000, "--validate", 0.3]
    if draw.for_logic:
        draw.flags += ["--fit", "icebreaker", "--bits", draw.size(2, 31)]
        draw.add_tables(60)
    elif is_spectral and draw.task == "classify" and draw.chance(0.2):
        draw.flags += ["--slide", draw.random.randint(2, 8), "--bits", draw.size(1, 5)]
        draw.add_tables(200, may_be_wide=False)
    else:
        draw.add_tables(600)
    return recordings_of(draw, lengths, channels)


def layers_model(draw: Draw) -> str:
    if draw.for_logic:
        return recordings_model(draw)
    draw.file_name, draw.task, draw.classes = "data.ts", "classify", draw.size(2, 6)
    is_sound = draw.chance(0.6)
    length = draw.size(512, 16_000) if is_sound else draw.size(48, 500)
    channels = draw.size(1, max(1, min(9, 8000 // length)))
    lengths = [length] * 24
    if draw.chance(0.5):
        hop = 1 << draw.size(length // 8, length).bit_length() - 1
        draw.flags += ["--window", length, "--hop", hop * draw.random.choice([1, 1, 3])]
    elif draw.chance(0.6):
        lengths = [draw.random.randint(length // 2 + 1, length) for _ in lengths]
    draw.flags += ["--features", "layers", "--rate", draw.size(4000, 48_000) if is_sound else 50]
    draw.flags += ["--layer-bits", draw.random.choice([1, 2, 4, 4]), "--validate", 0.3]
    draw.flags += ["--layer-width", 8 * draw.size(1, 10), "--tables", draw.size(2, 128)]
    if "--window" not in draw.flags:
        draw.flags += ["--layers", draw.size(1, 8)]
    if draw.chance(0.5):
        draw.flags += ["--fan-in", draw.random.randint(2, 4)]
    return recordings_of(draw, lengths, channels)


def picture_layers_model(draw: Draw) -> str:
    if draw.for_logic:
        return pictures_model(draw)
    draw.task, draw.classes = "classify", draw.size(2, 12)
    width, height = draw.size(4, 48), draw.size(4, 48)
    channels = draw.random.choice([1, 1, 3, 3, 2])
    draw.flags += ["--shape", f"{width}x{height}x{channels}", "--layers", draw.size(1, 7)]
    draw.flags += ["--layer-bits", draw.random.choice([1, 2, 4, 4]), "--validate", 0.3]
    draw.flags += ["--layer-width", 8 * draw.size(1, 4), "--tables", draw.size(2, 128)]
    columns = [whole_numbers(0, 256)] * (width * height * channels)
    return table_of(draw, columns, 6 * draw.classes)


def detector_model(draw: Draw) -> str:
    if draw.for_logic:
        return recordings_model(draw)
    draw.task, draw.can_learn = "detect", False
    is_sound = draw.chance(0.5)
    rate = draw.size(4000, 48_000) if is_sound else draw.size(10, 790)
    channels = draw.size(1, 2 if is_sound else 9)
    kinds = draw.size(1, 4 if is_sound else 12)
    event = max(2, rate * draw.size(5, 40 if is_sound else 300) // 100)
    lines = [",".join(f"x{c}" for c in range(channels)) + ",label"]
    for turn in range(8 * kinds if not is_sound else 6 * kinds):
        label, size = (f"k{turn // 2 % kinds}", 2000) if turn % 2 else ("background", 20)
        for _ in range(event):
            cells = (str(draw.random.randint(-size, size)) for _ in range(channels))
            lines.append(",".join(cells) + "," + label)
    draw.flags += ["--rate", rate, "--layer-bits", draw.random.choice([1, 2, 4, 4])]
    draw.flags += ["--layer-width", 8 * draw.size(1, 8), "--folds", 2]
    if draw.chance(0.4):
        draw.flags += ["--layers", draw.size(1, 8)]
    if draw.chance(0.5):
        draw.flags += ["--instructions", f"{draw.size(2, 30) * 50 * (rate + 20_000) * channels}/s"]
        del draw.flags[4:6]
    return "\n".join(lines) + "\n"


def recordings_of(draw: Draw, lengths: Sequence[int], channels: int) -> str:
    kind = {"classify": "classLabel true " + " ".join(f"c{c}" for c in range(draw.classes)),
            "regress": "targetLabel true", "anomaly": "classLabel false"}[draw.task]  # fmt: skip
    lines = [f"@problemName drawn\n@{kind}\n@data"]
    noise = draw.random.choice([0.02, 0.3, 1.0])
    tones = [0.5 ** draw.random.uniform(0, 7) for _ in range(draw.classes + channels)]
    for row, samples in enumerate(lengths):
        series = []
        for tone in tones[row % draw.classes :][:channels]:
            size, phase = draw.random.uniform(0.5, 1), draw.random.uniform(0, 7)
            values = (
                size * math.sin(phase + tone * i) + noise * draw.random.random()
                for i in range(samples)
            )
            series.append(",".join(f"{value:.3f}" for value in values))
        lines.append(":".join(series + draw.label(row)))
    if channels >= 3 and draw.chance(0.7):
        draw.flags += [
            "--vector",
            "column 1,column 2,column 3",
            "--turn",
            draw.random.choice([10, 90]),
        ]
    return "\n".join(lines) + "\n"


KINDS = [
    rows_model,
    recordings_model,
    rows_model,
    pictures_model,
    rows_model,
    recordings_model,
    long_codes_model,
    layers_model,
    detector_model,
    picture_layers_model,
]


def seeds_of(kind: str | None, first: int, count: int) -> list[int]:
    """So many from `first` on, of any kind or only of the function with that name."""
    wanted = (s for s in itertools.count(first) if kind in (None, KINDS[s % len(KINDS)].__name__))
    return list(itertools.islice(wanted, count))


def draw_model(program: Path, seed: int, for_logic: bool, model: Path) -> list[str]:
    """Trains that model, and returns how to export it."""
    draw = Draw(seed, for_logic)
    data = KINDS[seed % len(KINDS)](draw)
    draw.flags += ["--task", draw.task, "--epochs", 1 if draw.task == "anomaly" else 3]
    if draw.task == "classify":
        draw.flags += ["--unknown", 0.05] if draw.chance(0.15) else []
        draw.flags += ["--class-weight", "balanced"] if draw.chance(0.15) else []
        draw.words += ["probabilities"] if draw.chance(0.15) else []
    draw.words += ["learner"] if draw.can_learn and draw.chance(0.3) else []
    if for_logic:
        draw.words += draw.random.choice([["top"], ["deepest"], []])
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, draw.file_name).write_text(data)
        command = [program, "train", Path(folder, draw.file_name), *draw.flags, "-o", model]
        command += ["--seed", seed, "--threads", 1]
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(f"model {seed} does not train: {done.stderr}")
    return draw.words
