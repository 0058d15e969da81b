#pragma once

#include <optional>

#include "support/files.hpp"

namespace polycirc::host {

inline constexpr unsigned max_threads = 256;

/// Linux only. The whole processors' worth of time that this program's control groups allow it, at
/// least 1, or nothing if they set no limit. `root` stands for "/".
std::optional<unsigned> processor_quota(const Path& root);

/// The processors that this program may run on, within that quota.
unsigned available_threads();

}  // namespace polycirc::host
