#pragma once

#include "contest.hpp"

namespace polycirc::host {

// A compact model chooses a few measures, and then trains on them as on any rows of features.
// Sliding tables take all the measures of a grid.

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

// With a few dozen recordings a class, pins that move find accidents. A committee has thousands of
// small tables on fixed, random pins. Each is weak, and their sum behaves much as a regularised
// linear model of all the measures does.

class Committee : public Entrant {
 public:
  using Entrant::Entrant;
  [[nodiscard]] Trial try_on(const Split& rows, const Effort& effort) const override;
  Training train(const Contest& contest, const std::optional<Trial>& trial) override;
};

}  // namespace polycirc::host
