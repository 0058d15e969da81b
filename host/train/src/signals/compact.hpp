#pragma once

#include "contest.hpp"

// A compact model chooses a few measures, and then trains on them as on any rows of features.
// Sliding tables take all the measures of a grid.

namespace polycirc::host {

class Compact : public Entrant {
 public:
  /// With no `shape` it takes the options' own, or under a budget the best that fits.
  Compact(const SignalJob& job, Measured codes, const std::optional<NetworkShape>& shape = {})
      : Entrant(job, std::move(codes)), shape_(shape) {}

  /// It chooses the measures without the rows that are held out, too.
  [[nodiscard]] Trial try_on(const Split& rows, const Effort& effort) const override;
  Training train(const Contest& contest, const std::optional<Trial>& trial) override;

 private:
  [[nodiscard]] std::vector<std::uint32_t> measures_to_keep(
      std::span<const std::uint32_t> rows) const;

  std::optional<NetworkShape> shape_;
  /// What it has been trained as.
  std::optional<Candidate> chosen_;
};

}  // namespace polycirc::host
