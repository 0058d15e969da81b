#pragma once

#include "data/dataset.hpp"

namespace polycirc::host {

/// Takes off the end of a table, each with a warning, the rows that sum up the others, and one
/// whose label is cut short.
void drop_false_last_rows(Dataset& data, bool has_last_ending);

}  // namespace polycirc::host
