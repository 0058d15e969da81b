#include "polycirc/require.hpp"
#include "signal/samples.hpp"

namespace polycirc {
namespace {

using detail::Samples;

/// Running totals wrap, which the differences between them undo.
template <class Next>
void add_up(std::uint32_t length, std::uint32_t* totals, Next next) {
  std::uint32_t total = totals[0] = 0;
  for (std::uint32_t i = 0; i < length; ++i)
    totals[i + 1] = total += static_cast<std::uint32_t>(next(i));
}

/// Gives the sample behind each value of a series in turn.
class SampleWalk {
 public:
  SampleWalk(const Framing& framing, const Samples& samples)
      : steps_{framing.fitting == Fitting::stretch ? samples.count : framing.length,
               framing.length},
        count_(samples.count) {}

  [[gnu::always_inline]] std::uint32_t next() {
    if (steps_.at == count_) steps_.at = 0;
    const std::uint32_t at = steps_.at;
    steps_.advance();
    return at;
  }

 private:
  detail::EvenSteps steps_;
  std::uint32_t count_;
};

void add_up_samples(const Framing& framing, const Samples& samples, const Series& series,
                    std::uint32_t* totals) {
  if (series.kind == Series::Kind::channel && framing.is_windowed())
    return add_up(framing.length, totals,
                  [samples, series](std::uint32_t i) { return samples.at(i, series.channel); });
  SampleWalk walk(framing, samples);
  if (series.kind == Series::Kind::length) {
    return add_up(framing.length, totals, [&, axes = series.axes()](std::uint32_t /*i*/) {
      const std::uint32_t at = walk.next();
      return vector_length(samples.at(at, axes[0]), samples.at(at, axes[1]),
                           samples.at(at, axes[2]));
    });
  }
  const int sign = series.kind == Series::Kind::difference ? -1
                   : series.kind == Series::Kind::sum      ? 1
                                                           : 0;
  add_up(framing.length, totals, [&](std::uint32_t /*i*/) {
    const std::uint32_t at = walk.next();
    return samples.at(at, series.channel) + sign * samples.at(at, series.other);
  });
}

void measure_guards(const Framing& framing, const Samples& samples, const Measure& first,
                    std::int32_t* codes) {
  const unsigned shift = first.filter.shift;
  SampleWalk walk(framing, samples);
  std::int32_t before = samples.at(walk.next(), first.series.channel);
  std::int32_t slopes = 0;
  std::int32_t highest = before;
  std::int32_t lowest = before;
  for (std::uint32_t i = 1; i < framing.length; ++i) {
    const std::int32_t value = samples.at(walk.next(), first.series.channel);
    const std::int32_t slope = (value - std::exchange(before, value)) >> shift;
    slopes += slope < 0 ? -slope : slope;
    highest = std::max(highest, value);
    lowest = std::min(lowest, value);
  }
  codes[0] = slopes;
  codes[1] = highest >> shift;
  codes[2] = lowest >> shift;
}

void add_up_frames(const Spectrogram& shape, const std::int32_t* grid, const Series& series,
                   std::uint32_t* totals) {
  add_up(shape.frames, totals, [&](std::size_t t) {
    const std::int32_t* const bands = grid + t * shape.bands();
    return series.kind == Series::Kind::band ? bands[series.other]
                                             : detail::cepstrum(shape, bands, series.other);
  });
}

/// Responses from `first` to `end`, a term at a time, which a compiler can vectorise.
void respond(const Filter filter, const std::uint32_t* __restrict totals, std::size_t first,
             std::size_t end, std::int32_t* __restrict responses) {
  auto* const sums = reinterpret_cast<std::uint32_t*>(responses);
  for (std::size_t i = first; i < end; ++i) sums[i] = 0;
  for (std::uint32_t k = 0, last = filter.tap_count(); k <= last; ++k, totals += filter.width) {
    const auto factor = static_cast<std::uint32_t>(filter.factor(k));
    if (factor == 0) continue;
    if (filter.step_bits == 0) {
      for (std::size_t i = first; i < end; ++i) sums[i] += factor * totals[i];
    } else {
      for (std::size_t i = first; i < end; ++i) sums[i] += factor * totals[i << filter.step_bits];
    }
  }
  for (std::size_t i = first; i < end; ++i) responses[i] >>= filter.shift;
}

std::int32_t pooled(const Measure& measure, const std::int32_t* responses) {
  const std::int32_t* const r = responses + measure.first;
  const std::size_t count = measure.count;
  const std::int32_t cut = measure.cut;
  std::int32_t code = 0;
  switch (measure.pool) {
    case Pool::sum:
      for (std::size_t i = 0; i < count; ++i) code += r[i];
      break;
    case Pool::absolute_sum:
      for (std::size_t i = 0; i < count; ++i) code += r[i] < 0 ? -r[i] : r[i];
      break;
    case Pool::maximum:
      code = r[0];
      for (std::size_t i = 1; i < count; ++i) code = std::max(code, r[i]);
      break;
    case Pool::minimum:
      code = r[0];
      for (std::size_t i = 1; i < count; ++i) code = std::min(code, r[i]);
      break;
    case Pool::above:
      for (std::size_t i = 0; i < count; ++i) code += r[i] > cut ? 1 : 0;
      break;
    case Pool::crossings:
      for (std::size_t i = 1; i < count; ++i) code += (r[i - 1] > cut) != (r[i] > cut) ? 1 : 0;
      break;
  }
  return code;
}

}  // namespace

std::int32_t vector_length(std::int32_t x, std::int32_t y, std::int32_t z) {
  x = x < 0 ? -x : x;
  y = y < 0 ? -y : y;
  z = z < 0 ? -z : z;
  const std::int32_t high = std::max({x, y, z});
  const std::int32_t low = std::min({x, y, z});
  const std::int32_t middle = x + y + z - high - low;
  // Two planes that touch the sphere: one near an axis, and one near the diagonals.
  return std::max(16 * high + 4 * middle, 12 * high + 10 * middle + 5 * low) >> 4;
}

bool FrontEnd::has_lone_guards_at(std::size_t m) const {
  const Series& series = measures[m].series;
  const auto shares_series = [&](std::size_t other) {
    return other < measures.size() && measures[other].series == series;
  };
  return !shares_series(m - 1) && shares_series(m + 2) && !shares_series(m + 3) &&
         framing.length > 1 &&
         std::ranges::equal(measures.subspan(m, 3), guards_of(series.channel, framing.length));
}

FrontEnd::WorkSizes FrontEnd::work_sizes() const {
  WorkSizes sizes;
  for (std::size_t m = 0; m < measures.size(); ++m) {
    if (has_lone_guards_at(m)) {
      m += 2;
      continue;
    }
    const Series& series = measures[m].series;
    sizes.totals = std::max(sizes.totals, length_of(series) + 1);
    if (series.is_spectral()) sizes.grid = spectrogram.frames * spectrogram.bands();
  }
  sizes.responses = std::max(sizes.totals, sizes.grid > 0 ? spectrogram.frame_size() : 0);
  return sizes;
}

std::uint32_t FrontEnd::work_words() const {
  const WorkSizes sizes = work_sizes();
  return sizes.totals + sizes.responses + sizes.grid;
}

void FrontEnd::run(Row row, std::span<std::int32_t> work, std::span<std::int32_t> codes) const {
  const WorkSizes sizes = work_sizes();
  require(row.size() == framing.row_bytes() && codes.size() == measures.size() &&
          work.size() >= sizes.totals + sizes.responses + sizes.grid);
  const Samples samples(framing, row);
  auto* const totals = reinterpret_cast<std::uint32_t*>(work.data());
  std::int32_t* const responses = work.data() + sizes.totals;
  std::int32_t* const grid = responses + sizes.responses;

  std::uint32_t channel_in_grid = max_channels;
  for (std::size_t m = 0; m < measures.size();) {
    if (has_lone_guards_at(m)) {
      measure_guards(framing, samples, measures[m], &codes[m]);
      m += 3;
      continue;
    }
    const Series& series = measures[m].series;
    const Filter& filter = measures[m].filter;
    if (series.is_spectral() && channel_in_grid != series.channel) {
      channel_in_grid = series.channel;
      detail::fill_spectrogram(spectrogram, samples, series.channel, responses, grid);
    }
    if (m == 0 || series != measures[m - 1].series) {
      if (series.is_spectral()) {
        add_up_frames(spectrogram, grid, series, totals);
      } else {
        add_up_samples(framing, samples, series, totals);
      }
    }
    std::size_t last = m;
    std::size_t first = max_length;
    std::size_t end = 0;
    for (; last < measures.size() && measures[last].series == series &&
           measures[last].filter == filter;
         ++last) {
      first = std::min<std::size_t>(first, measures[last].first);
      end = std::max<std::size_t>(end, measures[last].first + measures[last].count);
    }
    respond(filter, totals, first, end, responses);
    for (; m < last; ++m) codes[m] = pooled(measures[m], responses);
  }
}

}  // namespace polycirc
