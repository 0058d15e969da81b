#pragma once

#include "deploy/engine.hpp"
#include "tests/support/checks.hpp"

namespace polycirc::test {

/// A simulated engine, or with a board's recipe a simulated board, that stays up for many images.
struct SimulatedEngine {
  explicit SimulatedEngine(const host::Simulator::Recipe& recipe,
                           const hw::Design& design = hw::engine_rtl("classifier"))
      : simulator(design, recipe) {}

  std::uint16_t status_after(engine::Words words) const {
    words.push_back({engine::Tag::status});
    return exchange(words).back().value;
  }
  /// Since it was last asked.
  std::uint32_t clocks() const {
    const engine::Words halves = exchange({{engine::Tag::clocks}});
    return std::uint32_t{halves.at(halves.size() - 2).value} << 16 | halves.back().value;
  }

  host::Simulator simulator;
  host::Exchange exchange = host::exchange_over(simulator);
};

}  // namespace polycirc::test
