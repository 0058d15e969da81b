#pragma once

#include "support/files.hpp"

namespace polycirc::host::cli {

/// Made-up WAV files: sounds/, with whistles that rise and a background, and room.wav, in which a
/// whistle starts at 1 s and at 4 s. They are the same on every machine.
FileSet whistle_sounds();

}  // namespace polycirc::host::cli
