#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "polycirc/diagram/bundles.hpp"
#include "polycirc/diagram/circuits.hpp"

// The library behind `polycirc circuit`. Unlike core it uses the heap, and reports by throwing.

namespace polycirc::netlist {

/// Something wrong with a file or an argument. The message is fit to show to a user.
class Error : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// Consecutive inputs or outputs under one name, least significant first.
struct Bus {
  std::string name;
  std::uint32_t width = 1;
  /// The index of its lowest bit, as in x[7:4].
  std::uint32_t first_index = 0;
  /// Makes it x[0:0] and not x, although it has only one bit.
  bool indexed = false;

  [[nodiscard]] bool is_vector() const { return width > 1 || indexed; }
  /// "[7:4]", or nothing for a lone wire.
  [[nodiscard]] std::string range() const;
  /// "x[5]" for bit 1 of x[7:4], or "x" for a lone wire.
  [[nodiscard]] std::string bit_name(std::uint32_t bit) const;
  friend bool operator==(const Bus&, const Bus&) = default;
};

using Buses = std::vector<Bus>;
/// The values of some buses, one after another: a 0 or a 1 for each wire.
using Bits = std::vector<Z2::Value>;

[[nodiscard]] std::size_t total_width(std::span<const Bus> buses);

/// A circuit over Z2 with names for its boundary. It never changes, and copies share its memory.
class Netlist {
 public:
  /// Copies the circuit. A bus whose name is taken gets a number after it.
  Netlist(std::string name, const Circuit<Z2>& circuit, Buses inputs, Buses outputs);
  /// Each bundle on the diagram's boundary becomes a bus of that name.
  Netlist(std::string name, const Diagram<Bundled<CircuitSignature<Z2>>>& diagram);

  [[nodiscard]] const std::string& name() const;
  /// It lasts as long as this netlist, or a copy of it.
  [[nodiscard]] const Circuit<Z2>& circuit() const;
  [[nodiscard]] const Buses& inputs() const;
  [[nodiscard]] const Buses& outputs() const;

  /// The most gates on a path from an input to an output.
  [[nodiscard]] std::uint32_t depth() const;
  /// The outputs for each row of inputs.
  [[nodiscard]] std::vector<Bits> evaluate(std::span<const Bits> rows) const;

  /// R[f], simplified: from the inputs and a change d_y of each output y, to d_x for each input x.
  [[nodiscard]] Netlist reverse() const;
  /// D[f], simplified: from the inputs and a change d_x of each, to d_y for each output.
  [[nodiscard]] Netlist forward_derivative() const;
  /// With the same derivatives.
  [[nodiscard]] Netlist simplify() const;
  /// With the same function, but perhaps other derivatives.
  [[nodiscard]] Netlist simplify_boolean() const;

 private:
  struct Contents;
  std::shared_ptr<const Contents> contents_;
};

/// The string diagram, in Graphviz's language.
[[nodiscard]] std::string to_dot(const Netlist& netlist);

}  // namespace polycirc::netlist
