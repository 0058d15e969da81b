#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "cover.hpp"

namespace polycirc::netlist {

/// A BLIF model as it stands in its file. Its names are views of the file's text.
struct BlifModel {
  using NetIndex = std::uint32_t;

  struct Net {
    std::string_view name;
    /// Of whatever drives it, or zero if nothing does.
    std::size_t line = 0;
    /// Of the `.outputs` that names it, or zero.
    std::size_t output_line = 0;
    /// Null unless a cover drives it. It points into `covers`.
    const std::pair<const Cover, Netlist>* cover = nullptr;
    /// Where that cover's inputs start in `fanins`.
    std::size_t first_fanin = 0;

    [[nodiscard]] bool is_buffer() const { return cover != nullptr && cover->first.is_buffer(); }
  };

  /// A plain one. Any enable or reset has become covers around it.
  struct FlipFlop {
    NetIndex stored = 0;
    NetIndex next = 0;
    Z2::Value initial = 0;
    /// It is absent if the file names none.
    std::optional<NetIndex> clock = {};
    bool on_falling_edge = false;
    std::size_t line = 0;
    /// The net that resets it without waiting for the clock, at that level and to that value.
    std::optional<NetIndex> reset = {};
    bool reset_level = true;
    bool reset_value = false;
  };

  std::string_view name;
  std::vector<Net> nets;
  std::vector<NetIndex> inputs;
  std::vector<NetIndex> outputs;
  std::vector<NetIndex> fanins;
  std::vector<FlipFlop> flip_flops;
  /// Each distinct one, with its circuit.
  std::map<Cover, Netlist> covers;
};

/// Checks the syntax, and that no net has two drivers.
BlifModel parse_blif_model(std::string_view text, std::string_view file_name);

}  // namespace polycirc::netlist
