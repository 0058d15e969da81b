#include "model/front_end_cost.hpp"

#include <bit>

#include "polycirc/signal/running_totals.hpp"

// The C's prices are counted from what GCC 12 makes of its loops at -Os, and rounded up.
// tests/firmware/bounds_test.cpp holds them to it.

namespace polycirc::host {
namespace {

/// A piece of the C. Each list is in the order of `Processor`.
struct Piece {
  std::array<std::uint64_t, 3> flash_bytes;
  std::array<std::uint64_t, 3> instructions;
  /// For each value that it goes through.
  std::array<std::uint64_t, 3> per_value = {};
};

constexpr Piece stream_calls{{150, 170, 200}, {40, 50, 50}, {22, 30, 26}};
constexpr Piece pushed_channel{{0, 0, 0}, {0, 0, 0}, {7, 8, 9}};
constexpr Piece moved_byte{{0, 0, 0}, {0, 0, 0}, {4, 7, 6}};
constexpr Piece pool_functions{{200, 210, 220}, {0, 0, 0}};
constexpr Piece series_functions{{100, 140, 160}, {0, 0, 0}};
constexpr Piece window_series{{28, 32, 38}, {20, 28, 20}, {5, 11, 11}};
constexpr Piece second_channel{{0, 0, 0}, {0, 0, 0}, {3, 11, 10}};
constexpr Piece fitted_series{{0, 0, 0}, {20, 20, 20}, {8, 12, 6}};
constexpr Piece skipped_sample{{0, 0, 0}, {0, 0, 0}, {5, 6, 4}};
constexpr Piece filter_loop{{24, 24, 26}, {6, 8, 6}, {5, 5, 5}};
constexpr Piece filter_term{{6, 8, 8}, {1, 1, 1}, {2, 3, 2}};
constexpr Piece far_term{{6, 8, 8}, {1, 1, 1}, {2, 2, 2}};
constexpr Piece filter_factor{{4, 4, 4}, {1, 1, 1}, {0, 1, 1}};
constexpr Piece uneven_factor{{4, 4, 4}, {1, 1, 1}, {1, 1, 1}};
constexpr std::array<Piece, 6> pool_calls = {{{{16, 18, 20}, {20, 24, 20}, {4, 4, 4}},
                                              {{16, 18, 20}, {20, 24, 20}, {7, 7, 7}},
                                              {{16, 18, 20}, {20, 24, 20}, {6, 7, 5}},
                                              {{16, 18, 20}, {20, 24, 20}, {6, 7, 5}},
                                              {{20, 22, 26}, {22, 26, 22}, {6, 7, 5}},
                                              {{20, 22, 26}, {28, 34, 26}, {9, 12, 7}}}};
constexpr Piece spectrogram_functions{{900, 1300, 1300}, {0, 0, 0}};
constexpr Piece frame_sample{{14, 20, 20}, {40, 50, 50}, {70, 150, 85}};
constexpr Piece frame_stage{{0, 0, 0}, {0, 0, 0}, {15, 75, 20}};
constexpr Piece band_logarithm{{0, 0, 0}, {0, 0, 0}, {130, 190, 140}};
constexpr Piece band_series{{26, 36, 40}, {20, 28, 20}, {8, 10, 9}};
constexpr Piece cepstrum_term{{0, 0, 0}, {0, 0, 0}, {28, 36, 30}};

void add(const Piece& piece, std::uint64_t values, FrontEndCost& cost) {
  for (std::size_t p = 0; p < cost.code.size(); ++p) {
    cost.code.at(p).flash_bytes += piece.flash_bytes.at(p);
    cost.code.at(p).instructions += piece.instructions.at(p) + values * piece.per_value.at(p);
  }
}

void add_pushes(const Framing& framing, std::uint64_t samples, bool moves, FrontEndCost& cost) {
  add(stream_calls, samples, cost);
  add(pushed_channel, samples * framing.channels, cost);
  if (moves && framing.is_windowed() && framing.hop < framing.capacity)
    add(moved_byte, std::uint64_t{framing.capacity - framing.hop} * framing.sample_bytes(), cost);
}

void add_spectrogram(const FrontEnd& front_end, FrontEndCost& cost) {
  const Spectrogram& shape = front_end.spectrogram;
  const std::uint64_t samples = std::uint64_t{shape.frames} * shape.frame_size();
  add(frame_sample, samples, cost);
  add(skipped_sample, front_end.framing.capacity, cost);
  add(frame_stage, samples * shape.frame_bits, cost);
  add(band_logarithm, std::uint64_t{shape.frames} * shape.bands(), cost);
}

void add_series(const FrontEnd& front_end, const Series& series, FrontEndCost& cost) {
  const Framing& framing = front_end.framing;
  const std::uint64_t length = front_end.length_of(series);
  if (series.is_spectral()) {
    add(band_series, length, cost);
    if (series.kind == Series::Kind::cepstrum)
      add(cepstrum_term, length * front_end.spectrogram.bands(), cost);
    return;
  }
  add(window_series, length, cost);
  // Whole recordings have one function for every kind of series.
  if (series.kind != Series::Kind::channel || !framing.is_windowed())
    add(second_channel, length, cost);
  if (!framing.is_windowed()) {
    add(fitted_series, length, cost);
    add(skipped_sample, std::max(framing.capacity, framing.length), cost);
  }
  cost.luts += series.kind == Series::Kind::channel ? 24 : 42;
}

void add_filter(const FrontEnd& front_end, const Measure& measure, FrontEndCost& cost) {
  const Filter& filter = measure.filter;
  const std::uint32_t responses = filter.responses(front_end.length_of(measure.series));
  const std::uint64_t bits = 17 + std::bit_width(filter.gain());
  add(filter_loop, responses, cost);
  for (std::uint32_t k = 0; k <= filter.tap_count(); ++k) {
    const auto size = static_cast<unsigned>(std::abs(filter.factor(k)));
    if (size > 0) add(filter_term, responses, cost);
    // Instructions hold only small offsets.
    if (size > 0 && k * filter.width >= 512) add(far_term, responses, cost);
    if (size > 1) add(filter_factor, responses, cost);
    if (std::popcount(size) > 1) add(uneven_factor, responses, cost);
    cost.luts += bits * static_cast<unsigned>(std::popcount(size)) * 3 / 2;
  }
  cost.flip_flops += bits * (filter.span() / spacing_of_totals(filter, front_end.framing));
}

void add_pool(const FrontEnd& front_end, const Measure& measure, FrontEndCost& cost) {
  add(pool_calls.at(static_cast<std::size_t>(measure.pool)), measure.count, cost);
  const std::uint64_t open = front_end.framing.open_windows();
  const std::uint64_t response = 17 + std::bit_width(measure.filter.gain()) - measure.filter.shift;
  if (measure.count == 1 && measure.pool == Pool::sum) {
    // A single response is only held, and handed on at each hop.
    cost.luts += 6 * open + (front_end.framing.hop == 1 ? 0 : (open - 1) * response);
    cost.flip_flops += open * response;
    return;
  }
  const std::uint64_t tally = std::bit_width(measure.count);
  const bool counts = measure.pool >= Pool::above;
  const bool sums = measure.pool <= Pool::absolute_sum;
  cost.luts += 6 * open + (counts ? response / 2 + open * 2 * tally
                           : sums ? response + open * 2 * (response + tally)
                                  : open * 7 * response / 2);
}

}  // namespace

Sharing sharing_between(const Measure& a, const Measure& b) {
  if (a.series == b.series) return a.filter == b.filter ? Sharing::filter : Sharing::series;
  return a.series.is_spectral() && b.series.is_spectral() && a.series.channel == b.series.channel
             ? Sharing::spectrogram
             : Sharing::nothing;
}

FrontEndCost cost_of(const FrontEnd& front_end, const Measure& measure, Sharing sharing) {
  FrontEndCost cost{.framing = front_end.framing,
                    .file_bytes = sizeof(Measure),
                    .is_spectral = measure.series.is_spectral()};
  if (sharing < Sharing::spectrogram && cost.is_spectral) add_spectrogram(front_end, cost);
  if (sharing < Sharing::series) add_series(front_end, measure.series, cost);
  if (sharing < Sharing::filter) add_filter(front_end, measure, cost);
  add_pool(front_end, measure, cost);
  return cost;
}

FrontEndCost cost_of(const FrontEnd& front_end) {
  const Framing& framing = front_end.framing;
  const std::span<const Measure> measures = front_end.measures;
  FrontEndCost total{.luts = framing.is_windowed() ? 80U : 260U,
                     .framing = framing,
                     .file_bytes = 64,
                     .work_bytes = 4 * (front_end.work_words() + measures.size())};
  for (std::size_t m = 0; m < measures.size(); ++m) {
    const FrontEndCost part =
        cost_of(front_end, measures[m],
                m == 0 ? Sharing::nothing : sharing_between(measures[m - 1], measures[m]));
    for (std::size_t p = 0; p < total.code.size(); ++p) {
      total.code.at(p).flash_bytes += part.code.at(p).flash_bytes;
      total.code.at(p).instructions += part.code.at(p).instructions;
    }
    total.luts += part.luts;
    total.flip_flops += part.flip_flops;
    total.file_bytes += part.file_bytes;
    total.is_spectral |= part.is_spectral;
  }
  add_pushes(framing, framing.is_windowed() ? framing.hop : framing.capacity, /*moves=*/true,
             total);
  add(pool_functions, 0, total);
  add(series_functions, 0, total);
  const Spectrogram& shape = front_end.spectrogram;
  const std::uint64_t constants = shape.edges.size_bytes() + shape.sines.size_bytes();
  if (total.is_spectral) {
    add(spectrogram_functions, 0, total);
    total.file_bytes += constants;
  }
  constexpr std::uint64_t frames_of_calls = 200;
  for (CodeCost& code : total.code) {
    code.flash_bytes += total.is_spectral ? constants : 0;
    code.ram_bytes =
        framing.row_bytes() + total.work_bytes + frames_of_calls * (total.is_spectral ? 2 : 1);
  }
  return total;
}

std::uint64_t push_instructions(const Framing& framing, Processor processor, bool moves) {
  FrontEndCost cost;
  add_pushes(framing, 1, moves, cost);
  return cost.on(processor).instructions;
}

}  // namespace polycirc::host
