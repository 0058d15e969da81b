#pragma once

#include "polycirc/stages/heads.hpp"
#include "stages/stage.hpp"

namespace polycirc::detail {

/// A model with one score has exactly one head, and that head `explains` it.
template <class Head>
Status open_head(Bytes section, Opening& opening, bool explains = false) {
  if (!opening.tables || opening.explains_score || !read_head<Head>(section, *opening.tables))
    return Status::malformed;
  opening.explains_score = explains;
  return Status::ok;
}

/// A head that opening the model has checked.
template <class Head>
Head opened(const Pipeline& model, std::string_view tag = Head::tag) {
  return load<Head>(model.section(tag).data());
}

/// The one score travels, and is taught, in 16 bits.
inline bool has_one_short_score(const TableNetwork& network) {
  return network.class_count() == 1 && network.score_bits() <= 16;
}

}  // namespace polycirc::detail
