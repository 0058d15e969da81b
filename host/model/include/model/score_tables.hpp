#pragma once

#include <string>
#include <vector>

#include "model/scorecard.hpp"

// The cells that a terminal and the report both show.

namespace polycirc::host {

/// A class's rows, precision, recall and F1.
std::vector<std::string> class_cells(const Confusion& confusion, std::size_t label);
/// A line of headings, and a line for each of the ranking's landmarks.
std::vector<std::vector<std::string>> threshold_cells(const Model& model, const Ranking& ranking);

}  // namespace polycirc::host
