#include "tests/support/signal_models.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "stages/test_rows.hpp"
#include "support/error.hpp"

namespace polycirc::test {
namespace {

Measure random_measure(const SignalRecipe& recipe, const FrontEnd& front_end, std::uint32_t index,
                       Random& random) {
  const auto below = [&](std::uint32_t bound) {
    return static_cast<std::uint16_t>(random.below(bound));
  };
  using Kind = Series::Kind;
  Measure measure{.series = {below(recipe.framing.channels)}, .pool = static_cast<Pool>(index % 6)};
  if (recipe.frames > 0 && index % 4 < 2) {
    measure.series.kind = index % 4 == 0 ? Kind::band : Kind::cepstrum;
    measure.series.other = below(front_end.spectrogram.bands());
  } else if (index % 5 < 2) {
    measure.series.kind = index % 5 == 0 ? Kind::sum : Kind::difference;
    measure.series.other = below(recipe.framing.channels);
  }
  if (recipe.framing.channels >= 3 && index % 7 == 3) measure.series = {0, Kind::length, 0x101};
  const std::uint32_t length = front_end.length_of(measure.series);
  Filter& filter = measure.filter;
  const std::uint32_t taps = 1U + below(std::min(length, recipe.most_taps));
  for (std::uint32_t k = 0; k < taps; ++k)
    filter.taps.at(k) = static_cast<std::int8_t>(below(7) - 3);
  if (filter.gain() == 0) filter.taps[0] = -1;
  filter.width = static_cast<std::uint16_t>(1 + below(std::min(length / taps, 9U)));
  filter.step_bits = static_cast<std::uint8_t>(below(3));
  filter.shift = static_cast<std::uint8_t>(below(4));
  const std::uint32_t responses = filter.responses(length);
  measure.count = static_cast<std::uint16_t>(below(2) == 0 ? responses : 1U + below(responses));
  measure.first = below(responses - measure.count + 1);
  while (!measure.is_bounded()) ++filter.shift;
  measure.cut = measure.pool >= Pool::above ? below(2000) - 1000 : 0;
  return measure;
}

}  // namespace

host::StoredModel model_reading(std::span<const EncodedBit> bits, std::uint32_t row_bytes,
                                const SignalRecipe& recipe,
                                const std::optional<FrontEnd>& front_end,
                                std::span<const ModelSection> stages) {
  const auto count = static_cast<std::uint32_t>(bits.size());
  const std::uint32_t tables = recipe.weight_bits == 0 ? (count + 5) / 6 : (count + 1) / 2;
  const host::StoredModel plain = random_model({.bits = count,
                                                .class_sizes = {tables, tables, tables},
                                                .fan_in = 2,
                                                .weight_bits = recipe.weight_bits,
                                                .seed = recipe.seed});
  TableNetwork::Parts parts = plain->network().parts();
  std::vector<std::uint32_t> pins(parts.pins.size());
  for (std::uint32_t pin = 0; pin < pins.size(); ++pin) pins[pin] = pin % count;
  parts.pins = std::span<const std::uint32_t>(pins);

  const auto [width, height, depth] = recipe.picture;
  const std::vector<Feature> channels =
      width > 0
          ? std::vector(std::size_t{width} * height * depth, Feature{.type = FeatureType::u8})
          : std::vector(recipe.framing.channels, Feature{.type = FeatureType::i16, .exponent = 3});
  std::vector<std::string_view> names(awkward_names.rbegin(), awkward_names.rend());
  names.resize(width > 0 ? 0 : channels.size());
  const std::vector<std::string_view> classes = {"c0", "c1", "c2"};
  return host::StoredModel({.row_bytes = row_bytes,
                            .bits = bits,
                            .network = host::expect(TableNetwork::create(parts)),
                            .learning_state = !stages.empty() && stages.back().tag == "EVNT"
                                                  ? std::nullopt
                                                  : plain->learning_state(),
                            .features = channels,
                            .image_shape = recipe.picture,
                            .column_names = names,
                            .label_name = "label",
                            .class_names = classes,
                            .front_end = front_end,
                            .others = stages});
}

SpectrogramArrays::SpectrogramArrays(std::uint32_t frame_bits, std::uint32_t frames,
                                     std::uint32_t band_bits)
    : shape{frame_bits, frames, band_bits} {
  if (frames == 0) {
    shape = {};
    return;
  }
  for (std::uint32_t b = 0; b < shape.bands() + 2; ++b)
    edges.push_back(static_cast<std::uint16_t>(b * shape.frame_size() / 2 / (shape.bands() + 1)));
  for (std::uint32_t i = 0; i <= shape.frame_size() / 4; ++i)
    sines.push_back(static_cast<std::uint16_t>(
        std::lround(32768 * std::sin(2 * std::numbers::pi * i / shape.frame_size()))));
  shape.edges = edges;
  shape.sines = sines;
}

host::StoredModel signal_model(const SignalRecipe& recipe) {
  Random random(recipe.seed);
  const SpectrogramArrays arrays(recipe.frame_bits, recipe.frames, recipe.frame_bits - 2);
  FrontEnd front_end{recipe.framing, arrays.shape, {}};
  std::vector<Measure> measures;
  while (measures.size() < recipe.measures) {
    Measure measure =
        random_measure(recipe, front_end, static_cast<std::uint32_t>(measures.size()), random);
    if (measures.size() % 7 == 6) {  // it shares the last one's filter
      measure = {measures.back().series, measures.back().filter, measure.pool,
                 measures.back().first, measures.back().count};
    }
    measures.push_back(measure);
  }
  if (recipe.has_lone_guards) {
    const auto last = static_cast<std::uint16_t>(recipe.framing.channels - 1);
    std::erase_if(measures, [&](const Measure& measure) { return measure.series == Series{last}; });
    std::ranges::copy(guards_of(last, recipe.framing.length), std::back_inserter(measures));
  }
  std::ranges::sort(measures);
  front_end.measures = measures;
  host::expect(front_end.check());

  constexpr std::uint32_t probed = 4;
  const std::size_t size = recipe.framing.row_bytes();
  Random signals(0);
  const std::vector<std::uint8_t> rows = hw::signal_rows(recipe.framing, probed, signals);
  std::vector<std::int32_t> work(front_end.work_words());
  std::vector<std::int32_t> codes(measures.size());
  std::vector<EncodedBit> bits;
  for (std::uint32_t r = 0; r < probed; ++r) {
    front_end.run(std::span(rows).subspan(r * size, size), work, codes);
    for (std::uint32_t m = 0; m < codes.size(); ++m)
      bits.push_back(
          {4 * m, FeatureType::i32, r == 0 ? Comparison::greater : Comparison::equal, codes[m]});
  }

  return model_reading(bits, 4 * static_cast<std::uint32_t>(measures.size()), recipe, front_end,
                       {});
}

std::vector<SignalRecipe> framings_to_test() {
  return {{},
          {.framing = {.channels = 1, .capacity = 16, .hop = 16, .length = 16},
           .measures = 12,
           .weight_bits = 2},
          {.framing = {.channels = 2, .capacity = 9, .hop = 13, .length = 9},
           .measures = 12,
           .has_lone_guards = true},
          {.framing = {.channels = 3, .capacity = 50, .length = 21},
           .weight_bits = 3,
           .has_lone_guards = true},
          {.framing = {.channels = 1, .capacity = 32, .length = 32, .fitting = Fitting::repeat},
           .measures = 12,
           .has_lone_guards = true}};
}

}  // namespace polycirc::test
