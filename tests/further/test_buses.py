"""The emitted Verilog under other people's tools: cocotbext-axi and FuseSoC."""

import os
import subprocess
from pathlib import Path

import pytest
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner
from conftest import DATA, cli, run

ROWS = [DATA / "iris.csv", "--tables", 9, "--fan-in", 4, "--bits", 4]
SAMPLES = [DATA / "watch-train.csv", "--features", "raw", "--tables", 8, "--bits", 2]
MODELS = {
    "rows": (ROWS, []),
    "learner": (ROWS, ["--learner"]),
    "pixels": ([DATA / "digits-train.csv", "--shape", "8x8", "--slide", 2, "--tables", 10], []),
    "windows": ([*SAMPLES, "--window", 8, "--hop", 3], []),
    "recordings": (["short.ts", "--features", "raw", "--tables", 4, "--bits", 2], []),
}


def emit(model):
    cases = "".join(f"{n},{n % 2},1,{n % 3},2:{'ab'[n % 2]}\n" for n in range(20))
    Path("short.ts").write_text("@problemName short\n@classLabel true a b\n@data\n" + cases)
    training, emitting = MODELS[model]
    cli("train", *training, "--epochs", 1, "-o", "m")
    cli("emit", "verilog", "m", "--name", "own", "-o", "rtl", *emitting)


def passes(top, test, monkeypatch):
    monkeypatch.delenv("PYTEST_CURRENT_TEST")  # or the runner would exit on a failure
    monkeypatch.setenv("COCOTB_LOG_LEVEL", "WARNING")
    monkeypatch.setenv("COCOTB_RESOLVE_X", "zeros")
    folder = Path("rtl").resolve()
    runner = get_runner("icarus")
    sources = [folder / name for name in (folder / "own.f").read_text().split()]
    runner.build(sources=sources, hdl_toplevel=top, build_dir=folder, timescale=("1ns", "1ns"))
    results = runner.test(test_module="bus_bench", hdl_toplevel=top, testcase=test, test_dir=folder)
    ran, failed = get_results(results)
    assert ran == 1
    return failed == 0


@pytest.mark.parametrize(
    "model, top, test",
    [(model, "own_tagged", "stream") for model in MODELS]
    + [("windows", "own_tagged", "overlapping_windows")]
    + [(model, "own_bytes", "stream") for model in ("rows", "learner")]
    + [(model, "own_dma", "packets") for model in ("rows", "recordings")]
    + [(model, "own_axil", "registers") for model in ("rows", "learner")],
)
def test_a_top_level_gives_the_hosts_answers_under_stalls(model, top, test, monkeypatch):
    emit(model)
    assert passes(top, test, monkeypatch)


@pytest.mark.parametrize(
    "top, test, file, right, wrong",
    [
        ("own_tagged", "stream", "own_tagged.v", "m_axis_tvalid && m_axis_tready", "m_axis_tvalid"),
        ("own_dma", "packets", "own_packets.v", "= m_axis_tready && result_ends", "= result_ends"),
        ("own_axil", "registers", "own_registers.v", "awvalid && s_axi_wvalid", "awvalid"),
    ],
)
def test_a_fault_that_needs_a_stall_is_found(top, test, file, right, wrong, monkeypatch):
    emit("rows")
    source = Path("rtl", file)
    assert right in source.read_text()
    source.write_text(source.read_text().replace(right, wrong))
    assert not passes(top, test, monkeypatch)


def test_fusesoc_runs_the_test_bench_with_the_learners_memories():
    emit("learner")
    simulate = ["fusesoc", "--cores-root", "rtl", "run", "--target", "sim", "::own"]
    private = os.environ | {"XDG_CACHE_HOME": str(Path.cwd()), "XDG_DATA_HOME": str(Path.cwd())}
    assert "PASS" in run(*simulate, env=private)

    Path("rtl/own_vectors.hex").write_text("00")
    assert subprocess.run(simulate, env=private, capture_output=True).returncode != 0


def test_fusesoc_runs_the_engines_test_bench():
    cli("train", *MODELS["windows"][0], "--epochs", 1, "-o", "m")
    cli("emit", "verilog", "m", "--engine", "--name", "ear", "-o", "rtl")
    private = os.environ | {"XDG_CACHE_HOME": str(Path.cwd()), "XDG_DATA_HOME": str(Path.cwd())}
    simulate = ["fusesoc", "--cores-root", "rtl", "run", "--target", "sim", "::ear"]
    assert "PASS" in run(*simulate, env=private)
