#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/arena.hpp"
#include "polycirc/learn/counter_format.hpp"
#include "polycirc/models/table_lens.hpp"

namespace polycirc {

/// Counter `index` of `counters`. If there are none, it is the nearest to zero that gives its
/// weight, which is 0 or -1 for a weight of one bit.
[[nodiscard]] int first_counter(const TableNetwork& network, CounterFormat format,
                                std::span<const std::uint8_t> counters, std::size_t index);

/// The optimiser lens for a network's entries, with the wiring fixed. Each weight has a saturating
/// counter: `put` adds the change to it, and `get` reads its top bits as the weight. Changes that
/// would cancel modulo 2 build up here instead.
class CounterOptimiser {
 public:
  [[nodiscard]] static std::size_t bytes_needed(const TableNetwork& network, CounterFormat format);

  /// Keeps using the wiring of `start`, which must outlive it. Each counter starts at its
  /// `first_counter`.
  static Result<CounterOptimiser> create(const TableNetwork& start, CounterFormat format,
                                         std::span<const std::uint8_t> counters, Arena& arena);

  [[nodiscard]] const TableNetwork& get() const { return network_; }
  /// An entry of a sliding table moves by one step, however many positions met it.
  void put(const NetworkChange& change);
  /// Takes one table's share only.
  void put(const TableChange& share);

  [[nodiscard]] CounterFormat format() const { return format_; }
  /// The counters in that format. `TableNetwork::weight_index` gives their order.
  [[nodiscard]] std::span<const std::uint8_t> counters() const { return counters_; }

  /// `index` must be less than `get().weight_count()`.
  [[nodiscard]] int counter(std::size_t index) const { return format_.read(counters_, index); }
  /// Stores the nearest value that fits, and updates the weight.
  void set_counter(std::size_t index, int value);

 private:
  CounterOptimiser(const TableNetwork& network, CounterFormat format,
                   std::span<std::uint8_t> counters, std::span<std::uint8_t> entries)
      : network_(network), format_(format), counters_(counters), entries_(entries) {
    network_.parts_.entries = entries;
  }

  void put_sliding(std::uint32_t class_index, int delta, InputBits input);

  TableNetwork network_;
  CounterFormat format_;
  std::span<std::uint8_t> counters_;
  std::span<std::uint8_t> entries_;  // the weights, kept so that `get` costs nothing
};

/// The learning rule for devices: fixed wiring, and no random numbers.
using DeviceLearner = Learner<CounterOptimiser, TableLens, MarginLoss>;

}  // namespace polycirc
