#include "polycirc/require.hpp"
#include "signal/samples.hpp"

namespace polycirc {
namespace {

using detail::Samples;

/// The parts of `FrontEnd::run`'s working memory, in words.
struct WorkSizes {
  explicit WorkSizes(const FrontEnd& front_end) {
    const Spectrogram& shape = front_end.spectrogram;
    for (const Measure& measure : front_end.measures) {
      totals = std::max(totals, front_end.length_of(measure.series) + 1);
      if (measure.series.is_spectral()) grid = shape.frames * shape.bands();
    }
    responses = std::max(totals, grid > 0 ? shape.frame_size() : 0);
  }

  std::uint32_t totals = 0;
  /// A frame is transformed here too.
  std::uint32_t responses = 0;
  std::uint32_t grid = 0;
};

/// Running totals wrap, which the differences between them undo.
template <class Next>
void add_up(std::uint32_t length, std::uint32_t* totals, Next next) {
  std::uint32_t total = totals[0] = 0;
  for (std::uint32_t i = 0; i < length; ++i)
    totals[i + 1] = total += static_cast<std::uint32_t>(next(i));
}

void add_up_samples(const Framing& framing, const Samples& samples, const Series& series,
                    std::uint32_t* totals) {
  const int sign = series.kind == Series::Kind::difference ? -1
                   : series.kind == Series::Kind::sum      ? 1
                                                           : 0;
  if (sign == 0 && framing.is_windowed())
    return add_up(framing.length, totals,
                  [samples, series](std::uint32_t i) { return samples.at(i, series.channel); });
  detail::EvenSteps steps{framing.fitting == Fitting::stretch ? samples.count : framing.length,
                          framing.length};
  add_up(framing.length, totals, [&](std::uint32_t /*i*/) {
    if (steps.at == samples.count) steps.at = 0;
    const std::uint32_t at = steps.at;
    steps.advance();
    return samples.at(at, series.channel) + sign * samples.at(at, series.other);
  });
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

std::uint32_t FrontEnd::work_words() const {
  const WorkSizes sizes(*this);
  return sizes.totals + sizes.responses + sizes.grid;
}

void FrontEnd::run(Row row, std::span<std::int32_t> work, std::span<std::int32_t> codes) const {
  const WorkSizes sizes(*this);
  require(row.size() == framing.row_bytes() && codes.size() == measures.size() &&
          work.size() >= sizes.totals + sizes.responses + sizes.grid);
  const Samples samples(framing, row);
  auto* const totals = reinterpret_cast<std::uint32_t*>(work.data());
  std::int32_t* const responses = work.data() + sizes.totals;
  std::int32_t* const grid = responses + sizes.responses;

  std::uint32_t channel_in_grid = max_channels;
  for (std::size_t m = 0; m < measures.size();) {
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
