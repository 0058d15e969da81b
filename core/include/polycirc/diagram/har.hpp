#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "polycirc/diagram/builder.hpp"

// The hypergraph adjacency representation exactly as in Wilson's thesis (Definition 5.14, with the
// typed wires of section 5.9): nodes in any order, and nothing taken on trust.

namespace polycirc {

/// An entry of the sparse adjacency matrix. It joins a wire and a box, at a port counted from 1.
struct HarEdge {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::uint32_t port = 0;
};

template <Signature G>
struct HarNode {
  bool is_box = false;
  /// Of a wire.
  WireType type = {};
  typename G::Box box = {};
};

template <Signature G>
struct Har {
  G signature;
  std::span<const HarNode<G>> nodes;
  std::span<const HarEdge> edges;
  /// Permutations of the nodes. The first of `left` are the inputs, and the last of `right` the
  /// outputs.
  std::span<const std::uint32_t> left;
  std::span<const std::uint32_t> right;
  std::uint32_t input_count = 0;
  std::uint32_t output_count = 0;
};

struct HarFault {
  /// The thesis's five conditions in its order, then that on types.
  enum class Kind : std::uint8_t { cycle, left_boundary, right_boundary, wire_ends, ports, type };

  Kind kind = Kind::cycle;
  /// Where it shows. For a cycle, a box on it or after it.
  std::uint32_t node = 0;
  friend constexpr bool operator==(HarFault, HarFault) = default;
};

namespace detail {

/// Checks a Har and sorts its boxes, in linear time.
template <Signature G>
class HarSorter {
 public:
  using Kind = HarFault::Kind;

  HarSorter(const Har<G>& har, Arena& arena)
      : har_(har),
        nodes_(arena.take<Node>(har.nodes.size())),
        ports_(arena.take<std::optional<std::uint32_t>>(har.edges.size())),
        order_(arena.take<std::uint32_t>(har.nodes.size())) {}

  [[nodiscard]] bool within_limits() const {
    return har_.nodes.size() < boundary && har_.edges.size() < boundary;
  }

  std::optional<HarFault> sort() {
    if (har_.input_count > har_.left.size()) return HarFault{Kind::left_boundary, 0};
    if (har_.output_count > har_.right.size()) return HarFault{Kind::right_boundary, 0};
    std::optional<HarFault> fault = place_ports();
    for (std::size_t i = 0; i < har_.edges.size() && !fault; ++i) fault = connect(har_.edges[i]);
    if (!fault) fault = attach(har_.left, inputs(), Kind::left_boundary, &Node::driven);
    if (!fault) fault = attach(har_.right, outputs(), Kind::right_boundary, &Node::read);
    for (std::uint32_t n = 0; n < nodes_.size() && !fault; ++n) fault = check_complete(n);
    return fault ? fault : order_boxes();
  }

  /// Once `sort` has found no fault.
  Result<Diagram<G>> build(Arena& arena) {
    DiagramBuilder<G> builder(
        har_.signature, {har_.input_count, box_count_, source_count_, har_.output_count}, arena);
    for (const std::uint32_t n : inputs()) nodes_[n].wire = builder.input(har_.nodes[n].type);
    for (const std::uint32_t n : order_.first(box_count_)) {
      const Targets targets =
          builder.add(har_.nodes[n].box, [&](std::uint32_t port) { return at_port(n, port).wire; });
      for (std::uint32_t port = 0; port < targets.count; ++port) {
        at_port(n, sources(n) + port).wire = targets[port];
      }
    }
    for (const std::uint32_t n : outputs()) builder.output(nodes_[n].wire);
    return builder.finish();
  }

 private:
  using Boundary = std::span<const std::uint32_t>;
  static constexpr std::uint32_t boundary = ~std::uint32_t{0};

  struct Node {
    bool listed = false;
    // Of a wire:
    bool driven = false;
    bool read = false;
    std::uint32_t reader = boundary;
    Wire wire;
    // Of a box:
    std::uint32_t first_port = 0;
    std::uint32_t waiting_sources = 0;
  };

