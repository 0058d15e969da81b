#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "polycirc/circuit/builder.hpp"

// Small circuits that larger ones are made of. Numbers are wires, least significant first.

namespace polycirc {

/// a + select * (b - a): `a` where `select` is 0 and `b` where it is 1.
template <Ring S>
constexpr Wire multiplex(CircuitBuilder<S>& builder, Wire select, Wire a, Wire b) {
  const Wire minus_a = [&] {
    if constexpr (std::same_as<S, Z2>) return a;
    return builder.negate(a);
  }();
  return builder.add(a, builder.multiply(select, builder.add(b, minus_a)));
}

/// The multilinear polynomial that is `entry(a)` where the address wires spell a in zeros and ones.
/// There are at most 32 address wires.
template <Ring S, std::invocable<std::uint64_t> Entry>
constexpr Wire look_up(CircuitBuilder<S>& builder, std::span<const Wire> address, Entry entry) {
  std::array<Wire, 33> waiting{};  // the finished left subtree at each level
  for (std::uint64_t a = 0; (a >> address.size()) == 0; ++a) {
    Wire subtree = entry(a);
    std::size_t level = 0;
    for (; ((a >> level) & 1U) != 0; ++level) {
      subtree = multiplex(builder, address[level], waiting[level], subtree);
    }
    waiting[level] = subtree;
  }
  return waiting[address.size()];
}

/// a > b, for unsigned numbers of one width.
constexpr Wire greater(CircuitBuilder<Z2>& builder, std::span<const Wire> a,
                       std::span<const Wire> b) {
  Wire result = builder.constant(0);
  for (std::size_t i = 0; i < a.size(); ++i) {
    result = multiplex(builder, builder.add(a[i], b[i]), result, a[i]);
  }
  return result;
}

/// a == b, for numbers of one width.
constexpr Wire equal(CircuitBuilder<Z2>& builder, std::span<const Wire> a,
                     std::span<const Wire> b) {
  const Wire one = builder.constant(1);
  Wire result = one;
  for (std::size_t i = 0; i < a.size(); ++i) {
    result = builder.multiply(result, builder.add(one, builder.add(a[i], b[i])));
  }
  return result;
}

/// Makes `sum` the number of ones among bit(0) ... bit(count - 1), modulo 2^sum.size(), with about
/// one full adder a bit. `sum` has at most 32 wires.
template <std::invocable<std::size_t> Bit>
constexpr void count_ones(CircuitBuilder<Z2>& builder, std::size_t count, Bit bit,
                          std::span<Wire> sum) {
  const Wire zero = builder.constant(0);
  for (Wire& wire : sum) wire = zero;
  std::array<std::optional<Wire>, 32> waiting{};  // at each weight, a bit that lacks a partner

  const auto add_at = [&](std::size_t weight, Wire addend) {
    for (; weight < sum.size(); ++weight) {
      if (!waiting[weight]) {
        waiting[weight] = addend;
        return;
      }
      const Wire partner = *waiting[weight];
      waiting[weight].reset();
      const Wire differ = builder.add(addend, partner);
      addend = multiplex(builder, differ, partner, sum[weight]);
      sum[weight] = builder.add(sum[weight], differ);
    }
  };
  for (std::size_t i = 0; i < count; ++i) add_at(0, bit(i));
  for (std::size_t weight = 0; weight < sum.size(); ++weight) {
    if (waiting[weight]) add_at(weight, zero);
  }
}

}  // namespace polycirc
