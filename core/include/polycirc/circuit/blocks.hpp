#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "polycirc/circuit/builder.hpp"
#include "polycirc/require.hpp"

// Small circuits that larger ones are made of. Numbers are wires, least significant first.

namespace polycirc {

/// a - b. Over Z2 that is a single gate.
template <Ring S>
constexpr Wire subtract(CircuitBuilder<S>& builder, Wire a, Wire b) {
  if constexpr (std::derived_from<S, Z2>) return builder.add(a, b);
  return builder.add(a, builder.negate(b));
}

/// a + select * (b - a): `a` where `select` is 0 and `b` where it is 1.
template <Ring S>
constexpr Wire multiplex(CircuitBuilder<S>& builder, Wire select, Wire a, Wire b) {
  return builder.add(a, builder.multiply(select, subtract(builder, b, a)));
}

/// The multilinear polynomial that is `entry(a)` where the address wires spell a in zeros and ones.
/// There are at most 32 address wires.
template <Ring S, std::invocable<std::uint64_t> Entry>
constexpr Wire look_up(CircuitBuilder<S>& builder, std::span<const Wire> address, Entry entry) {
  require(address.size() <= 32);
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

/// Makes lines[a] 1 where the address wires spell a in zeros and ones, and the other lines 0.
/// There are 2^address.size() lines.
template <Ring S>
constexpr void decode(CircuitBuilder<S>& builder, std::span<const Wire> address,
                      std::span<Wire> lines) {
  require(address.size() < 32 && lines.size() == std::size_t{1} << address.size());
  lines[0] = builder.constant(S::one());
  for (std::size_t bit = 0, done = 1; bit < address.size(); ++bit, done *= 2) {
    for (std::size_t a = 0; a < done; ++a) {
      lines[done + a] = builder.multiply(lines[a], address[bit]);
      lines[a] = subtract(builder, lines[a], lines[done + a]);
    }
  }
}

struct SumAndCarry {
  Wire sum;
  Wire carry;
};

constexpr SumAndCarry full_adder(CircuitBuilder<Z2>& builder, Wire a, Wire b, Wire carry) {
  const Wire differ = builder.add(a, b);
  return {builder.add(carry, differ), multiplex(builder, differ, b, carry)};
}

/// A ripple-carry adder: makes `sum` a + b + carry, all of one width, and returns the carry out.
constexpr Wire add_numbers(CircuitBuilder<Z2>& builder, std::span<const Wire> a,
                           std::span<const Wire> b, Wire carry, std::span<Wire> sum) {
  require(a.size() == sum.size() && b.size() == sum.size());
  for (std::size_t i = 0; i < sum.size(); ++i) {
    const SumAndCarry column = full_adder(builder, a[i], b[i], carry);
    sum[i] = column.sum;
    carry = column.carry;
  }
  return carry;
}

/// a > b, for unsigned numbers of one width.
constexpr Wire greater(CircuitBuilder<Z2>& builder, std::span<const Wire> a,
                       std::span<const Wire> b) {
  require(a.size() == b.size());
  Wire result = builder.constant(0);
  for (std::size_t i = 0; i < a.size(); ++i) {
    result = multiplex(builder, builder.add(a[i], b[i]), result, a[i]);
  }
  return result;
}

/// a == b, for numbers of one width.
constexpr Wire equal(CircuitBuilder<Z2>& builder, std::span<const Wire> a,
                     std::span<const Wire> b) {
  require(a.size() == b.size());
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
  require(sum.size() <= 32);
  const Wire zero = builder.constant(0);
  for (Wire& wire : sum) wire = zero;
  std::array<std::optional<Wire>, 32> waiting{};  // at each weight, a bit that lacks a partner

  const auto add_at = [&](std::size_t weight, Wire addend) {
    for (; weight < sum.size(); ++weight) {
      if (!waiting[weight]) {
        waiting[weight] = addend;
        return;
      }
      const SumAndCarry column = full_adder(builder, addend, *waiting[weight], sum[weight]);
      waiting[weight].reset();
      sum[weight] = column.sum;
      addend = column.carry;
    }
  };
  for (std::size_t i = 0; i < count; ++i) add_at(0, bit(i));
  for (std::size_t weight = 0; weight < sum.size(); ++weight) {
    if (waiting[weight]) add_at(weight, zero);
  }
}

}  // namespace polycirc
