#include "assemble.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

#include "support/error.hpp"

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
    return std::tie(candidates[a].type, candidates[a].comparison, candidates[a].position, a) <
           std::tie(candidates[b].type, candidates[b].comparison, candidates[b].position, b);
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

/// The planes that sliding tables read, and the pins renumbered to suit.
std::vector<BitPlane> keep_used_planes(const TableNetwork::Parts& parts,
                                       std::span<const BitPlane> candidates,
                                       std::vector<std::uint32_t>& pins) {
  const std::uint32_t size = parts.slide.plane_bits();
  std::map<std::uint32_t, std::uint32_t> numbers;
  for (std::size_t i = 0; i < parts.pins.size(); ++i) numbers[parts.pins[i] / size] = 0;
  std::vector<BitPlane> planes;
  for (auto& [plane, number] : numbers) {
    number = static_cast<std::uint32_t>(planes.size());
    planes.push_back(candidates[plane]);
  }
  for (std::size_t i = 0; i < parts.pins.size(); ++i)
    pins.push_back(numbers[parts.pins[i] / size] * size + parts.pins[i] % size);
  return planes;
}

/// A counter of training as one for devices, with the same weight.
int narrowed(int counter, const TableNetwork& network, CounterFormat format) {
  if (network.is_wide()) return counter >> (WiringOptimiser::wide_counter_bits - format.bits());
  // In whole steps. Rounding down keeps its sign, and so does saturating.
  return counter >> std::countr_zero(unsigned{WiringOptimiser::full_step});
}

void add_class(const NetworkSlice& slice, std::uint32_t class_index, JoinedNetwork& whole) {
  const TableNetwork& network = slice.network();
  const std::size_t table_bytes = network.parts().entries.size() / network.table_count();
  const std::size_t table_weights = network.weight_count() / network.table_count();
  std::size_t weights = whole.pins.size() / network.fan_in() * table_weights;
  const std::uint32_t first = network.first_table(class_index);
  for (std::uint32_t t = first; t < first + network.class_size(class_index); ++t) {
    for (unsigned k = 0; k < network.fan_in(); ++k) whole.pins.push_back(network.pin(t, k));
    for (const std::uint8_t eight : network.parts().entries.subspan(t * table_bytes, table_bytes))
      whole.entries.push_back(eight);
    whole.counters.resize(whole.format.bytes_for(weights + table_weights));
    for (const int counter : slice.counters().subspan(t * table_weights, table_weights))
      whole.format.write(whole.counters, weights++, narrowed(counter, network, whole.format));
  }
}

}  // namespace

JoinedNetwork::JoinedNetwork(const NetworkSlices& slices, CounterFormat counter_format)
    : format(counter_format), parts(slices[0]->network().parts()) {
  const TableNetwork& first = slices[0]->network();
  for (std::uint32_t c = 0; c < first.class_count(); ++c) {
    for (const auto& slice : slices) {
      if (c == 0 || !first.is_wide()) add_class(*slice, c, *this);
    }
    class_ends.push_back(static_cast<std::uint32_t>(pins.size() / first.fan_in()));
  }
  parts.class_ends = std::span<const std::uint32_t>(class_ends);
  parts.pins = std::span<const std::uint32_t>(pins);
  parts.entries = entries;
}

StoredModel assemble_model(TableNetwork::Parts parts, std::span<const std::uint8_t> counters,
                           const ModelSurroundings& surroundings) {
  std::optional<PlaneEncoder> image = surroundings.encoder.plane_encoder();
  Wiring wiring;
  std::vector<BitPlane> planes;
  if (image) {
    planes = keep_used_planes(parts, image->planes, wiring.pins);
    image->planes = planes;
  } else {
    wiring = keep_used_bits(parts.pins, surroundings.encoder.bits);
  }
  parts.input_bits = image ? image->bit_count() : static_cast<std::uint32_t>(wiring.bits.size());
  parts.pins = std::span<const std::uint32_t>(wiring.pins);

  std::vector<Feature> features;
  std::vector<std::string_view> column_names;
  for (const NamedFeature& feature : surroundings.encoder.features) {
    features.push_back(feature.coding);
    column_names.emplace_back(feature.name);
  }
  for (const NamedFeature& feature : surroundings.encoder.features) {
    column_names.insert(column_names.end(), feature.categories.begin(), feature.categories.end());
  }
  const std::vector<std::string_view> class_names(surroundings.classes.begin(),
                                                  surroundings.classes.end());
  if (!surroundings.keep_counters) counters = {};

  return StoredModel(
      {.row_bytes = surroundings.encoder.row_bytes(),
       .bits = wiring.bits,
       .network = expect(TableNetwork::create(parts)),
       .learning_state = LearningState{surroundings.counter_format, surroundings.margin, counters,
                                       surroundings.head_starts},
       .features = features,
       .image_shape = surroundings.image_shape,
       .column_names = column_names,
       .label_name = surroundings.label_name,
       .class_names = class_names,
       .dropped_columns = surroundings.encoder.dropped_columns,
       .others = {&surroundings.head, 1},
       .planes = image});
}

}  // namespace polycirc::host
