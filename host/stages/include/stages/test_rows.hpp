#pragma once

#include <cstdint>
#include <vector>

#include "polycirc/image/model.hpp"
#include "polycirc/random.hpp"
#include "polycirc/signal/front_end.hpp"

// Rows to test a target with.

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

/// A row that probes an encoder. Each feature that it reads is at one of its thresholds, one to
/// either side, or an end of its type; every other byte is junk.
std::vector<std::uint8_t> probing_row(const Encoder& encoder, Random& random);

/// Rows, one after another, in which every threshold is met from both sides, and with one of its
/// bits flipped, and every feature reaches both ends of its type. Features move independently, so
/// there are only as many rows as the feature with the most thresholds needs. One image meets every
/// plane so.
std::vector<std::uint8_t> sweeping_rows(const Encoder& encoder, Random& random);

/// A label that the model can be taught, and for a regression can reach.
std::uint32_t random_label(const Model& model, Random& random);

/// Rows, one after another, of signals that are smooth or rough, and faint or at full scale. Most
/// windows follow on from the one before, and whole recordings have all sorts of length.
std::vector<std::uint8_t> signal_rows(const Framing& framing, std::size_t count, Random& random);

/// The samples of a row that count.
Row samples_in(const Framing& framing, Row row);

/// Alters some of a row's samples at random: their strength, level, roughness or tones.
void change_signal(const Framing& framing, std::span<std::uint8_t> row, Random& random);

/// One of those, or a probing row, as suits the model.
std::vector<std::uint8_t> random_row(const Model& model, Random& random);

/// A row whose codes rise by `slope` over the row, or along both sides of an image. Each is then a
/// new highest or lowest, and differs from its neighbours, so branches go the long way.
std::vector<std::uint8_t> sloping_row(const Model& model, int slope);

}  // namespace polycirc::hw
