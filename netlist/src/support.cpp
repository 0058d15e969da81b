#include "support.hpp"

#include <algorithm>

#include "embedded/netlist.hpp"

namespace polycirc::netlist {

void refuse(Status status) {
  if (status != Status::past_limit) throw Error(describe(status));
  throw Error(fmt::format(
      "the circuit would have more than {} inputs and gates, which is the limit. Split it up.",
      limits::wires));
}

std::string claim_name(const std::string& wanted, std::set<std::string>& taken) {
  std::string name = wanted;
  // From the count, so that many buses of one name do not each try every number.
  for (std::size_t number = taken.size(); !taken.insert(name).second; ++number) {
    name = fmt::format("{}_{}", wanted, number);
  }
  return name;
}

Buses with_prefix(std::string_view prefix, std::span<const Bus> buses) {
  Buses renamed(buses.begin(), buses.end());
  for (Bus& bus : renamed) bus.name.insert(0, prefix);
  return renamed;
}

Buses joined(std::span<const Bus> first, std::span<const Bus> second) {
  Buses both(first.begin(), first.end());
  both.insert(both.end(), second.begin(), second.end());
  return both;
}

std::vector<std::string> bit_names(std::span<const Bus> buses) {
  std::vector<std::string> names;
  for (const Bus& bus : buses) {
    for (std::uint32_t bit = 0; bit < bus.width; ++bit) names.push_back(bus.bit_name(bit));
  }
  return names;
}

void check_width(const Bits& bits, std::span<const Bus> buses, std::string_view what) {
  if (bits.size() != total_width(buses) ||
      std::any_of(bits.begin(), bits.end(), [](Z2::Value bit) { return bit > 1; })) {
    throw Error(fmt::format("{} must be {} values of 0 or 1.", what, total_width(buses)));
  }
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 60;
  return text::comment_text(text.substr(0, longest)) + (text.size() > longest ? "..." : "");
}

LineReader::LineReader(std::string_view text) : rest_(text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (rest_.starts_with(byte_order_mark)) rest_.remove_prefix(byte_order_mark.size());
}

std::string_view LineReader::next() {
  std::size_t end = 0;
  while (end < rest_.size() && rest_[end] != '\n' && rest_[end] != '\r') ++end;
  const std::string_view line = rest_.substr(0, end);
  rest_.remove_prefix(end);
  if (rest_.starts_with('\r')) rest_.remove_prefix(1);
  if (rest_.starts_with('\n')) rest_.remove_prefix(1);
  ++number_;
  had_comment_ = line.find('#') != std::string_view::npos;
  return line.substr(0, line.find('#'));
}

void split(std::string_view line, std::string_view separators,
           std::vector<std::string_view>& words) {
  const auto separates = [separators](char c) {
    return std::find(separators.begin(), separators.end(), c) != separators.end();
  };
  for (const auto* at = line.begin(); at != line.end();) {
    const auto* const start = std::find_if_not(at, line.end(), separates);
    at = std::find_if(start, line.end(), separates);
    if (start != at) words.emplace_back(start, at);
  }
}

text::Templates templates() {
  return {embedded::netlist, "netlist/templates/"};
}

}  // namespace polycirc::netlist
