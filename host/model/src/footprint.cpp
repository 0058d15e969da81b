#include "model/footprint.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "polycirc/stages/heads.hpp"
#include "text/description.hpp"

namespace polycirc::host {
namespace {

Footprint footprint_of_encoder(const Model& model) {
  std::optional<FrontEndCost> front_end;
  if (const auto measuring = FrontEnd::of(model)) front_end = cost_of(*measuring);
  if (const auto image = model.encoder().planes()) return {model.class_count(), *image, front_end};
  return {model.encoder().row_bytes(), model.class_count(), text::encoded_bits(model), front_end};
}

}  // namespace

Footprint::Footprint(std::uint32_t row_size, std::uint32_t class_count,
                     std::span<const EncodedBit> bits,
                     const std::optional<FrontEndCost>& front_end_cost)
    : row_bytes(row_size), classes(class_count), front_end(front_end_cost) {
  std::map<std::pair<FeatureType, Comparison>, Kind, std::greater<>> by_kind;
  std::set<std::uint32_t> positions;
  for (const EncodedBit& bit : bits) {
    Kind& kind = by_kind.try_emplace({bit.type, bit.comparison}, Kind{bit.type, bit.comparison})
                     .first->second;
    const bool greater = bit.comparison == Comparison::greater;
    ++kind.bits;
    if (!greater || positions.insert(bit.position).second) ++kind.codes;
    // A threshold's trailing ones make those bits of the code irrelevant.
    const auto steps = static_cast<std::uint64_t>(bit.threshold - lowest(bit.type));
    const unsigned inputs =
        8 * size_bytes(bit.type) - (greater ? static_cast<unsigned>(std::countr_one(steps)) : 0);
    // A measure's top bits only repeat its sign, and its thresholds share the test of those below.
    const unsigned most_for_a_measure = std::abs(bit.threshold) < 256 ? 10 : 16;
    ++bits_by_inputs[front_end ? std::min(inputs, most_for_a_measure) : inputs];
  }
  for (const auto& entry : by_kind) kinds.push_back(entry.second);
}

Footprint::Footprint(std::uint32_t class_count, const PlaneEncoder& image,
                     const std::optional<FrontEndCost>& front_end_cost)
    : row_bytes(image.row_bytes()),
      classes(class_count),
      front_end(front_end_cost),
      kinds{{image.type, Comparison::greater, image.bit_count()}},
      planes(static_cast<std::uint32_t>(image.planes.size())),
      contrast_planes(planes - static_cast<std::uint32_t>(std::ranges::count(
                                   image.planes, Contrast::none, &BitPlane::contrast))) {}

Footprint::Footprint(const Model& model, bool learner) : Footprint(footprint_of_encoder(model)) {
  const TableNetwork& network = model.network();
  weight_bits = network.parts().weight_bits;
  fan_in = network.fan_in();
  slide = network.slide();
  tables_per_class = network.largest_class();
  counter_bits = learner ? model.learning_state().value().format.bits() : 0;
  decides = head_of<DecisionHead>(model).has_value();
}

Footprint Footprint::with(const NetworkShape& shape) const {
  Footprint shaped = *this;
  static_cast<NetworkShape&>(shaped) = shape;
  return shaped;
}

std::uint64_t Footprint::bits() const {
  std::uint64_t all = 0;
  for (const Kind& kind : kinds) all += kind.bits;
  return slide.slides() ? all : std::min(all, pins());
}

unsigned Footprint::feature_bytes() const {
  return size_bytes(kinds.at(0).type);
}

std::uint64_t Footprint::entry_bytes() const {
  return tables() *
         (is_wide() ? layout().entry_bytes() << fan_in : TableNetwork::table_bytes(fan_in));
}

}  // namespace polycirc::host
