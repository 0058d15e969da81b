#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "data/input_stream.hpp"

namespace polycirc::host {

/// Gives `visit` the line and the cells of each row of a CSV file, as they are written. Empty rows
/// and comments are skipped. Every row has as many cells as the first.
void read_table(InputStream& in,
                const std::function<void(std::uint64_t, std::span<const std::string_view>)>& visit);

}  // namespace polycirc::host
