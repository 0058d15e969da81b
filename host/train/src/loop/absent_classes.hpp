#pragma once

#include "assemble.hpp"

namespace polycirc::host {

/// Sets the counters of each class that has no rows, so that a few lessons can teach it.
///
/// Such a class starts too low to win. An entry of its tables rises at the first lesson if the
/// known rows seldom meet it, and takes more lessons the more they do, so it leaves those rows
/// alone.
void make_room_for_absent_classes(const TrainingRun& run, JoinedNetwork& whole);

}  // namespace polycirc::host
