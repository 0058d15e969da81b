"""cocotb's tests of the emitted top levels, through bus models that we did not write.

The right answers are the host's, from the vectors that come with the Verilog.
"""

import random
import re
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles
from cocotbext.axi import (
    AxiLiteBus,
    AxiLiteMaster,
    AxiResp,
    AxiStreamBus,
    AxiStreamFrame,
    AxiStreamSink,
    AxiStreamSource,
)

HEADER = Path("own_axil.h").read_text()
DEFINED = {name: int(value, 0) for name, value in re.findall(r"#define OWN_(\w+) (\w+)u\b", HEADER)}
RESET = {"reset_active_level": False}
TIMEOUT = {"timeout_time": 20, "timeout_unit": "ms"}


def vectors():
    """The lesson, the row and the result of each."""
    text = re.sub(r"//.*", "", Path("own_vectors.hex").read_text())
    found = [bytes.fromhex(line) for line in text.splitlines() if line][:16]
    row_end, result = 4 + DEFINED["ROW_BYTES"], 2 * (1 + DEFINED["RESULTS"])
    assert len(found) > 3
    return [(int.from_bytes(v[1:4], "little"), v[4:row_end], v[-result:]) for v in found]


def stalls(seed, longest):
    """Runs of going and of waiting."""
    draw = random.Random(seed)
    while True:
        yield from [False] * draw.randint(1, 8) + [True] * draw.choice([1, 1, 2, longest])


async def start(dut):
    if hasattr(dut, "state_valid_i"):
        dut.state_valid_i.value = 0
    dut.aresetn.value = 0
    Clock(dut.aclk, 10, "ns").start()
    await ClockCycles(dut.aclk, 3)
    dut.aresetn.value = 1


def ends(dut, byte_lanes=1):
    def bus(prefix):
        return AxiStreamBus.from_prefix(dut, prefix), dut.aclk, dut.aresetn

    source = AxiStreamSource(*bus("s_axis"), **RESET, byte_lanes=byte_lanes)
    sink = AxiStreamSink(*bus("m_axis"), **RESET, byte_lanes=byte_lanes)
    source.set_pause_generator(stalls(1, 5))
    sink.set_pause_generator(stalls(2, 150))
    return source, sink


@cocotb.test(**TIMEOUT)
async def stream(dut):
    source, sink = ends(dut)
    await start(dut)
    width = len(dut.s_axis_tdata) // 8
    draw = random.Random(3)
    expected = []
    for lesson, row, result in vectors():
        if hasattr(dut, "s_axis_tlast") and DEFINED["HOP"] == 0:
            count = min(max(int.from_bytes(row[-4:], "little"), 1), DEFINED["SAMPLES"])
            row = row[: width * count]
        beats = [int.from_bytes(row[at : at + width], "little") for at in range(0, len(row), width)]
        ids = [draw.randrange(256) for _ in beats]
        await source.send(AxiStreamFrame(beats, tid=ids, tuser=lesson))
        expected.append((int.from_bytes(result, "little"), ids[-1]))
    for result, last_id in expected:
        frame = await sink.recv()
        assert list(frame.tdata) == [result]
        if hasattr(dut, "m_axis_tid"):
            assert frame.tid == last_id
    await ClockCycles(dut.aclk, 200)
    assert sink.empty()


@cocotb.test(**TIMEOUT)
async def overlapping_windows(dut):
    source, sink = ends(dut)
    await start(dut)
    window, hop = DEFINED["SAMPLES"], DEFINED["HOP"]
    for length in (window + 5 * hop + 1, window - 1, window + hop):
        await source.send(AxiStreamFrame([0] * length, tid=list(range(length))))
        for last in range(window - 1, length, hop):
            assert (await sink.recv()).tid == last


@cocotb.test(**TIMEOUT)
async def packets(dut):
    source, sink = ends(dut, byte_lanes=None)
    await start(dut)
    found = vectors()
    buffers = [found[:1], found[1:3], found[3:]]
    for buffer in buffers:
        await source.send(b"".join(row for _, row, _ in buffer))
    for buffer in buffers:
        fields = b"".join(result for _, _, result in buffer)
        words = b"".join(fields[at : at + 2] + bytes(2) for at in range(0, len(fields), 2))
        assert bytes((await sink.recv()).tdata) == words
    await ClockCycles(dut.aclk, 200)
    assert sink.empty()


@cocotb.test(**TIMEOUT)
async def registers(dut):
    bus = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axi"), dut.aclk, dut.aresetn, **RESET)
    writes, reads = bus.write_if, bus.read_if
    channels = (writes.aw_channel, writes.w_channel, writes.b_channel)
    for seed, channel in enumerate((*channels, reads.ar_channel, reads.r_channel)):
        channel.set_pause_generator(stalls(seed, 6))
    await start(dut)
    for lesson, row, result in vectors():
        await bus.write_dword(DEFINED["REG_LESSON"], lesson)
        # Queued at once, so that writes wait behind each other and beside a read.
        queued = [bus.init_write(DEFINED["REG_DATA_BYTE"], bytes([b, 0, 0, 0])) for b in row]
        assert await bus.read_dword(DEFINED["REG_ROW_BYTES"]) == len(row)
        await queued[-1].wait()
        while not await bus.read_dword(DEFINED["REG_STATUS"]):
            pass
        fields = await bus.read_dwords(DEFINED["REG_CLASS"], len(result) // 2)
        assert b"".join(field.to_bytes(2, "little") for field in fields) == result
    assert (await bus.read(0x80, 4)).resp == AxiResp.SLVERR
