#pragma once

#include <functional>

#include "../../src/data_rows.hpp"
#include "formats.hpp"

namespace polycirc::host {

/// Makes recordings of some rows, whose samples it counts from the first of them.
using PartReader = std::function<RecordingFile(std::span<const Record> rows, bool is_first)>;

/// Reads a log of any length, which is `first_rows` and then the rest, in bounded memory. Unless it
/// is short, its values are streamed from a temporary file.
RecordingFile read_in_parts(std::span<const Record> first_rows, DataRows& rest,
                            const PartReader& read_part);

}  // namespace polycirc::host
