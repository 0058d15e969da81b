#pragma once

#include "stages/bill.hpp"
#include "text/c_arrays.hpp"
#include "text/templates.hpp"

// The parts of a C export that do not depend on the model's stages.

namespace polycirc::host {

/// Sets the structures of named readings, and the statements that make a row of them.
void set_fields(const Model& model, const std::string& name, text::Templates& values);

/// The exponent by which the generated C marks an infinity. No feature's scale makes it finite.
inline constexpr int infinite_exponent = 16'000;

/// Sets the lists of the words that a cell may hold, for `NAME_read_row`. Returns the bytes of a
/// cell that the reader keeps.
std::size_t set_words(const Model& model, text::Templates& values);

/// Sets the values of the learner's templates. Returns the bytes of its state.
std::size_t set_learner(const Model& model, text::Templates& values);

/// Sets the numbers of bytes that the generated code compares with an AVR's RAM, and returns all
/// that the model takes. `state_bytes` and `word_bytes` are what the two above return, or zero.
std::uint64_t set_avr_ram(const Model& model, const RamUse& use, std::size_t state_bytes,
                          std::size_t word_bytes, text::Templates& values);

}  // namespace polycirc::host
