// A front end in its user's terms.

#include <fmt/ranges.h>

#include <cmath>
#include <numeric>

#include "front_end.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

std::string_view time_noun(const Series& series) {
  return series.is_spectral() ? "frame" : "sample";
}

}  // namespace

std::string MeasureNamer::channel_name(std::uint32_t channel) const {
  const std::string_view given = model_.feature_name(channel);
  return given.empty() ? fmt::format("channel {}", channel + 1) : std::string(given);
}

/// Codes are added, so a channel on a finer scale counts for more.
std::string MeasureNamer::second_term(const Series& series) const {
  const int finer = model_.feature_count() == 0 ? 0
                                                : model_.feature(series.other).exponent -
                                                      model_.feature(series.channel).exponent;
  return (finer == 0 ? "" : fmt::format("{:g} ", std::ldexp(1.0, finer))) +
         channel_name(series.other);
}

std::string MeasureNamer::name(const Series& series) const {
  std::string channel = channel_name(series.channel);
  switch (series.kind) {
    case Series::Kind::channel: return channel;
    case Series::Kind::sum: return channel + " + " + second_term(series);
    case Series::Kind::difference: return channel + " - " + second_term(series);
    case Series::Kind::length:
      return fmt::format("length of ({}, {}, {})", channel, channel_name(series.axes()[1]),
                         channel_name(series.axes()[2]));
    case Series::Kind::cepstrum: return fmt::format("{}, cepstrum {}", channel, series.other);
    case Series::Kind::band: break;
  }
  const Spectrogram& shape = front_end_.spectrogram;
  const std::optional<double> rate = rate_hz(front_end_.framing);
  const double bin = rate.value_or(1) / shape.frame_size();
  return fmt::format("{}, {:.4g} to {:.4g} {}", channel, bin * shape.edges[series.other],
                     bin * shape.edges[series.other + 2U], rate ? "Hz" : "cycles a sample");
}

std::string MeasureNamer::name(const Series& series, const Filter& filter) {
  const auto named = std::ranges::find(named_taps, filter.taps, &NamedTaps::taps);
  const std::string noun =
      named != named_taps.end()
          ? std::string(named->name)
          : fmt::format("shape ({:d})",
                        fmt::join(std::span(filter.taps).first(filter.tap_count()), " "));
  return filter.width == 1 ? noun
                           : fmt::format("{} over {} {}s", noun, filter.width, time_noun(series));
}

std::string MeasureNamer::name(const Measure& measure) const {
  const Filter& filter = measure.filter;
  const std::string what = name(measure.series, filter);
  const double cut = response_unit(measure).value_of(measure.cut);
  std::string text = name(measure.series) + ": ";
  switch (measure.pool) {
    case Pool::sum: text += (measure.count == 1 ? "" : "mean ") + what; break;
    case Pool::absolute_sum: text += "mean absolute " + what; break;
    case Pool::maximum: text += "highest " + what; break;
    case Pool::minimum: text += "lowest " + what; break;
    case Pool::above: text += fmt::format("share of {} above {:.3g}", what, cut); break;
    case Pool::crossings: text += fmt::format("times that {} crosses {:.3g}", what, cut); break;
  }
  if (measure.count == filter.responses(front_end_.length_of(measure.series))) return text;
  const std::uint32_t start = std::uint32_t{measure.first} << filter.step_bits;
  const std::uint32_t end = start + ((measure.count - 1U) << filter.step_bits) + filter.span();
  const std::string_view noun = time_noun(measure.series);
  return text + (end == start + 1 ? fmt::format(", at {} {}", noun, end)
                                  : fmt::format(", in {}s {} to {}", noun, start + 1, end));
}

Unit MeasureNamer::response_unit(const Measure& measure) const {
  const Series& series = measure.series;
  const double scale = std::ldexp(1.0, measure.filter.shift) / measure.filter.width;
  constexpr double decibels_an_octave = 3.0103;
  if (series.is_spectral()) return {scale * decibels_an_octave / 256};
  if (model_.feature_count() == 0) return {scale};
  const Feature coding = model_.feature(series.channel);
  if (series.kind == Series::Kind::length) return {std::ldexp(scale, -coding.exponent)};
  const int taps = std::accumulate(measure.filter.taps.begin(), measure.filter.taps.end(), 0);
  const std::int64_t other =
      series.kind == Series::Kind::channel ? 0 : model_.feature(series.other).offset;
  const double offset = static_cast<double>(coding.offset) +
                        static_cast<double>(other) * (series.kind == Series::Kind::sum ? 1 : -1);
  return {std::ldexp(scale, -coding.exponent), std::ldexp(offset * taps, -coding.exponent)};
}

Unit MeasureNamer::unit(const Measure& measure) const {
  const Unit response = response_unit(measure);
  switch (measure.pool) {
    case Pool::sum: return {response.scale / measure.count, response.offset};
    case Pool::absolute_sum: return {response.scale / measure.count};
    case Pool::above: return {1.0 / measure.count};
    case Pool::crossings: return {};
    case Pool::maximum:
    case Pool::minimum: break;
  }
  return response;
}

void FrontEndStage::name_codes(std::vector<Code>& codes) const {
  const MeasureNamer namer(*origin.model);
  codes.clear();
  for (const Measure& measure : namer.front_end().measures) {
    const Series& series = measure.series;
    Code& code = codes.emplace_back(Code{namer.name(measure),
                                         4 * static_cast<std::uint32_t>(codes.size()),
                                         {.type = FeatureType::i32},
                                         namer.unit(measure),
                                         {series.channel}});
    if (series.kind == Series::Kind::sum || series.kind == Series::Kind::difference)
      code.features.push_back(series.other);
    if (series.kind == Series::Kind::length)
      code.features.insert(code.features.end(), {series.axes()[1], series.axes()[2]});
  }
}

void FrontEndStage::describe(Description& description) const {
  description.keys.emplace_back("measures", static_cast<std::int64_t>(measures_.size()));
  description.lines.push_back({"measures", with_commas(measures_.size()) + ", which --json lists"});
  description.values.flag("measures")
      .flag("repeats", framing_.fitting == Fitting::repeat)
      .set("MEASURES", measures_.size())
      .set("LENGTH", framing_.length);
}

}  // namespace polycirc::host
