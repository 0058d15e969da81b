#pragma once

#include <cstdint>
#include <vector>

#include "deploy/board.hpp"
#include "polycirc/netlist/trainable.hpp"
#include "stages/stored_model.hpp"

namespace polycirc::host {

struct Firmware {
  /// Those of `firmware_names`.
  FileSet files;
  std::uint64_t flash_bytes = 0;
  /// The part of that which is the model.
  std::uint64_t model_bytes = 0;
  /// With the stack and the model's workspace.
  std::uint64_t ram_bytes = 0;
  /// A bound from the call graph, beyond the scratch that the stack may borrow.
  std::uint64_t stack_bytes = 0;
};

/// firmware.elf, firmware.hex, firmware.bin and, for a board that takes it, firmware.uf2.
std::vector<std::string> firmware_names(const Mcu& mcu);

/// The model without what a device has no use for.
StoredModel device_model(const Model& model, bool learner);

/// Names whatever is missing to build firmware for a microcontroller, and to emulate it.
void require_emulator(const Board& board);

/// Cross-compiles the firmware around a model. One that does not fit is refused with the numbers.
/// It has only the model's own kinds of stage, unless it is to have `all_kinds`.
Firmware build_firmware(const Model& model, const Board& board, bool learner,
                        bool all_kinds = false);
/// The same around the C of a user's circuit.
Firmware build_firmware(const netlist::Trainable& learner, const Board& board);

}  // namespace polycirc::host
