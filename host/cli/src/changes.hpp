#pragma once

#include <functional>

#include "data/recordings.hpp"

// The same recordings, as another sensor in another place might have given them.

namespace polycirc::host::cli {

struct Change {
  /// Such as "turned by 20 degrees".
  std::string name;
  /// Each gives all the recordings, with values that may be streamed. A turn is about each axis.
  std::vector<std::function<Recordings()>> variants;
};

/// The recordings have the model's channels, and must outlive the result. The changes work on the
/// values themselves, and share nothing with the copies that training makes. So they can show where
/// those fall short.
std::vector<Change> stress_changes(const Model& model, const Recordings& recordings);

}  // namespace polycirc::host::cli
