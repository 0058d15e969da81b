#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "stages/costs.hpp"
#include "stages/design.hpp"

namespace polycirc::hw {

inline unsigned bits_for(std::uint64_t highest_value) {
  return static_cast<unsigned>(std::bit_width(highest_value | 1U));
}

struct Table {
  /// Indices into `Logic::bits`.
  std::vector<std::uint32_t> pins;
  std::uint64_t truth_table = 0;
  /// Its vote adds so much to that class's score.
  std::uint32_t class_index = 0;
  int weight = 1;
};

/// What the hardware has to compute.
struct Logic {
  /// `bit` must be among `bits`.
  [[nodiscard]] std::uint32_t index_of(const EncodedBit& bit) const;

  /// The bits that some table or later stage reads, in the order of the row. There is at least one.
  std::vector<EncodedBit> bits;
  /// One for each bit of each weight: by class, then by table, then from the lowest bit.
  std::vector<Table> tables;
};

/// The names of a stream's signals.
struct Stream {
  std::string data;
  std::string valid;
  std::string ready;
  /// Of samples: the one that ends a recording.
  std::string last = {};
};

/// The body of a top level, as the stages write it in turn.
struct TopLevel {
  /// What the next stage takes.
  Stream stream{"s_axis_tdata", "s_axis_tvalid", "s_axis_tready", "s_axis_tlast"};
  /// The label that goes with it, in a learner.
  std::string lesson = "s_axis_tuser";
  /// In a learner, the state port's request as the tables get it, and their reply.
  std::string state_valid = "state_valid_i";
  std::string state_read = "state_rdata_o";
  /// What the encoder and the tables take, once they have been added.
  Stream codes = {};
  Stream bits = {};
  /// Whether the encoder takes bytes, and not whole rows.
  bool is_in_bytes = false;
  std::string body = {};
};

/// A model's Verilog, as its stages write it in turn. Each adds its modules, and an instance to
/// each of the two top levels.
struct Generation {
  Generation(const Model& source, const DesignOptions& chosen);
  void add_stages();

  [[nodiscard]] text::Templates scope() const { return stage->scope(values); }
  /// The same, with IN_DATA, IN_VALID and IN_READY for what the next stage of `top` takes.
  [[nodiscard]] text::Templates taking(const TopLevel& top) const;
  /// The same, with OUT_DATA and so on for the results that it gives. Those are the top level's
  /// ports if it is the last stage, and otherwise new wires.
  [[nodiscard]] text::Templates giving_results(TopLevel& top, const std::string& wires) const;
  /// The ports that the stream modules share.
  [[nodiscard]] std::string stream_ports(std::uint64_t input_bits, bool has_last = false) const;
  /// Drives m_axis_tdata from the wires `winner` and `scores`.
  [[nodiscard]] std::string result_assignments() const;

  /// Has both top levels give samples to the next stage, unless they do already.
  void take_samples();

  /// It does nothing if there is such a file, as for the second stage of a kind.
  void add_source(std::string_view suffix, const std::string& text);
  /// Adds a module that has this comment, these ports and this body.
  void add_module(std::string_view suffix, std::string_view comment, std::string_view ports,
                  const text::Lines& body);
  /// Has `build` report the area of a module.
  void count_apart(std::string name, std::string_view module_suffix);
  /// Adds a hand-written module of host/stages, under this design's name.
  void add_library_module(std::string_view suffix);

  const Model& model;
  const TableNetwork& network;
  const DesignOptions& options;
  /// It is empty for sliding tables.
  const Logic logic;
  /// What the stages and the top levels share.
  text::Templates values;
  /// They take a whole row or a sample in each transfer, and a byte.
  TopLevel row_top;
  TopLevel byte_top{.is_in_bytes = true};
  /// Of a transfer to the first of those.
  std::uint32_t beat_bytes;
  /// In clocks: what the stages before the encoder add to the latency, and the most between their
  /// rows.
  unsigned intake_latency = 0;
  unsigned intake_period = 0;
  const host::HostStage* stage = nullptr;
  /// Those that follow the one that is being added.
  unsigned stages_left = 0;
  Design design;
};

}  // namespace polycirc::hw
