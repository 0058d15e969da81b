#include "polycirc/diagram/bundles.hpp"

#include <algorithm>

#include "polycirc/limits.hpp"
#include "polycirc/require.hpp"

namespace polycirc {

Result<Bundles> Bundles::create(std::span<const Bundle> list, Arena& arena) {
  constexpr std::uint64_t most = limits::diagram_wires;
  if (list.size() > most) return Status::past_limit;
  const std::span<Extent> extents = arena.take<Extent>(list.size());
  if (arena.exhausted()) return Status::out_of_memory;

  Bundles earlier;
  earlier.extents_ = extents;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const Bundle& bundle = list[i];
    if (!std::all_of(bundle.parts.begin(), bundle.parts.end(),
                     [&](WireType part) { return earlier.knows(part); })) {
      return Status::invalid_argument;
    }
    const Extent once = earlier.extent(bundle.parts);
    const std::uint64_t nodes = once.plain_wires + once.bundles;
    if (nodes > most || nodes * bundle.repeat > most) return Status::past_limit;
    extents[i] = {once.plain_wires * bundle.repeat, once.bundles * bundle.repeat + 1};
    earlier.list_ = list.first(i + 1);
  }
  return earlier;
}

bool Bundles::knows(WireType type) const {
  return !is_bundle(type) || type.id - first_id < list_.size();
}

Bundles::Extent Bundles::extent(WireType type) const {
  return is_bundle(type) ? extents_[index_of(type)] : Extent{};
}

Bundles::Extent Bundles::extent(std::span<const WireType> types) const {
  Extent total{.plain_wires = 0};
  for (const WireType type : types) {
    total.plain_wires += extent(type).plain_wires;
    total.bundles += extent(type).bundles;
  }
  return total;
}

std::string_view Bundles::name(WireType bundle) const {
  return list_[index_of(bundle)].name;
}

std::uint32_t Bundles::part_count(WireType bundle) const {
  const Bundle& found = list_[index_of(bundle)];
  return static_cast<std::uint32_t>(found.parts.size()) * found.repeat;
}

WireType Bundles::part(WireType bundle, std::uint32_t index) const {
  require(index < part_count(bundle));
  const std::span<const WireType> parts = list_[index_of(bundle)].parts;
  return parts[index % parts.size()];
}

std::size_t Bundles::index_of(WireType bundle) const {
  require(is_bundle(bundle) && knows(bundle));
  return bundle.id - first_id;
}

}  // namespace polycirc
