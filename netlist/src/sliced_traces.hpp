#pragma once

#include <functional>

#include "polycirc/bits/bit_span.hpp"
#include "polycirc/netlist/clocked.hpp"

namespace polycirc::netlist {

/// Consecutive rows.
struct RowRun {
  std::size_t first = 0;
  std::size_t size = 0;
};

/// For a circuit with no state, each row is a trace of its own.
std::vector<RowRun> runs_of(const Traces& traces, bool has_state);

/// Traces side by side, one in each bit of a word.
class SlicedTraces {
 public:
  /// One clock of up to 64 traces.
  struct Clock {
    bool is_first = false;
    /// By lane. Lanes beyond these have ended.
    std::vector<std::size_t> rows = {};
    std::vector<Word> inputs = {};
    std::vector<Word> labels = {};
  };

  /// The rows must all have the circuit's widths.
  SlicedTraces(const Traces& traces, bool has_state);

  /// Gives `visit` the outputs of each clock. `values` are those of the circuit's first inputs.
  void run(const Clocked& circuit, const Bits& values,
           const std::function<void(const Clock&, std::span<const Word>)>& visit) const;
  [[nodiscard]] std::size_t clock_count() const { return clocks_.size(); }

 private:
  std::vector<Clock> clocks_;
};

}  // namespace polycirc::netlist
