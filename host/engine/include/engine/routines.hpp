#pragma once

#include "engine/program.hpp"

// Pieces of program that several kinds of stage need.

namespace polycirc::engine {

/// Upward, so the two may overlap if `to` is lower. They are even, or if `bytes` is a multiple of 4
/// and they are said to be aligned, multiples of 4.
void copy(Program& p, Operand to, Operand from, std::uint32_t bytes, bool is_aligned);
/// Slots of state, which are written in turn.
class Ring {
 public:
  Ring(Program& p, std::uint32_t slot_bytes, std::uint32_t slots);

  [[nodiscard]] Address first() const { return first_; }
  /// The slot that is to be written next.
  void find_oldest(Register& slot) const;
  void advance() const;

 private:
  Program& p_;
  std::uint32_t slot_bytes_;
  std::uint32_t slots_;
  Address offset_;
  Address first_;
};

/// `x` becomes its absolute value.
void make_absolute(Register& x);
/// `x` is taken to have no sign, and the divisor is under 2^30.
void divide(Register& x, Operand divisor);
/// Adds 256 times the logarithm of x to base 2, as core finds it. x is not negative, and is spoilt.
void add_log(Register& level, Register& x);

/// Its low `bits` in the opposite order, which is where a transform wants a sample.
constexpr std::uint32_t reversed(std::uint32_t number, unsigned bits) {
  std::uint32_t result = 0;
  for (unsigned bit = 0; bit < bits; ++bit) result = result << 1 | (number >> bit & 1);
  return result;
}

}  // namespace polycirc::engine
