#pragma once

#include "contest.hpp"

// With a few dozen recordings a class, pins that move find accidents. A committee has thousands of
// small tables on fixed, random pins. Each is weak, and their sum behaves much as a regularised
// linear model of all the measures does.

namespace polycirc::host {

class Committee : public Entrant {
 public:
  using Entrant::Entrant;
  [[nodiscard]] Trial try_on(const Split& rows, const Effort& effort) const override;
  Training train(const Contest& contest, const std::optional<Trial>& trial) override;
};

}  // namespace polycirc::host
