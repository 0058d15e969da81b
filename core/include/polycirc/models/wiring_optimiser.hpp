#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/arena.hpp"
#include "polycirc/bits/kernel.hpp"
#include "polycirc/limits.hpp"
#include "polycirc/models/table_lens.hpp"
#include "polycirc/random.hpp"

namespace polycirc {

/// The optimiser lens for a whole network: its entries and its wiring.
///
/// An entry is 1 while its saturating counter is not negative. A pin is a selector over the input
/// bits: the change of each selector weight goes to a credit, and the pin moves to the bit with the
/// most. Credits are brought up to date for many examples at once, at a class's review, by the
/// derivative at the entries that it had before them. The same
/// settings and examples give the same network with every kernel.
///
/// In a wide table each weight is the top bits of its counter. All classes share its pins, so they
/// share one review, and a pin's change is taken just before each example is learnt.
class WiringOptimiser {
 public:
  struct Settings {
    std::uint32_t input_bits = 0;
    std::uint32_t classes = 0;
    std::uint32_t tables_per_class = 0;
    unsigned fan_in = limits::max_fan_in;
    /// Draws the first wiring and entries.
    std::uint64_t seed = 0;
    /// Tables learn apart from one another, so a network can be trained in slices whose scores add
    /// up. This is where a slice's tables start within each class.
    std::uint32_t first_table = 0;
    /// A credit takes 2 bytes. With more bits than this, each pin chooses within a run of them.
    std::uint32_t max_candidates = limits::input_bits;
    /// The changes that a class takes between reviews, at most 127. It keeps their inputs so long.
    std::uint32_t review_period = 96;
    /// The credit by which a bit must lead the present one, at most 4,000.
    std::uint32_t move_lead = 16;
    /// Up to half the pins start on these bits. They are read only by `create`.
    std::span<const std::uint32_t> promising_bits = {};
    /// As in `TableNetwork::Parts`. Wide tables number `tables_per_class` in all.
    unsigned weight_bits = 0;
  };

  /// What a change of one adds to a counter at the full rate.
  static constexpr int full_step = 64;
  /// A wide table's counters are signed numbers of this width.
  static constexpr unsigned wide_counter_bits = 11;

  static Result<std::size_t> bytes_needed(const Settings& settings);
  static Result<WiringOptimiser> create(const Settings& settings, Kernel kernel, Arena& arena);

  [[nodiscard]] const TableNetwork& get() const { return network_; }
  void put(const NetworkChange& change);

  /// The learning rate, from 1 to `full_step`.
  void set_step(int step);
  /// Stops the pins from moving, so that the entries can settle.
  void freeze_wiring() { frozen_ = true; }

  /// In the order of `TableNetwork::weight_index`.
  [[nodiscard]] std::span<const std::int16_t> counters() const { return storage_.counters; }
  /// What an input bit has gained on the one that pin k of a table read, as of the last review.
  /// It is 0 if the pin may not choose that bit.
  [[nodiscard]] int credit(std::uint32_t table, unsigned k, std::uint32_t bit) const;

 private:
  struct Storage {
    std::uint32_t row_bytes = 0;   // the input bits, rounded up for the kernels
    std::uint32_t candidates = 0;  // of each pin, rounded up too
    std::span<std::uint32_t> class_ends;
    std::span<std::uint32_t> pins;
    std::span<std::uint8_t> entries;
    std::span<std::int16_t> counters;
    std::span<std::uint32_t> first_candidates;  // for each pin
    std::span<std::int16_t> credits;
    // For the next review: `review_period` rows for each class, and addresses for each table.
    std::span<std::uint32_t> lesson_counts;
    std::span<std::int8_t> lesson_rows;
    std::span<std::uint8_t> lesson_addresses;
    // Each table as it was before those lessons. Once it has learnt them, they flatter its pins.
    std::span<std::uint64_t> unlearnt_tables;
    // For wide tables, in place of those two: each pin's change at each lesson.
    std::span<std::int16_t> lesson_deltas;
  };

  WiringOptimiser(const Settings& settings, Kernel kernel, const Storage& storage,
                  const TableNetwork& network)
      : settings_(settings), kernel_(kernel), storage_(storage), network_(network) {}

  static Storage allocate(const Settings& settings, Arena& arena);
  static void draw_tables(const Settings& settings, const Storage& storage);
  [[nodiscard]] std::span<std::int16_t> credits_of(std::size_t pin) const;
  template <unsigned FanIn>
  void change_entries(std::uint32_t class_index, int step, const std::uint8_t* input);
  void change_weights(VoteChange votes, InputBits input);
  void keep_lesson(std::uint32_t class_index, int delta, InputBits input);
  void review(std::uint32_t class_index);
  void move_pin(std::size_t pin, std::int16_t highest_credit);

  Settings settings_;
  Kernel kernel_;
  Storage storage_;
  TableNetwork network_;
  int step_ = full_step;
  bool frozen_ = false;
};

/// Learns from one example at a time. `polycirc train` calls the same two `put`s on mini-batches.
using TableTrainer = Learner<WiringOptimiser, TableLens, SampledSoftmaxLoss>;

}  // namespace polycirc