  [[nodiscard]] Boundary inputs() const { return har_.left.first(har_.input_count); }
  [[nodiscard]] Boundary outputs() const { return har_.right.last(har_.output_count); }
  [[nodiscard]] bool is_box(std::uint32_t n) const { return har_.nodes[n].is_box; }
  [[nodiscard]] std::uint32_t sources(std::uint32_t n) const {
    return har_.signature.source_count(har_.nodes[n].box);
  }
  [[nodiscard]] std::uint32_t targets(std::uint32_t n) const {
    return har_.signature.target_count(har_.nodes[n].box);
  }
  /// Sources come first, then targets.
  std::optional<std::uint32_t>& port_of(std::uint32_t box, std::uint32_t port) {
    return ports_[nodes_[box].first_port + port];
  }
  Node& at_port(std::uint32_t box, std::uint32_t port) { return nodes_[*port_of(box, port)]; }

  std::optional<HarFault> place_ports() {
    std::uint64_t next = 0;
    for (std::uint32_t n = 0; n < nodes_.size(); ++n) {
      if (!is_box(n)) continue;
      nodes_[n].first_port = static_cast<std::uint32_t>(next);
      nodes_[n].waiting_sources = sources(n);
      source_count_ += sources(n);
      next += std::uint64_t{sources(n)} + targets(n);
      if (next > ports_.size()) return HarFault{Kind::ports, n};
    }
    return std::nullopt;
  }

  std::optional<HarFault> connect(HarEdge edge) {
    if (edge.from >= nodes_.size() || edge.to >= nodes_.size() ||
        is_box(edge.from) == is_box(edge.to)) {
      return HarFault{Kind::ports, edge.from};
    }
    const bool into_box = is_box(edge.to);
    const std::uint32_t box = into_box ? edge.to : edge.from;
    const std::uint32_t wire = into_box ? edge.from : edge.to;
    const std::uint32_t port = edge.port - 1;
    if (port >= (into_box ? sources(box) : targets(box))) return HarFault{Kind::ports, box};

    std::optional<std::uint32_t>& slot = port_of(box, into_box ? port : sources(box) + port);
    if (slot) return HarFault{Kind::ports, box};
    slot = wire;
    if (std::exchange(into_box ? nodes_[wire].read : nodes_[wire].driven, true)) {
      return HarFault{Kind::wire_ends, wire};
    }
    if (into_box) nodes_[wire].reader = box;

    const auto& label = har_.nodes[box].box;
    const WireType wanted = into_box ? har_.signature.source_type(label, port)
                                     : har_.signature.target_type(label, port);
    if (har_.nodes[wire].type != wanted) return HarFault{Kind::type, wire};
    return std::nullopt;
  }

  std::optional<HarFault> attach(std::span<const std::uint32_t> permutation, Boundary wires,
                                 Kind kind, bool Node::*end) {
    if (permutation.size() != nodes_.size()) return HarFault{kind, 0};
    for (Node& node : nodes_) node.listed = false;
    for (const std::uint32_t n : permutation) {
      if (n >= nodes_.size() || std::exchange(nodes_[n].listed, true)) return HarFault{kind, n};
    }
    for (const std::uint32_t n : wires) {
      if (is_box(n) || std::exchange(nodes_[n].*end, true)) return HarFault{kind, n};
    }
    return std::nullopt;
  }

  std::optional<HarFault> check_complete(std::uint32_t n) {
    // Each edge has filled a port of its own, and there are no more ports than edges.
    if (is_box(n) || (nodes_[n].driven && nodes_[n].read)) return std::nullopt;
    return HarFault{Kind::wire_ends, n};
  }

  /// Kahn's algorithm, taking boxes in their given order wherever that is possible.
  std::optional<HarFault> order_boxes() {
    std::uint32_t scanned = 0;
    const auto arrive = [&](const Node& wire) {
      if (wire.reader == boundary) return;
      if (--nodes_[wire.reader].waiting_sources == 0 && wire.reader < scanned) {
        order_[box_count_++] = wire.reader;
      }
    };
    for (const std::uint32_t n : inputs()) arrive(nodes_[n]);
    for (std::size_t done = 0; scanned < nodes_.size();) {
      if (is_box(scanned) && nodes_[scanned].waiting_sources == 0) order_[box_count_++] = scanned;
      for (++scanned; done < box_count_; ++done) {
        const std::uint32_t n = order_[done];
        for (std::uint32_t port = 0; port < targets(n); ++port)
          arrive(at_port(n, sources(n) + port));
      }
    }
    for (std::uint32_t n = 0; n < nodes_.size(); ++n) {
      if (nodes_[n].waiting_sources > 0) return HarFault{Kind::cycle, n};
    }
    return std::nullopt;
  }

