#pragma once

#include <cstdint>
#include <span>

#include "polycirc/learn/learner.hpp"
#include "polycirc/learn/vote_losses.hpp"
#include "polycirc/models/table_network.hpp"

namespace polycirc {

/// One table's share of the reverse derivative of `table_polynomial`.
struct TableChange {
  std::uint32_t table = 0;
  /// The one entry that gets a change.
  unsigned address = 0;
  /// That change, 1 or -1.
  int delta = 0;
  /// Whose weight it is.
  std::uint32_t class_index = 0;
  /// A sliding table has a share for each position. This is what that adds to its pins.
  std::uint32_t offset = 0;
};

/// A change to a table network's parameters. It is zero outside the tables of two classes, and
/// their shares are worked out as they are visited, so it needs no memory.
class NetworkChange {
 public:
  NetworkChange(const TableNetwork& network, InputBits input, VoteChange votes)
      : network_(&network), input_(input), votes_(votes) {}

  [[nodiscard]] InputBits input() const { return input_; }
  [[nodiscard]] VoteChange votes() const { return votes_; }

  /// Calls `visit(TableChange)`, which may alter the table that it is given but no other.
  template <class Visit>
  void for_each_table(Visit visit) const {
    if (votes_.is_zero()) return;
    for (const int delta : {1, -1}) {
      const std::uint32_t owner = delta > 0 ? votes_.raised : votes_.lowered;
      if (owner == VoteChange::nobody) continue;
      const std::uint32_t first = network_->first_table(owner);
      const std::uint32_t end = first + network_->class_size(owner);
      for (std::uint32_t table = first; table < end; ++table) {
        for (unsigned position = 0; position < network_->slide().positions(); ++position) {
          const std::uint32_t offset = position == 0 ? 0 : network_->slide().offset(position);
          visit(TableChange{table, network_->address(table, input_.subspan(offset)), delta, owner,
                            offset});
        }
      }
    }
  }

  /// The change that reaches pin k. The pin's selector weight for input bit f gets this times x_f.
  [[nodiscard]] int pin_delta(const TableChange& share, unsigned k) const;

 private:
  const TableNetwork* network_;
  InputBits input_;
  VoteChange votes_;
};

/// The table network as a model lens: hand-written kernels for `table_polynomial` and its R.
class TableLens {
 public:
  using Output = Scores;

  /// `scores` has room for each class. `input_change` has room for each input bit, or is empty if
  /// nothing comes before the network to take it.
  explicit TableLens(std::span<std::uint32_t> scores, std::span<std::int32_t> input_change = {})
      : scores_(scores), input_change_(input_change) {}

  Scores get(const TableNetwork& network, InputBits input);
  /// The result refers to `network` and `input`.
  Changes<NetworkChange, std::span<const std::int32_t>> put(const TableNetwork& network,
                                                            InputBits input, VoteChange votes);

 private:
  std::span<std::uint32_t> scores_;
  std::span<std::int32_t> input_change_;
};

}  // namespace polycirc
