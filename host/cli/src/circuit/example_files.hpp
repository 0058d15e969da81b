#pragma once

#include "polycirc/netlist/vectors.hpp"

namespace polycirc::host::cli {

/// Reads a file of vectors, or a CSV file whose first row names the buses. It may have no labels.
netlist::Traces load_traces(const std::string& path, std::span<const netlist::Bus> inputs,
                            std::span<const netlist::Bus> labels);

}  // namespace polycirc::host::cli
