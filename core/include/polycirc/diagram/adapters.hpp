#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/diagram/builder.hpp"
#include "polycirc/diagram/bundles.hpp"
#include "polycirc/diagram/compose.hpp"

// Between diagrams with bundles and those without (Wilson's thesis, chapter 6). Bundles may nest
// to any depth: these work from stacks in the arena.

namespace polycirc {
namespace detail {

struct TypedWire {
  Wire wire;
  WireType type;
};

/// Every type in some bracketings, plain or not.
inline std::uint64_t node_count(const Bundles& bundles, std::span<const WireType> types) {
  const Bundles::Extent extent = bundles.extent(types);
  return extent.plain_wires + extent.bundles;
}

/// Calls `visit(typed wire)` on each bundle and then on its parts, from left to right. For a
/// bundle it returns the wires of those parts. The types come in on wires 0, 1, ...
template <class Visit>
void walk_down(const Bundles& bundles, std::span<const WireType> types, std::span<TypedWire> stack,
               Visit visit) {
  std::size_t height = 0;
  for (auto i = static_cast<std::uint32_t>(types.size()); i-- > 0;)
    stack[height++] = {{i}, types[i]};
  while (height > 0) {
    const TypedWire top = stack[--height];
    const Targets parts = visit(top);
    if (!Bundles::is_bundle(top.type)) continue;
    for (std::uint32_t i = bundles.part_count(top.type); i-- > 0;) {
      stack[height++] = {parts[i], bundles.part(top.type, i)};
    }
  }
}

/// The room that `canonical_adapter` works in.
template <Signature Base>
struct AdapterWork {
  AdapterWork(const Bundled<Base>& signature, std::span<const WireType> from,
              std::span<const WireType> to, Arena& arena) {
    const Bundles& bundles = signature.bundles;
    const std::uint64_t to_nodes = node_count(bundles, to);
    const std::uint64_t unpacks = bundles.extent(from).bundles;
    size = {from.size(), unpacks + bundles.extent(to).bundles, unpacks + to_nodes - to.size(),
            to.size()};
    stack = arena.take<TypedWire>(std::max(node_count(bundles, from), to_nodes));
    plain = arena.take<TypedWire>(bundles.extent(from).plain_wires);
    wanted = arena.take<WireType>(to_nodes);
  }

