#pragma once

#include "deploy/board.hpp"

namespace polycirc::host {

/// The board whose folder has these files. `folder` is named in messages, and gives the board its
/// name.
Board read_manifest(const Path& folder, FileSet files);

}  // namespace polycirc::host
