#include "host/train/assemble.hpp"

#include <algorithm>
#include <tuple>

#include "host/support/error.hpp"

namespace polycirc::host {
namespace {

struct Wiring {
  std::vector<EncodedBit> bits;
  std::vector<std::uint32_t> pins;
};

Wiring keep_used_bits(const IndexSpan& pins, std::span<const EncodedBit> candidates) {
  std::vector<std::uint32_t> used(pins.size());
  for (std::size_t i = 0; i < pins.size(); ++i) used[i] = pins[i];
  const auto in_file_order = [&](std::uint32_t a, std::uint32_t b) {
    return std::tie(candidates[a].type, candidates[a].comparison, a) <
           std::tie(candidates[b].type, candidates[b].comparison, b);
  };
  std::sort(used.begin(), used.end(), in_file_order);
  used.erase(std::unique(used.begin(), used.end()), used.end());

  Wiring wiring;
  for (const std::uint32_t bit : used) wiring.bits.push_back(candidates[bit]);
  for (std::size_t i = 0; i < pins.size(); ++i) {
    const auto place = std::lower_bound(used.begin(), used.end(), pins[i], in_file_order);
    wiring.pins.push_back(static_cast<std::uint32_t>(place - used.begin()));
  }
  return wiring;
}

/// Saturating keeps each counter's sign, so the tables do not change.
std::vector<std::uint8_t> narrowed_counters(const CounterOptimiser& trained, CounterFormat format) {
  const std::size_t count = trained.get().entry_count();
  std::vector<std::uint8_t> counters(format.bytes_for(count));
  for (std::size_t i = 0; i < count; ++i) format.write(counters, i, trained.counter(i));
  return counters;
}

}  // namespace

StoredModel assemble_model(const CounterOptimiser& trained, const ModelSurroundings& surroundings) {
  TableNetwork::Parts parts = trained.get().parts();
  const Wiring wiring = keep_used_bits(parts.pins, surroundings.encoder.bits);
  parts.input_bits = static_cast<std::uint32_t>(wiring.bits.size());
  parts.pins = std::span(wiring.pins);

  std::uint32_t row_bytes = 0;
  std::vector<Feature> features;
  std::vector<std::string_view> column_names;
  for (const NamedFeature& feature : surroundings.encoder.features) {
    row_bytes += size_bytes(feature.coding.type);
    features.push_back(feature.coding);
    column_names.emplace_back(feature.name);
  }
  for (const NamedFeature& feature : surroundings.encoder.features) {
    column_names.insert(column_names.end(), feature.categories.begin(), feature.categories.end());
  }
  const std::vector<std::string_view> class_names(surroundings.classes.begin(),
                                                  surroundings.classes.end());
  const std::vector<std::uint8_t> counters =
      surroundings.keep_counters ? narrowed_counters(trained, surroundings.counter_format)
                                 : std::vector<std::uint8_t>{};

  return StoredModel(
      {.row_bytes = row_bytes,
       .bits = wiring.bits,
       .network = expect(TableNetwork::create(parts)),
       .learning_state = LearningState{surroundings.counter_format, surroundings.margin, counters},
       .features = features,
       .image_shape = surroundings.image_shape,
       .column_names = column_names,
       .label_name = surroundings.label_name,
       .class_names = class_names});
}

}  // namespace polycirc::host
