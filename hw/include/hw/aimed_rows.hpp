#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "polycirc/image/model.hpp"

namespace polycirc::hw {

using RowList = std::vector<std::vector<std::uint8_t>>;

/// How far some rows try the comparisons that a model's logic makes. A plane counts as one.
struct Coverage {
  std::size_t comparisons = 0;
  /// Those that are met from both sides. A row's own feature is put right at the threshold.
  std::size_t reached = 0;
  /// Those that change a score if they are stuck, whichever way.
  std::size_t shown = 0;
};

struct AimedRows {
  RowList rows;
  /// The first so many reach all that is reached. The rest only show more.
  std::size_t reaching = 0;
  Coverage coverage;
};

/// A few rows that reach and show as many comparisons as a seeded search can. Through a front end
/// it breeds signals, from `own` too, so what it misses may be out of any input's reach.
AimedRows aimed_rows(const Model& model, bool learner, const RowList& own = {});

}  // namespace polycirc::hw
