"""Runs firmware.uf2 in rp2040py, from the chip's own boot ROM, with UART 0 on the standard streams.

A file named `reset` in the working folder presses the reset button before the next input.
rp2040py's own command is not used, since it opens a port for a debugger.
"""

import os
import sys
from collections import deque
from pathlib import Path

from rp2040py.device.bootrom import BOOTROM_B1
from rp2040py.device.load_flash import load_uf2
from rp2040py.rp2040 import RP2040
from rp2040py.utils.logging import ConsoleLogger, LogLevel

UART_FLAGS = 0x18
FLASH_SELECT_PIN = 1
# One tick of the 125 MHz timer, so that the firmware counts instructions.
INSTRUCTION_NANOSECONDS = 8


class Board:
    def __init__(self, image: Path) -> None:
        self.chip = RP2040()
        self.chip.logger = ConsoleLogger(LogLevel.ERROR)
        self.chip.load_bootrom(BOOTROM_B1)
        load_uf2(image, self.chip)
        self.to_chip: deque[int] = deque()
        self.from_chip = bytearray()
        self.empty_polls = 0
        self.uart = self.chip.uart[0]
        self.uart.on_byte = self.on_byte
        self.read_register = self.uart.read_uint32
        self.uart.read_uint32 = self.on_read  # type: ignore[method-assign, unused-ignore]
        self.press_reset()

    def press_reset(self) -> None:
        self.chip.reset(preserve_flash=True)
        self.chip.qspi[FLASH_SELECT_PIN].set_input_value(True)  # BOOTSEL is not held
        self.empty_polls = 0

    def on_byte(self, byte: int) -> None:
        self.from_chip.append(byte)
        self.empty_polls = 0

    def on_read(self, offset: int) -> int:
        if offset == UART_FLAGS and self.uart.rx_fifo.empty:
            if self.to_chip:
                self.uart.feed_byte(self.to_chip.popleft())
            else:
                self.empty_polls += 1
        return int(self.read_register(offset))

    def answer(self, request: bytes) -> bytes:
        """Runs until the firmware has read all of `request` and waits for more."""
        self.to_chip.extend(request)
        self.from_chip.clear()
        self.empty_polls = 0
        execute, tick = self.chip.core.execute_instruction, self.chip.clock.tick
        while self.empty_polls < 2:  # sending a byte polls once
            execute()
            tick(INSTRUCTION_NANOSECONDS)
        return bytes(self.from_chip)


def main() -> None:
    line = os.fdopen(os.dup(sys.stdout.fileno()), "wb", buffering=0)
    sys.stdout = sys.stderr  # the emulator's messages must stay off the line
    board = Board(Path("firmware.uf2"))
    button = Path("reset")
    line.write(board.answer(b""))
    while request := os.read(sys.stdin.fileno(), 4096):
        if button.exists():
            button.unlink()
            board.press_reset()
        line.write(board.answer(request))


if __name__ == "__main__":
    main()
