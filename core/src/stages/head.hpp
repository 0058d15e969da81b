#pragma once

#include "polycirc/stages/heads.hpp"
#include "stages/stage.hpp"

namespace polycirc::detail {

/// A head is its section, so it is used where it lies. A model with one score has exactly one head,
/// which gives it a `task`.
template <class Head>
Status open_head(Opening& opening, Task task = Task::classify) {
  Stage& stage = opening.stage;
  if (stage.section.size() != sizeof(Head) || opening.task != Task::classify ||
      !load<Head>(stage.section.data()).suits(opening.model.network()))
    return Status::malformed;
  stage.input_bytes = stage.output_bytes = 4 * opening.model.class_count();
  opening.task = task;
  opening.opened = stage.section.data();
  return Status::ok;
}

/// A section is aligned to 4 bytes, as its file is.
template <class Head>
Head head_at(const void* section) {
  return load<Head>(__builtin_assume_aligned(section, 4));
}

/// The one score travels, and is taught, in 16 bits.
inline bool has_one_short_score(const TableNetwork& network) {
  return network.class_count() == 1 && network.score_bits() <= 16;
}

}  // namespace polycirc::detail
