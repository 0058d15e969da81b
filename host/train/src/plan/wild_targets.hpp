#pragma once

#include "model/classes.hpp"

namespace polycirc::host {

/// The rows whose labels, which are numbers, are not wild. It warns of the others, since one error
/// code would set the scale of every answer. With the label among `trusted`, it keeps them all.
std::vector<std::uint32_t> rows_with_tame_targets(const Labels& labels,
                                                  const std::set<std::string>& trusted,
                                                  const PlaceOf& place_of);

}  // namespace polycirc::host
