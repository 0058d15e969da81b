#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/arena.hpp"
#include "polycirc/circuit/circuit.hpp"

// A diagram is syntax: boxes of any signature, joined by typed wires that neither fork nor end.
// It is for putting things together and for drawing. A circuit's gate list is what runs.

namespace polycirc {

/// What a wire carries. A signature gives its own meaning to the numbers below 2^31.
struct WireType {
  std::uint32_t id = 0;
  friend constexpr bool operator==(WireType, WireType) = default;
};

/// The kinds of box, with the types of the wires into each (its sources) and out (its targets).
/// A signature is a small value, and diagrams combine only if theirs are equal.
template <class G>
concept Signature = std::equality_comparable<G> &&
    requires(const G signature, const typename G::Box box, std::uint32_t port) {
  { signature.source_count(box) } -> std::same_as<std::uint32_t>;
  { signature.target_count(box) } -> std::same_as<std::uint32_t>;
  { signature.source_type(box, port) } -> std::same_as<WireType>;
  { signature.target_type(box, port) } -> std::same_as<WireType>;
};

struct DiagramSize {
  std::uint64_t inputs = 0;
  std::uint64_t boxes = 0;
  /// Of all the boxes together.
  std::uint64_t sources = 0;
  std::uint64_t outputs = 0;

  /// Each wire ends once.
  [[nodiscard]] constexpr std::uint64_t wires() const { return sources + outputs; }
};

/// Consecutive wires: the targets of one box.
struct Targets {
  Wire first;
  std::uint32_t count = 0;

  [[nodiscard]] constexpr Wire operator[](std::uint32_t port) const { return {first.index + port}; }
};

template <Signature G>
class Diagram;

namespace detail {

/// A diagram's arrays while they are being filled.
template <Signature G>
struct DiagramArrays {
  DiagramArrays(DiagramSize size, Arena& arena)
      : input_types(arena.take_for_overwrite<WireType>(size.inputs)),
        output_types(arena.take_for_overwrite<WireType>(size.outputs)),
        boxes(arena.take_for_overwrite<typename G::Box>(size.boxes)),
        sources(arena.take_for_overwrite<Wire>(size.sources)),
        outputs(arena.take_for_overwrite<Wire>(size.outputs)) {}

  /// The first `size` of them must make a valid diagram.
  [[nodiscard]] Diagram<G> view(const G& signature, DiagramSize size) const {
    const auto first = [](auto array, std::uint64_t count) {
      return array.first(static_cast<std::size_t>(count));
    };
    Diagram<G> diagram(signature);
    diagram.input_types_ = first(input_types, size.inputs);
    diagram.output_types_ = first(output_types, size.outputs);
    diagram.boxes_ = first(boxes, size.boxes);
    diagram.sources_ = first(sources, size.sources);
    diagram.outputs_ = first(outputs, size.outputs);
    return diagram;
  }

  std::span<WireType> input_types;
  std::span<WireType> output_types;
  std::span<typename G::Box> boxes;
  std::span<Wire> sources;
  std::span<Wire> outputs;
};

}  // namespace detail

/// The hypergraph adjacency representation of Wilson's thesis, kept in one particular order: the
/// inputs are the first wires, each box's targets are the next ones, and a box reads only earlier
/// wires. Then the left permutation and half of the matrix need no memory, and there is no cycle.
/// har.hpp converts to and from the general form.
///
/// Every `Diagram` is valid. It is a view, which lasts as long as the memory it was built in.
template <Signature G>
class Diagram {
 public:
  using Box = typename G::Box;

  /// The empty diagram, which is the unit of `tensor`.
  constexpr explicit Diagram(G signature = {}) : signature_(signature) {}

  [[nodiscard]] constexpr const G& signature() const { return signature_; }
  [[nodiscard]] constexpr DiagramSize size() const {
    return {input_types_.size(), boxes_.size(), sources_.size(), outputs_.size()};
  }

  [[nodiscard]] constexpr std::span<const WireType> input_types() const { return input_types_; }
  [[nodiscard]] constexpr std::span<const WireType> output_types() const { return output_types_; }
  [[nodiscard]] constexpr std::span<const Box> boxes() const { return boxes_; }
  /// Each box's in turn, by port.
  [[nodiscard]] constexpr std::span<const Wire> sources() const { return sources_; }
  [[nodiscard]] constexpr std::span<const Wire> outputs() const { return outputs_; }

  /// Calls `visit(box, sources, targets)` for each box in order.
  template <std::invocable<const Box&, std::span<const Wire>, Targets> Visit>
  constexpr void for_each_box(Visit visit) const {
    std::span<const Wire> rest = sources_;
    Wire next{static_cast<std::uint32_t>(input_types_.size())};
    for (const Box& box : boxes_) {
      const Targets targets{next, signature_.target_count(box)};
      const std::span<const Wire> sources = rest.first(signature_.source_count(box));
      visit(box, sources, targets);
      rest = rest.subspan(sources.size());
      next.index += targets.count;
    }
  }

 private:
  friend struct detail::DiagramArrays<G>;

  G signature_;
  std::span<const WireType> input_types_;
  std::span<const WireType> output_types_;
  std::span<const Box> boxes_;
  std::span<const Wire> sources_;
  std::span<const Wire> outputs_;
};

/// The arena that a diagram of this size takes.
template <Signature G>
[[nodiscard]] std::size_t diagram_bytes(DiagramSize size) {
  Arena meter;
  const detail::DiagramArrays<G> arrays(size, meter);
  return meter.bytes_needed();
}

}  // namespace polycirc
