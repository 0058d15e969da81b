#include <fmt/ranges.h>

#include "front_end.hpp"

namespace polycirc::host {
namespace {

/// In the order of `Pool`.
constexpr std::array<std::string_view, 6> pool_functions = {"sum",    "absolute_sum", "highest",
                                                            "lowest", "above",        "crossings"};

/// "t[16] - 2u * t[8] + t[0]"
std::string sum_of_totals(const Filter& filter) {
  std::string sum;
  for (std::uint32_t k = filter.tap_count() + 1; k-- > 0;) {
    const int factor = filter.factor(k);
    if (factor == 0) continue;
    sum += factor < 0 ? (sum.empty() ? "0u - " : " - ") : (sum.empty() ? "" : " + ");
    if (std::abs(factor) > 1) sum += fmt::format("{}u * ", std::abs(factor));
    sum += fmt::format("t[{}]", k * filter.width);
  }
  return sum;
}

std::string adding_up(const Series& series) {
  switch (series.kind) {
    case Series::Kind::channel:
      return fmt::format("add_up_channel(row, {}, totals)", series.channel);
    case Series::Kind::band: return fmt::format("add_up_band(grid, {}, totals)", series.other);
    case Series::Kind::cepstrum:
      return fmt::format("add_up_cepstrum(grid, {}, totals)", series.other);
    case Series::Kind::length:
      return fmt::format("add_up_length(row, {}, totals)", fmt::join(series.axes(), ", "));
    case Series::Kind::sum:
    case Series::Kind::difference: break;
  }
  return fmt::format("add_up_pair(row, {}, {}, {}, totals)", series.channel, series.other,
                     series.kind == Series::Kind::sum ? 1 : -1);
}

/// Writes `measure` as a call for each run of measures, since compilers are slow over one long
/// function.
class MeasureWriter {
 public:
  MeasureWriter(const Model& model, text::Templates& values)
      : namer_(model), measures_(namer_.front_end().measures), values_(values) {}

  void write() {
    constexpr std::size_t most_in_a_function = 200;
    std::optional<std::uint16_t> channel_in_grid;
    for (std::size_t m = 0; m < measures_.size();) {
      const Series& series = measures_[m].series;
      if (namer_.front_end().has_lone_guards_at(m)) {
        values_.flag("guards").set("GUARD_SHIFT", measures_[m].filter.shift);
        calls_.add("  measure_guards(row, {}, measures + {}); /* {} */", series.channel, 4 * m,
                   text::comment_text(namer_.name(series)));
        m += 3;
        continue;
      }
      values_.flag("filters").flag("in_time", !series.is_spectral());
      if (series.is_spectral() && std::exchange(channel_in_grid, series.channel) != series.channel)
        calls_.add("  fill_grid(row, {}, r, grid);", series.channel);
      if (m == 0 || series != measures_[m - 1].series)
        calls_.add("  {}; /* {} */", adding_up(series), text::comment_text(namer_.name(series)));
      calls_.add("  measures_from_{}(totals, r, measures);", m);
      functions_.add(
          "SHARED void measures_from_{}(const uint32_t *totals, int32_t *r, uint8_t *measures) {{",
          m);
      for (const std::size_t end = std::min(m + most_in_a_function, measures_.size());
           m < end && measures_[m].series == series;)
        m = write_filter(m);
      functions_.add("}}\n");
    }
    values_.set("SERIES", functions_.text()).set("MEASURING", calls_.text());
  }

 private:
  /// Returns the end of the measures that share this one's filter.
  std::size_t write_filter(std::size_t m) {
    const Measure& head = measures_[m];
    std::size_t end = m;
    std::uint32_t first = head.first;
    std::uint32_t last = 0;
    for (; end < measures_.size() && sharing_between(head, measures_[end]) == Sharing::filter;
         ++end) {
      first = std::min<std::uint32_t>(first, measures_[end].first);
      last = std::max<std::uint32_t>(last, measures_[end].first + measures_[end].count);
    }
    functions_.add("  FILTER({}, {}, {}, {}, {});", first << head.filter.step_bits, last - first,
                   1U << head.filter.step_bits, sum_of_totals(head.filter), head.filter.shift);
    for (; m < end; ++m) {
      const Measure& measure = measures_[m];
      const std::string_view pool = pool_functions.at(static_cast<std::size_t>(measure.pool));
      values_.flag(std::string(pool));
      functions_.add("  pool_{}(measures + {}, r + {}, r + {}{}); /* {} */", pool, 4 * m,
                     measure.first - first, measure.first - first + measure.count,
                     measure.pool >= Pool::above ? fmt::format(", {}", c_literal(measure.cut)) : "",
                     text::comment_text(namer_.name(measure)));
    }
    return end;
  }

  MeasureNamer namer_;
  std::span<const Measure> measures_;
  text::Templates& values_;
  text::Lines functions_;
  text::Lines calls_;
};

void set_spectrogram(const Spectrogram& shape, text::Templates& values) {
  values.flag("spectral")
      .set("FRAME_BITS", shape.frame_bits)
      .set("FRAMES", shape.frames)
      .set("BAND_BITS", shape.band_bits)
      .set("SPECTROGRAM_ARRAYS",
           array_of("EDGE", shape.edges.size(), [&](auto i) { return shape.edges[i]; }) +
               array_of("SINE", shape.sines.size(), [&](auto i) { return shape.sines[i]; }));
}

}  // namespace

void FrontEndStage::write_c(CSource& source) const {
  const FrontEnd front_end = FrontEnd::of(source.model).value();
  const auto [totals, responses, grid] = front_end.work_sizes();
  text::Templates own = source.scope();
  own.flag("lengths", has_lengths(front_end)).set("TOTALS", totals).set("RESPONSES", responses);
  if (is_spectral_) set_spectrogram(front_end.spectrogram, own);
  MeasureWriter(source.model, own).write();
  source.values.add("STAGES", own.fill("front_end.c"));
  source.before_encoder +=
      fmt::format("  uint8_t measures[{}];\n  measure(row, measures);\n  row = measures;\n",
                  4 * front_end.measures.size());
}

}  // namespace polycirc::host
