#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/arena.hpp"
#include "polycirc/bits/kernel.hpp"
#include "polycirc/models/counter_optimiser.hpp"
#include "polycirc/random.hpp"

namespace polycirc {

/// The optimiser lens for a whole network: its entries, as in `CounterOptimiser`, and its wiring.
///
/// A pin is a selector over the input bits. `put` adds the change of each selector weight to a
/// credit, and every so often the pin moves to the bit with the most. The same settings and
/// examples give the same network with every kernel.
class WiringOptimiser {
 public:
  struct Settings {
    std::uint32_t input_bits = 0;
    std::uint32_t classes = 0;
    std::uint32_t tables_per_class = 0;
    unsigned fan_in = limits::max_fan_in;
    /// Draws the first wiring and entries, and which counters take a change.
    std::uint64_t seed = 0;
    /// If a credit for every pin and bit would need more, each pin chooses within a run of the
    /// bits.
    std::size_t max_credit_bytes = std::size_t{256} << 20;
    /// Examples between moves, at most 4,000 so that credits stay within 16 bits.
    std::uint32_t move_period = 1000;
    /// The credit by which a bit must lead the present one, at most 4,000.
    std::uint32_t move_lead = 24;
  };

  /// The `rate` at which every change reaches its counter.
  static constexpr std::uint32_t full_rate = 1U << 16;

  static Result<std::size_t> bytes_needed(const Settings& settings);
  static Result<WiringOptimiser> create(const Settings& settings, Kernel kernel, Arena& arena);

  [[nodiscard]] const TableNetwork& get() const { return entries_.get(); }
  /// Call it once for each example, even if the change is zero.
  void put(const NetworkChange& change);

  /// The chance, out of `full_rate`, that a table's change reaches its counter. Lowering it over
  /// time does what a falling learning rate does.
  void set_rate(std::uint32_t rate) { rate_ = rate; }
  /// Stops the pins from moving, so that the entries can settle.
  void freeze_wiring() { frozen_ = true; }

  [[nodiscard]] const CounterOptimiser& entries() const { return entries_; }
  /// What pin k of a table has accumulated for an input bit, or 0 if it may not choose that bit.
  [[nodiscard]] int credit(std::uint32_t table, unsigned k, std::uint32_t bit) const;

 private:
  struct Storage {
    std::span<std::uint32_t> class_ends;
    std::span<std::uint32_t> pins;
    std::span<std::uint8_t> first_entries;
    std::span<std::uint32_t> first_candidates;  // for each pin
    std::span<std::int16_t> credits;            // `candidates` for each pin
    std::uint32_t candidates = 0;
  };

  WiringOptimiser(const Settings& settings, Kernel kernel, const Storage& storage,
                  const CounterOptimiser& entries, Random random);

  static Storage allocate(const Settings& settings, Arena& arena);
  static void draw_wiring(const Settings& settings, const Storage& storage, Random& random);
  [[nodiscard]] std::span<std::int16_t> credits_of(std::size_t pin) const;
  void move_pin(std::size_t pin);

  Settings settings_;
  Kernel kernel_;
  Storage storage_;
  CounterOptimiser entries_;
  Random random_;
  std::uint32_t rate_ = full_rate;
  std::uint32_t examples_since_move_ = 0;
  bool frozen_ = false;
};

/// The learner behind `polycirc train`.
using TableTrainer = Learner<WiringOptimiser, TableLens, SampledSoftmaxLoss>;

}  // namespace polycirc
