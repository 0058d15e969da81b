#pragma once

#include <array>

#include "engine/image.hpp"
#include "engine/instruction.hpp"
#include "engine/words.hpp"

namespace polycirc::engine {

/// The reference for the engine's processor: what each instruction does, and the clocks that it
/// takes. Its registers and its state start as junk, as a chip's do.
class Machine {
 public:
  /// The image must be within the limits.
  explicit Machine(Image image, const Limits& limits = {});

  /// Takes words that are values, and runs until it needs another. It returns what it gave.
  Words run(const Words& values);
  /// Those in which it did not wait.
  [[nodiscard]] std::uint64_t clocks() const { return clocks_; }

 private:
  /// Of an instruction that writes a register and uses no stream.
  [[nodiscard]] std::int32_t result_of(const Instruction& instruction) const;
  [[nodiscard]] std::size_t index_of(std::int32_t address) const;

  std::vector<std::uint32_t> code_;
  std::vector<std::uint8_t> memory_;
  std::array<std::int32_t, register_count> registers_;
  std::uint32_t next_ = 0;
  std::uint64_t clocks_ = 0;
};

}  // namespace polycirc::engine
