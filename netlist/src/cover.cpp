#include "cover.hpp"

#include <algorithm>
#include <bit>
#include <string>
#include <unordered_map>

#include "support.hpp"

namespace polycirc::netlist {
namespace {

constexpr std::size_t widest_tabulated = 12;

Bits truth_table(const Cover& cover) {
  Bits table(std::size_t{1} << cover.inputs, cover.value ? 0 : 1);
  for (std::size_t row = 0; row < cover.rows; ++row) {
    std::size_t ones = 0;
    std::size_t free = 0;
    for (std::size_t i = 0; i < cover.inputs; ++i) {
      const char wanted = cover.patterns[row * cover.inputs + i];
      if (wanted != '0') (wanted == '1' ? ones : free) |= std::size_t{1} << i;
    }
    for (std::size_t subset = free;; subset = (subset - 1) & free) {
      table[ones | subset] = cover.value ? 1 : 0;
      if (subset == 0) break;
    }
  }
  return table;
}

/// The wire of each truth table that has been built, by its bytes.
using Expansions = std::unordered_map<std::string, Wire>;

/// f = f(x = 0) + x * (f(x = 0) + f(x = 1)), where x is the last input. Neither part has x in it,
/// so the result is multilinear. It recurses once for each input.
Wire expand(CircuitBuilder<Z2>& builder, const Bits& table, Expansions& made) {
  if (std::ranges::all_of(table, [first = table[0]](Z2::Value bit) { return bit == first; }))
    return builder.constant(table[0]);
  const std::string key(table.begin(), table.end());
  if (const auto found = made.find(key); found != made.end()) return found->second;

  const std::size_t half = table.size() / 2;
  Bits low(half);
  Bits slope(half);
  for (std::size_t a = 0; a < half; ++a) {
    low[a] = table[a];
    slope[a] = Z2::add(table[a], table[half + a]);
  }
  const Wire x = builder.input(static_cast<unsigned>(std::countr_zero(half)));
  const Wire base = expand(builder, low, made);
  return made[key] = builder.add(base, builder.multiply(x, expand(builder, slope, made)));
}

Wire sum_of_products(CircuitBuilder<Z2>& builder, const Cover& cover) {
  const Wire one = builder.constant(1);
  Wire no_match = one;
  for (std::size_t row = 0; row < cover.rows; ++row) {
    Wire match = one;
    for (std::size_t i = 0; i < cover.inputs; ++i) {
      const char wanted = cover.patterns[row * cover.inputs + i];
      if (wanted == '-') continue;
      match = builder.multiply(
          match, wanted == '1' ? builder.input(i) : builder.add(one, builder.input(i)));
    }
    no_match = builder.multiply(no_match, builder.add(one, match));
  }
  return cover.value ? builder.add(one, no_match) : no_match;
}

}  // namespace

Netlist compile_cover(const Cover& cover) {
  Buses inputs;
  if (cover.inputs > 0) inputs.push_back({"x", static_cast<std::uint32_t>(cover.inputs)});
  const auto recipe = [&](CircuitBuilder<Z2>& builder) {
    Expansions made;
    builder.output(cover.inputs <= widest_tabulated ? expand(builder, truth_table(cover), made)
                                                    : sum_of_products(builder, cover));
  };
  return build_netlist("cover", inputs, {{"y"}}, recipe).simplify();
}

}  // namespace polycirc::netlist
