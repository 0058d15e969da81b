#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "hw/design.hpp"
#include "logic.hpp"
#include "text/templates.hpp"

// What the parts of `generate` share. For the line STAGE(kind, TAG) of core's list, hw/ defines
//
//     void add_kind_to_verilog(Generation&);
//
// which adds the stage's modules, and an instance to each of the two top levels.

namespace polycirc::hw {

inline unsigned bits_for(std::uint64_t highest_value) {
  return static_cast<unsigned>(std::bit_width(highest_value | 1U));
}

/// The names of a stream's signals.
struct Stream {
  std::string data;
  std::string valid;
  std::string ready;
};

/// The body of a top level, as the stages write it in turn.
struct TopLevel {
  /// What the next stage takes.
  Stream stream{"s_axis_tdata", "s_axis_tvalid", "s_axis_tready"};
  /// The label that goes with it, in a learner.
  std::string lesson = "s_axis_tuser";
  /// Whether that stream is of bytes, and not of whole rows.
  bool is_in_bytes = false;
  std::string body = {};
};

struct Generation {
  Generation(const Model& source, const DesignOptions& chosen);

  /// The values, with IN_DATA, IN_VALID and IN_READY for what the next stage of `top` takes.
  [[nodiscard]] text::Templates taking(const TopLevel& top) const;
  /// The same, with OUT_DATA and so on for the results that it gives. Those are the top level's
  /// ports if it is the last stage, and otherwise new wires.
  [[nodiscard]] text::Templates giving_results(TopLevel& top, const std::string& stage) const;
  /// The ports that the stream modules share.
  [[nodiscard]] std::string stream_ports(std::uint64_t input_bits, bool has_last = false) const;
  /// Drives m_axis_tdata from the wires `winner` and `scores`.
  [[nodiscard]] std::string result_assignments() const;

  /// In one transfer to the top level that does not take bytes: a row, a sample or a pixel.
  [[nodiscard]] std::uint32_t beat_bytes() const;

  void add_source(std::string_view suffix, std::string text);
  /// Adds a module that has this comment, these ports and this body.
  void add_module(std::string_view suffix, std::string_view comment, std::string_view ports,
                  const text::Lines& body);
  /// Has `build` report the area of a module.
  void count_apart(std::string name, std::string_view module_suffix);
  /// Adds a module of hw/rtl, under this design's name.
  void add_library_module(std::string_view suffix);

  const Model& model;
  const TableNetwork& network;
  const DesignOptions& options;
  /// It is empty for sliding tables.
  const Logic logic;
  text::Templates values;
  /// They take a whole row or a sample in each transfer, and a byte.
  TopLevel row_top;
  TopLevel byte_top{.is_in_bytes = true};
  /// In clocks: what a front end adds to the latency, and the most between its rows.
  unsigned front_end_latency = 0;
  unsigned front_end_period = 0;
  /// Those that follow the one that is being added.
  unsigned stages_left = 0;
  Design design;
};

void add_stages(Generation& generation);
void add_plane_encoder(Generation& g, const PlaneEncoder& image);
void add_sliding_network(Generation& g);
void add_fixed_network(Generation& generation);
void add_learning_network(Generation& generation);
void add_testbench(Generation& generation);

}  // namespace polycirc::hw
