#pragma once

#include <string_view>

#include "host/support/files.hpp"

namespace polycirc::host {

/// The project's own files that are compiled into the program (core, firmware, boards, toolchains,
/// sim, the C templates and Iris), for those whose path starts with `prefix`. The keys are without
/// it.
FileSet sources_under(std::string_view prefix);

}  // namespace polycirc::host
