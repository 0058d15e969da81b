#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "polycirc/diagram/diagram.hpp"
#include "polycirc/limits.hpp"
#include "polycirc/status.hpp"

namespace polycirc {

/// Adds boxes to a diagram one at a time. Every wire must be used exactly once, at its own type.
/// Mistakes are reported once, by `finish`.
template <Signature G>
class DiagramBuilder {
 public:
  using Box = typename G::Box;

  [[nodiscard]] static std::size_t bytes_needed(DiagramSize capacity) {
    return diagram_bytes<G>(capacity) + Arena::bytes_for<End>(capacity.wires());
  }

  DiagramBuilder(G signature, DiagramSize capacity, Arena& arena)
      : signature_(signature),
        arrays_(capacity, arena),
        ends_(arena.take_for_overwrite<End>(capacity.wires())) {
    check(capacity.wires() <= limits::diagram_wires, Status::past_limit);
    check(!arena.exhausted(), Status::out_of_memory);
  }

  /// Adds an input. They all come before the first box.
  Wire input(WireType type) {
    check(size_.boxes == 0, Status::invalid_argument);
    append(arrays_.input_types, size_.inputs, type);
    return open(type);
  }

  /// Adds a box with source i on the wire `source(i)`, which must add no boxes.
  template <std::invocable<std::uint32_t> Source>
  Targets add(const Box& box, Source source) {
    append(arrays_.boxes, size_.boxes, box);
    for (std::uint32_t port = 0; port < signature_.source_count(box); ++port) {
      const Wire wire = source(port);
      check(close(wire) == signature_.source_type(box, port), Status::invalid_argument);
      append(arrays_.sources, size_.sources, wire);
    }
    const Targets targets{{static_cast<std::uint32_t>(wires_)}, signature_.target_count(box)};
    for (std::uint32_t port = 0; port < targets.count; ++port) {
      open(signature_.target_type(box, port));
    }
    return targets;
  }

  Targets add(const Box& box, std::initializer_list<Wire> sources) {
    check(sources.size() == signature_.source_count(box), Status::size_mismatch);
    return add(box,
               [&](std::uint32_t i) { return i < sources.size() ? sources.begin()[i] : Wire{}; });
  }

  void output(Wire wire) {
    std::uint64_t count = size_.outputs;
    append(arrays_.output_types, count, close(wire));
    append(arrays_.outputs, size_.outputs, wire);
  }

  Result<Diagram<G>> finish() const {
    if (status_ != Status::ok) return status_;
    if (size_.wires() != wires_) return Status::invalid_argument;  // one was left dangling
    return arrays_.view(signature_, size_);
  }

 private:
  struct End {
    WireType type;
    bool used = false;
  };

  void check(bool condition, Status failure) {
    if (!condition && status_ == Status::ok) status_ = failure;
  }

  template <class T>
  void append(std::span<T> array, std::uint64_t& count, const T& item) {
    check(count < array.size(), Status::out_of_memory);
    if (status_ == Status::ok) array[static_cast<std::size_t>(count++)] = item;
  }

  Wire open(WireType type) {
    const Wire wire{static_cast<std::uint32_t>(wires_)};
    append(ends_, wires_, End{type});
    return wire;
  }

  WireType close(Wire wire) {
    check(wire.index < wires_ && !ends_[wire.index].used, Status::invalid_argument);
    if (status_ != Status::ok) return {};
    ends_[wire.index].used = true;
    return ends_[wire.index].type;
  }

  G signature_;
  detail::DiagramArrays<G> arrays_;
  std::span<End> ends_;
  DiagramSize size_;
  std::uint64_t wires_ = 0;
  Status status_ = Status::ok;
};

template <Signature G>
[[nodiscard]] constexpr DiagramSize singleton_size(const G& signature, const typename G::Box& box) {
  return {signature.source_count(box), 1, signature.source_count(box), signature.target_count(box)};
}

/// The diagram of one box. It takes `DiagramBuilder<G>::bytes_needed(singleton_size(...))`.
template <Signature G>
Result<Diagram<G>> singleton(const G& signature, const typename G::Box& box, Arena& arena) {
  DiagramBuilder<G> builder(signature, singleton_size(signature, box), arena);
  for (std::uint32_t port = 0; port < signature.source_count(box); ++port) {
    builder.input(signature.source_type(box, port));
  }
  const Targets targets = builder.add(box, [](std::uint32_t port) { return Wire{port}; });
  for (std::uint32_t port = 0; port < targets.count; ++port) builder.output(targets[port]);
  return builder.finish();
}

}  // namespace polycirc
