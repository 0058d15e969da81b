#pragma once

// What a kind of stage defines in core. For the line STAGE(kind, TAG, place) of list.hpp:
//
//     Status open_kind(Opening&);   checks its section, states its shapes, and takes its memory
//     bool step_kind(Signals&);     the reference for every target; false is "not yet"

#include <new>

#include "image/container.hpp"
#include "polycirc/arena.hpp"
#include "polycirc/stages/built_in.hpp"
#include "polycirc/stages/runner.hpp"

namespace polycirc::detail {

struct Opening {
  /// Its encoder and its tables are there, and have been checked.
  const Pipeline& model;
  /// For what it keeps, and for its output, which nothing needs after a step. While a
  /// file is only checked or measured, they give no memory.
  Arena& lasting;
  Arena& scratch;
  /// Its kind and its section are set. The rest is for the kind to set.
  Stage stage = {};
  /// A head that says what the tables' one score means changes this.
  Task task = Task::classify;
  /// A stage before the encoder raises this to what it needs of `Signals::bits`, to work in.
  std::uint32_t work_bytes = 0;
  /// What its steps get as `Signals::opened`.
  const void* opened = nullptr;

  template <class Opened>
  void keep(const Opened& value) {
    const std::span place = lasting.take_for_overwrite<Opened>(1);
    if (!place.empty()) opened = ::new (place.data()) Opened(value);
  }
};

/// What flows through the stages in one step. Each reads what the one before it left.
struct Signals {
  /// The model's own, or a learner's.
  const TableNetwork& tables;
  /// Null unless it is a learner that answers. It has its own `learnt_parts`.
  const LearningRunner* learner;

  /// The input, and then the output of each stage before the encoder. It is empty only at the end
  /// of a recording, for a stage whose `hop` is zero or that has a `tail`, and after a picture's
  /// last line.
  Row codes;
  /// The encoder's output, from a multiple of 4.
  std::uint8_t* bits;
  /// A learner learns from these, so a head must leave them alone. The rest of the model's
  /// `result_count` follow them in memory.
  std::span<std::uint32_t> scores;
  std::uint32_t class_index = 0;

  /// These two are the present stage's. Its state starts as zeros, at a multiple of 4.
  const void* opened = nullptr;
  std::uint8_t* state = nullptr;
};

struct OpenStage {
  const void* opened;
  std::uint32_t state_at : limits::state_size_bits;
  std::uint32_t kind : 8;
};

/// That of the kind which has this tag, if this program has one.
[[nodiscard]] std::optional<Place> place_of(Tag tag);
/// Finds the file's stage of that number, and opens it. Past the last, the status is `not_yet`.
Status open_stage(std::uint32_t index, Opening& opening);
/// Steps them in turn, until one says "not yet".
bool step_stages(std::span<const OpenStage> stages, std::uint8_t* state, Signals& signals);

}  // namespace polycirc::detail
