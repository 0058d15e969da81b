#include "flip_flop_cell.hpp"

#include <algorithm>
#include <array>

namespace polycirc::netlist {
namespace {

template <class Function>
Cover cover_of(std::size_t inputs, Function function) {
  Cover cover{.inputs = inputs, .patterns = {}};
  for (unsigned point = 0; point < 1U << inputs; ++point) {
    const auto pin = [point](std::size_t i) { return ((point >> i) & 1U) != 0; };
    if (!function(pin)) continue;
    for (std::size_t i = 0; i < inputs; ++i) cover.patterns += pin(i) ? '1' : '0';
    ++cover.rows;
  }
  return cover;
}

}  // namespace

std::optional<FlipFlopCell> FlipFlopCell::named(std::string_view name) {
  if (!name.ends_with('_')) return std::nullopt;
  name.remove_suffix(1);
  const std::string_view kind = name.substr(0, name.rfind('_') + 1);
  const std::string_view levels = name.substr(kind.size());
  // With L for a level and V for a value.
  std::string form(kind);
  for (const char c : levels) form += c == 'P' || c == 'N' ? 'L' : c == '0' || c == '1' ? 'V' : '?';
  constexpr std::array known = {"$_DFF_L",    "$_DFFE_LL",    "$_DFF_LLV",    "$_DFFE_LLVL",
                                "$_SDFF_LLV", "$_SDFFE_LLVL", "$_SDFFCE_LLVL"};
  if (std::ranges::find(known, form) == known.end()) return std::nullopt;

  FlipFlopCell cell{.on_falling_edge = levels[0] == 'N'};
  cell.has_enable = kind.ends_with("E_");
  cell.enable_level = levels.back() == 'P';
  cell.has_reset = levels.size() >= 3;
  if (cell.has_reset) {
    cell.reset_level = levels[1] == 'P';
    cell.reset_value = levels[2] == '1';
    cell.resets_at_once = kind.starts_with("$_DFF");
    cell.resets_only_if_enabled = kind == "$_SDFFCE_";
  }
  return cell;
}

Cover FlipFlopCell::next_state() const {
  return cover_of(2U + (has_enable ? 1U : 0U) + (has_reset ? 1U : 0U), [this](const auto& pin) {
    const bool is_enabled = !has_enable || pin(2) == enable_level;
    if (has_reset && pin(has_enable ? 3 : 2) == reset_level &&
        (is_enabled || !resets_only_if_enabled))
      return reset_value;
    return pin(is_enabled ? 0 : 1);
  });
}

Cover FlipFlopCell::output() const {
  return cover_of(2,
                  [this](const auto& pin) { return pin(1) == reset_level ? reset_value : pin(0); });
}

}  // namespace polycirc::netlist
