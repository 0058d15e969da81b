#pragma once

#include <cstdint>

// How polycirc talks to a simulator of the core, over the simulator's standard input and output.
// Both are built on one machine, so the structures travel as they lie in memory.

namespace polycirc::sim {

enum class Operation : std::uint32_t {
  /// For each row the request has a `Lesson` and the row; the reply has an `Answer` and the scores.
  run,
  /// The reply has one signed byte for each counter.
  read_counters,
  /// Writes out the trace so far. The reply is one byte.
  flush_trace,
};

struct Request {
  Operation operation;
  std::uint32_t count;
};

/// As on s_axis_tuser: this bit and a label, or zero.
using Lesson = std::uint32_t;
inline constexpr Lesson learn_bit = 1U << 16;

struct Answer {
  std::uint64_t clock;
  std::uint32_t class_index;
  /// How long the row took, or zero if the bench's own stalls were in the way.
  std::uint32_t clocks_taken;
};

}  // namespace polycirc::sim