  DiagramSize size;
  std::span<TypedWire> stack;
  std::span<TypedWire> plain;
  std::span<WireType> wanted;
};

/// The size of `flatten(diagram)`, and how many plain wires its own wires stand for.
struct FlatSize {
  DiagramSize diagram;
  std::uint64_t plain_wires = 0;
};

template <Signature Base>
FlatSize flat_size(const Diagram<Bundled<Base>>& diagram) {
  using Kind = typename Bundled<Base>::Kind;
  const Bundles& bundles = diagram.signature().bundles;
  FlatSize size;
  size.plain_wires = size.diagram.inputs = bundles.extent(diagram.input_types()).plain_wires;
  size.diagram.outputs = bundles.extent(diagram.output_types()).plain_wires;
  diagram.for_each_box([&](const auto& box, std::span<const Wire> sources, Targets targets) {
    if (box.kind == Kind::pack) size.plain_wires += bundles.extent(box.bundle).plain_wires;
    if (box.kind != Kind::base) return;
    ++size.diagram.boxes;
    size.diagram.sources += sources.size();
    size.plain_wires += targets.count;
  });
  return size;
}

}  // namespace detail

/// The arena that `canonical_adapter` takes.
template <Signature Base>
[[nodiscard]] std::size_t canonical_adapter_bytes(const Bundled<Base>& signature,
                                                  std::span<const WireType> from,
                                                  std::span<const WireType> to) {
  Arena meter;
  const detail::AdapterWork<Base> work(signature, from, to, meter);
  return meter.bytes_needed() + DiagramBuilder<Bundled<Base>>::bytes_needed(work.size);
}

/// The one adapter between two bracketings of the same plain wires: it unpacks everything, then
/// packs again. Different numbers of wires are a `size_mismatch`, and different types an
/// `invalid_argument`.
template <Signature Base>
Result<Diagram<Bundled<Base>>> canonical_adapter(const Bundled<Base>& signature,
                                                 std::span<const WireType> from,
                                                 std::span<const WireType> to, Arena& arena) {
  using G = Bundled<Base>;
  const Bundles& bundles = signature.bundles;
  if (bundles.extent(from).plain_wires != bundles.extent(to).plain_wires) {
    return Status::size_mismatch;
  }
  const detail::AdapterWork<Base> work(signature, from, to, arena);
  DiagramBuilder<G> builder(signature, work.size, arena);
  if (arena.exhausted()) return Status::out_of_memory;

  for (const WireType type : from) builder.input(type);
  std::size_t plain_count = 0;
  detail::walk_down(bundles, from, work.stack, [&](detail::TypedWire node) {
    if (Bundles::is_bundle(node.type)) return builder.add(G::unpack(node.type), {node.wire});
    work.plain[plain_count++] = node;
    return Targets{};
  });
  auto next = work.wanted.begin();
  detail::walk_down(bundles, to, work.stack, [&](detail::TypedWire node) {
    *next++ = node.type;
    return Targets{};
  });

  // Backwards, a bundle comes just after its parts, which are then on top of the stack in order.
  std::size_t height = 0;
  const auto pop = [&](std::uint32_t /*port*/) { return work.stack[--height].wire; };
  for (std::size_t i = work.wanted.size(); i-- > 0;) {
    const WireType type = work.wanted[i];
    const detail::TypedWire made = Bundles::is_bundle(type)
                                       ? detail::TypedWire{builder.add(G::pack(type), pop)[0], type}
                                       : work.plain[--plain_count];
    if (made.type != type) return Status::invalid_argument;
    work.stack[height++] = made;
  }
  for (std::uint32_t port = 0; port < to.size(); ++port) builder.output(pop(port));
  return builder.finish();
}

/// The same diagram, where there may be bundles. It takes
/// `diagram_bytes<Bundled<Base>>(diagram.size())` of the arena.
template <Signature Base>
Result<Diagram<Bundled<Base>>> with_bundles(const Diagram<Base>& diagram, const Bundles& bundles,
                                            Arena& arena) {
  const Bundled<Base> signature{bundles, diagram.signature()};
  return detail::make_diagram(signature, diagram.size(), arena, [&](auto& made) {
    const auto copy = [](auto from, auto to) { std::copy(from.begin(), from.end(), to.begin()); };
    copy(diagram.input_types(), made.input_types);
    copy(diagram.output_types(), made.output_types);
    copy(diagram.sources(), made.sources);
    copy(diagram.outputs(), made.outputs);
    for (std::size_t i = 0; i < made.boxes.size(); ++i) made.boxes[i] = {diagram.boxes()[i]};
  });
}

/// The arena that `flatten(diagram)` takes.
template <Signature Base>
[[nodiscard]] std::size_t flatten_bytes(const Diagram<Bundled<Base>>& diagram) {
  const detail::FlatSize size = detail::flat_size(diagram);
  const std::uint64_t nodes =
      detail::node_count(diagram.signature().bundles, diagram.input_types());
  return DiagramBuilder<Base>::bytes_needed(size.diagram) +
         Arena::bytes_for<Wire>(size.plain_wires) +
         Arena::bytes_for<std::span<const Wire>>(diagram.size().wires()) +
         Arena::bytes_for<detail::TypedWire>(nodes);
}

/// Replaces each bundle by its plain wires, so that every adapter cancels. The boxes of `Base`
/// itself must take and give only plain wires.
template <Signature Base>
Result<Diagram<Base>> flatten(const Diagram<Bundled<Base>>& diagram, Arena& arena) {
  using Kind = typename Bundled<Base>::Kind;
  const Bundles& bundles = diagram.signature().bundles;
  const detail::FlatSize size = detail::flat_size(diagram);
  DiagramBuilder<Base> builder(diagram.signature().base, size.diagram, arena);
  const auto pool = arena.take<Wire>(size.plain_wires);
  const auto plain = arena.take<std::span<const Wire>>(diagram.size().wires());
  const auto stack =
      arena.take<detail::TypedWire>(detail::node_count(bundles, diagram.input_types()));
  if (arena.exhausted()) return Status::out_of_memory;

  // Gives a wire the first plain wires of `rest`, as many as its type stands for.
  const auto deal = [&](Wire wire, WireType type, std::span<const Wire>& rest) {
    plain[wire.index] = rest.first(static_cast<std::size_t>(bundles.extent(type).plain_wires));
    rest = rest.subspan(plain[wire.index].size());
  };
  auto next = pool.begin();
  std::span<const Wire> undealt = pool;
  detail::walk_down(bundles, diagram.input_types(), stack, [&](detail::TypedWire node) {
    if (!Bundles::is_bundle(node.type)) *next++ = builder.input(node.type);
    return Targets{};
  });
  for (std::uint32_t i = 0; i < diagram.size().inputs; ++i)
    deal({i}, diagram.input_types()[i], undealt);

  diagram.for_each_box([&](const auto& box, std::span<const Wire> sources, Targets targets) {
    std::span<const Wire> unpacked;
    if (box.kind == Kind::unpack) {
      unpacked = plain[sources[0].index];
    } else if (box.kind == Kind::pack) {
      for (const Wire wire : sources) {
        next = std::copy(plain[wire.index].begin(), plain[wire.index].end(), next);
      }
    } else {
      const Targets made =
          builder.add(box.base, [&](std::uint32_t i) { return plain[sources[i].index][0]; });
      for (std::uint32_t port = 0; port < made.count; ++port) *next++ = made[port];
    }
    for (std::uint32_t port = 0; port < targets.count; ++port) {
      deal(targets[port], diagram.signature().target_type(box, port),
           box.kind == Kind::unpack ? unpacked : undealt);
    }
  });
  for (const Wire bundle : diagram.outputs()) {
    for (const Wire wire : plain[bundle.index]) builder.output(wire);
  }
  return builder.finish();
}

}  // namespace polycirc