  const Har<G>& har_;
  std::span<Node> nodes_;
  std::span<std::optional<std::uint32_t>> ports_;
  std::span<std::uint32_t> order_;
  std::size_t box_count_ = 0;
  std::uint64_t source_count_ = 0;
};

}  // namespace detail

/// The arena that `validate(har)` or `from_har(har)` takes.
template <Signature G>
[[nodiscard]] std::size_t from_har_bytes(const Har<G>& har) {
  Arena meter;
  const detail::HarSorter<G> sorter(har, meter);
  return meter.bytes_needed() +
         DiagramBuilder<G>::bytes_needed(
             {har.input_count, har.nodes.size(), har.edges.size(), har.output_count});
}

/// A fault, if it has any.
template <Signature G>
Result<std::optional<HarFault>> validate(const Har<G>& har, Arena& arena) {
  detail::HarSorter<G> sorter(har, arena);
  if (!sorter.within_limits()) return Status::past_limit;
  if (arena.exhausted()) return Status::out_of_memory;
  return sorter.sort();
}

/// One that `validate` finds a fault in is `malformed`.
template <Signature G>
Result<Diagram<G>> from_har(const Har<G>& har, Arena& arena) {
  detail::HarSorter<G> sorter(har, arena);
  if (!sorter.within_limits()) return Status::past_limit;
  if (arena.exhausted()) return Status::out_of_memory;
  if (sorter.sort()) return Status::malformed;
  return sorter.build(arena);
}

/// The arena that `to_har(diagram)` takes.
template <Signature G>
[[nodiscard]] std::size_t to_har_bytes(const Diagram<G>& diagram) {
  const DiagramSize size = diagram.size();
  const std::uint64_t nodes = size.wires() + size.boxes;
  return Arena::bytes_for<HarNode<G>>(nodes) + 2 * Arena::bytes_for<std::uint32_t>(nodes) +
         Arena::bytes_for<HarEdge>(size.sources + size.wires() - size.inputs);
}

/// Its nodes are the diagram's wires, then its boxes.
template <Signature G>
Result<Har<G>> to_har(const Diagram<G>& diagram, Arena& arena) {
  const DiagramSize size = diagram.size();
  const auto nodes = arena.take<HarNode<G>>(size.wires() + size.boxes);
  const auto left = arena.take<std::uint32_t>(size.wires() + size.boxes);
  const auto right = arena.take<std::uint32_t>(size.wires() + size.boxes);
  const auto edges = arena.take<HarEdge>(size.sources + size.wires() - size.inputs);
  if (arena.exhausted()) return Status::out_of_memory;

  for (std::uint32_t n = 0; n < left.size(); ++n) left[n] = n;
  for (std::size_t i = 0; i < size.inputs; ++i) nodes[i].type = diagram.input_types()[i];
  auto box_node = static_cast<std::uint32_t>(size.wires());
  auto edge = edges.begin();
  auto listed = right.begin();
  diagram.for_each_box([&](const auto& box, std::span<const Wire> sources, Targets targets) {
    nodes[box_node] = {.is_box = true, .box = box};
    for (std::uint32_t port = 0; port < sources.size(); ++port) {
      *edge++ = {sources[port].index, box_node, port + 1};
      *listed++ = sources[port].index;
    }
    for (std::uint32_t port = 0; port < targets.count; ++port) {
      *edge++ = {box_node, targets[port].index, port + 1};
      nodes[targets[port].index].type = diagram.signature().target_type(box, port);
    }
    *listed++ = box_node++;
  });
  for (const Wire wire : diagram.outputs()) *listed++ = wire.index;
  return Har<G>{diagram.signature(),
                nodes,
                edges,
                left,
                right,
                static_cast<std::uint32_t>(size.inputs),
                static_cast<std::uint32_t>(size.outputs)};
}

}  // namespace polycirc
