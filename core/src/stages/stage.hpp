#pragma once

// What a kind of stage defines in core. For the line STAGE(kind, TAG) of list.hpp:
//
//     Status open_kind(Bytes section, Opening&);   checks the section, and says what it needs
//     void run_kind(Signals&);                     the reference, which every target must match

#include <optional>

#include "image/container.hpp"
#include "polycirc/stages/pipeline.hpp"
#include "stages/built_in.hpp"

namespace polycirc::detail {

/// What the stages so far have settled, while a file is opened.
struct Opening {
  Bytes file;
  /// Of the model's input, and of the codes that the next stage gets. The first stage sets both.
  std::uint32_t row_bytes = 0;
  std::uint32_t code_bytes = 0;
  /// Each stage adds what it will take from `Signals::scratch`.
  std::uint32_t scratch_bytes = 0;
  std::optional<Encoder> encoder = {};
  std::optional<TableNetwork> tables = {};
  /// A head has said what the tables' one score means.
  bool explains_score = false;
};

/// What flows through the stages, for one row. Each reads what the last one left.
struct Signals {
  const Pipeline& model;
  /// The model's own, or a learner's.
  const TableNetwork& tables;
  /// It starts at a multiple of 4. A stage that takes some moves this on.
  std::uint8_t* scratch;

  Row codes;
  std::span<std::uint8_t> bits;
  /// A learner learns from these, so a stage after the tables must leave them alone. The
  /// rest of the model's `result_count` follow them in memory.
  std::span<std::uint32_t> scores;
  std::uint32_t class_index = 0;
};

[[nodiscard]] bool is_stage(Tag wanted);
[[nodiscard]] bool is_head(Tag wanted);
/// Sets a bit of `kinds` for each kind that the file has.
Status open_stages(Opening& opening, std::uint32_t& kinds);
void run_stages(std::uint32_t kinds, Signals& signals);

}  // namespace polycirc::detail
