"""Teaches a model of spoken words a new word, and new speakers, from 20 clips each.

Usage: bench/lessons.py POLYCIRC FOLDER

FOLDER holds train/ and test/, each with a folder of clips for each word. A clip's name starts with
its speaker and an underscore, and no speaker is in both. The new word and the first new speaker are
taught on an emulated Cortex-M4, and the other speakers on the host, which gives the same bits.
"""

from __future__ import annotations

import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

LESSONS = 20
BUDGET = "--rate 16000 --learner --flash 48K --ram 16K --instructions 2000000/s"
BOARD = "mps2-an386"


class Classroom:
    def __init__(self, program: str, work: Path) -> None:
        self.program, self.work = program, work

    def run(self, *words: object) -> dict[str, float]:
        command = [self.program, *map(str, words), "--json"]
        return dict(json.loads(subprocess.run(command, check=True, capture_output=True).stdout))

    def folder_of(self, clips: Iterable[Path]) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.work))
        for clip in clips:
            (folder / clip.parent.name).mkdir(exist_ok=True)
            shutil.copy(clip, folder / clip.parent.name)
        return folder

    def train(self, clips: list[Path], words: list[str]) -> None:
        flags = ["--classes", ",".join(words), *BUDGET.split()]
        self.run("train", self.folder_of(clips), *flags, "-o", self.work / "before.pcirc")

    def teach(self, clips: list[Path], target: str) -> None:
        before, after = self.work / "before.pcirc", self.work / "after.pcirc"
        after.unlink(missing_ok=True)
        self.run("learn", before, self.folder_of(clips), "--on", target, "-o", after)

    def change_on(self, clips: list[Path]) -> str:
        folder = self.folder_of(clips)
        before, after = (
            100 * self.run("eval", self.work / f"{name}.pcirc", folder)["accuracy"]
            for name in ("before", "after")
        )
        return f"{before:.1f} to {after:.1f} % of {len(clips)}"


def speaker_of(clip: Path) -> str:
    return clip.name.split("_")[0]


def main(program: str, folder: str) -> None:
    train, test = (sorted(Path(folder, part).glob("*/*.wav")) for part in ("train", "test"))
    words = sorted({clip.parent.name for clip in train})
    draw = random.Random(1)
    with tempfile.TemporaryDirectory() as work:
        room = Classroom(program, Path(work))

        def is_new(clip: Path) -> bool:
            return clip.parent.name == words[-1]

        room.train([clip for clip in train if not is_new(clip)], words)
        room.teach(draw.sample([clip for clip in train if is_new(clip)], LESSONS), BOARD)
        print(
            f"The new word {words[-1]}: {room.change_on([c for c in test if is_new(c)])};",
            f"the others: {room.change_on([c for c in test if not is_new(c)])}",
            flush=True,
        )

        room.train(train, words)
        for index, speaker in enumerate(sorted({speaker_of(clip) for clip in test})):
            own = [clip for clip in test if speaker_of(clip) == speaker]
            lessons = []
            for word in words:
                takes = [clip for clip in own if clip.parent.name == word]
                lessons += draw.sample(takes, LESSONS // len(words))
            room.teach(lessons, BOARD if index == 0 else "host")
            print(
                f"Speaker {speaker}: {room.change_on([c for c in own if c not in lessons])};",
                f"the others: {room.change_on([c for c in test if c not in own])}",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
