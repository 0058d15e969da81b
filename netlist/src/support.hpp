#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "polycirc/netlist/netlist.hpp"
#include "text/templates.hpp"

namespace polycirc::netlist {

/// An arena on the heap. Pages that nothing is written to cost nothing.
class Scratch {
 public:
  // NOLINTBEGIN(modernize-avoid-c-arrays)
  explicit Scratch(std::size_t bytes)
      : memory_(std::make_unique_for_overwrite<std::byte[]>(bytes)),
        arena_({memory_.get(), bytes}) {}

  operator Arena&() { return arena_; }

 private:
  std::unique_ptr<std::byte[]> memory_;
  // NOLINTEND(modernize-avoid-c-arrays)
  Arena arena_;
};

[[noreturn]] void refuse(Status status);

template <class T>
T checked(Result<T> result) {
  if (!result) refuse(result.status());
  return std::move(*result);
}

/// The netlist whose circuit a recipe builds.
template <class Recipe>
Netlist build_netlist(std::string name, Buses inputs, Buses outputs, const Recipe& recipe) {
  const CircuitSize size = measure_circuit<Z2>(total_width(inputs), recipe);
  if (size.inputs + size.gates > limits::wires) refuse(Status::past_limit);
  Scratch arena(circuit_bytes<Z2>(size));
  CircuitBuilder<Z2> builder(size, arena);
  recipe(builder);
  return {std::move(name), checked(builder.finish()), std::move(inputs), std::move(outputs)};
}

/// `wanted`, or that and a number if it is among the `taken`, which it joins.
std::string claim_name(const std::string& wanted, std::set<std::string>& taken);
Buses with_prefix(std::string_view prefix, std::span<const Bus> buses);
Buses joined(std::span<const Bus> first, std::span<const Bus> second);
/// That of each wire, in order.
std::vector<std::string> bit_names(std::span<const Bus> buses);
void check_width(const Bits& bits, std::span<const Bus> buses, std::string_view what);

/// A user's text for a message: in quotes, safe to print, and not too long.
std::string in_quotes(std::string_view text);

template <class... Args>
[[noreturn]] void fail_at(std::string_view file_name, std::size_t line,
                          fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format("{}, line {}: {}", file_name, line,
                          fmt::format(format, std::forward<Args>(args)...)));
}

/// Takes lines from a text, without their ends or their comments, and counts them.
class LineReader {
 public:
  explicit LineReader(std::string_view text);

  [[nodiscard]] bool done() const { return rest_.empty(); }
  std::string_view next();
  /// Of the line last taken, from 1.
  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] bool had_comment() const { return had_comment_; }

 private:
  std::string_view rest_;
  std::size_t number_ = 0;
  bool had_comment_ = false;
};

/// Appends the runs of characters between `separators`.
void split(std::string_view line, std::string_view separators,
           std::vector<std::string_view>& words);

/// Those of netlist/templates.
text::Templates templates();

}  // namespace polycirc::netlist
