#include "polycirc/models/table_lens.hpp"

#include "polycirc/require.hpp"

namespace polycirc {

int NetworkChange::pin_delta(const TableChange& share, unsigned k) const {
  const auto weight = [&](unsigned address) {
    return static_cast<int>(
        network_->weight(network_->weight_index(share.table, address, share.class_index)));
  };
  return share.delta * (weight(share.address | 1U << k) - weight(share.address & ~(1U << k)));
}

Scores TableLens::get(const TableNetwork& network, InputBits input) {
  require(network.classify(input, scores_).status() == Status::ok);
  return scores_;
}

Changes<NetworkChange, std::span<const std::int32_t>> TableLens::put(const TableNetwork& network,
                                                                     InputBits input,
                                                                     VoteChange votes) {
  require(input.size() == network.input_bits());
  require(votes.is_within(network.class_count()));
  const NetworkChange change(network, input, votes);
  if (!input_change_.empty()) {
    require(input_change_.size() == input.size());
    for (std::int32_t& total : input_change_) total = 0;
    change.for_each_table([&](const TableChange& share) {
      for (unsigned k = 0; k < network.fan_in(); ++k) {
        input_change_[network.pin(share.table, k) + share.offset] += change.pin_delta(share, k);
      }
    });
  }
  return {change, input_change_};
}

}  // namespace polycirc
