"""Compares the optimisers of `polycirc circuit train` on circuits of several kinds.

Usage: bench/optimisers.py POLYCIRC [CASE...]

Each seed draws a teacher's parameters at random, and the teacher labels random inputs. So a perfect
answer always exists. Noise is in the training labels only. It needs Yosys.
"""

from __future__ import annotations

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Case:
    """The body of a module from parameters p and inputs x to outputs y."""

    parameters: int
    inputs: int
    outputs: int
    body: str
    rows: int = 400
    noise: float = 0
    jitter: int = 0
    flags: str = ""
    seeds: int = 5


def layers(inputs: int, fan_in: int, *widths: int) -> Case:
    """Layers of tables, wired at random. The last is the output."""
    chooser = random.Random(1)
    wires = [f"x[{i}]" for i in range(inputs)]
    lines: list[str] = []
    for width in widths:
        pins = [wire for _ in range(width * fan_in) for wire in chooser.sample(wires, len(wires))]
        wires = []
        for table in range(width):
            n = len(lines)
            address = ", ".join(pins[table * fan_in : (table + 1) * fan_in])
            lines.append(f"wire [{2**fan_in - 1}:0] t{n} = p[{n << fan_in}+:{2**fan_in}];")
            lines[-1] += f" wire h{n} = t{n}[{{{address}}}];"
            wires.append(f"h{n}")
    body = "\n".join(lines) + f"\nassign y = {{{', '.join(wires)}}};"
    return Case(len(lines) << fan_in, inputs, widths[-1], body)


def automaton(state_bits: int) -> Case:
    """Its input x[0] is a symbol, and it resets when the other four are all zero."""
    states = 1 << state_bits
    body = f"""reg [{state_bits - 1}:0] s = 0;
        wire [{states - 1}:0] accepts = p[{2 * states * state_bits}+:{states}];
        always @(posedge clk) s <= x[4:1] == 0 ? 0 : p[{{s, x[0]}} * {state_bits}+:{state_bits}];
        assign y = accepts[s];"""
    return Case(2 * states * state_bits + states, 5, 1, body, rows=500 * state_bits)


def changed(case: Case, **fields: Any) -> Case:
    return Case(**(vars(case) | fields))


LINE = Case(16, 8, 9, "wire [15:0] m = p[7:0] * x; assign y = m[15:8] + p[15:8];", jitter=6)
CASES = {
    "table": layers(6, 6, 1),
    "noisy-table": changed(layers(6, 6, 1), rows=2000, noise=0.1),
    "noisy-threshold": Case(8, 8, 1, "assign y = x > p;", noise=0.05),
    "noisy-interval": Case(20, 10, 1, "assign y = (x > p[9:0]) != (x > p[19:10]);", 1000, 0.05),
    "two-layers": layers(9, 3, 3, 1),
    "three-layers": changed(layers(16, 4, 8, 4, 2), rows=4000),
    "noisy-line": LINE,
    "noisy-line-as-number": changed(LINE, flags="--number y"),
    "four-states": automaton(2),
    "eight-states": automaton(3),
    "large": changed(layers(64, 4, 176, 48), rows=10_000, seeds=1),
}


class Bench:
    def __init__(self, program: str, work: Path) -> None:
        self.program = program
        self.work = work

    def run(self, words: str) -> dict[str, Any]:
        command = [self.program, "circuit", *words.split(), "--json"]
        done = subprocess.run(command, check=True, capture_output=True, cwd=self.work)
        return dict(json.loads(done.stdout))

    def label(self, case: Case, name: str, chooser: random.Random) -> list[str]:
        rows = [f"{chooser.getrandbits(case.inputs):0{case.inputs}b}" for _ in range(case.rows)]
        (self.work / name).write_text("\n".join(rows))
        labels = self.run(f"eval f.blif {name} --parameters p --values teacher")["outputs"]
        for row, label in enumerate(labels):
            value = int(label, 2)
            if name == "train":
                value ^= chooser.random() < case.noise
                value = max(0, value + chooser.randint(-case.jitter, case.jitter))
            rows[row] += f" {min(value, 2**case.outputs - 1):0{case.outputs}b}"
        (self.work / name).write_text("\n".join(rows))
        return list(labels)

    def measure(self, name: str, case: Case) -> None:
        has_state = "clk" in case.body
        (self.work / "f.v").write_text(
            f"module f({'input clk, ' if has_state else ''}input [{case.parameters - 1}:0] p,"
            f" input [{case.inputs - 1}:0] x, output [{case.outputs - 1}:0] y);"
            f"\n{case.body}\nendmodule\n"
        )
        self.run("emit blif f.v -o .")
        print(f"{name}: {self.run('stats f.blif')['gates']} gates, {case.rows} rows")
        for optimiser in ("adam",) if has_state or case.flags else ("xor", "counter", "adam"):
            results, started = [], time.monotonic()
            errors: list[int] = []
            for seed in range(1, case.seeds + 1):
                chooser = random.Random(seed)
                teacher = f"{chooser.getrandbits(case.parameters):0{case.parameters}b}"
                (self.work / "teacher").write_text(teacher)
                self.label(case, "train", chooser)
                truth = self.label(case, "test", chooser)
                flags = f"--parameters p --test test --seed {seed} --optimiser {optimiser}"
                results.append(self.run(f"train f.blif train {flags} {case.flags} -o learnt"))
                tested = self.run("eval f.blif test --parameters p --values learnt")["outputs"]
                errors += [abs(int(a, 2) - int(b, 2)) for a, b in zip(tested, truth, strict=True)]
            scores = [100 * result["test_accuracy"] for result in results]
            print(
                f"  {optimiser:8}{statistics.mean(scores):6.1f} %, at worst {min(scores):5.1f} %,"
                f" in {(time.monotonic() - started) / case.seeds:.1f} s"
                + (f", off by {statistics.mean(errors):.2f} on average" if case.jitter else ""),
                flush=True,
            )


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(str(Path(sys.argv[1]).resolve()), Path(work))
        for name in sys.argv[2:] or CASES:
            bench.measure(name, CASES[name])


if __name__ == "__main__":
    main()
