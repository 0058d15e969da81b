// For systems without Linux's own calls, each of which is a refinement.

#include <algorithm>
#include <thread>

#include "host/support/system/system.hpp"
#include "support/team.hpp"

namespace polycirc::host {

unsigned available_threads() {
  return std::clamp(std::thread::hardware_concurrency(), 1U, max_threads);
}

std::shared_ptr<void> os::hasten_port(PortHandle /*port*/) {
  return nullptr;
}

void os::die_with_parent() {}

}  // namespace polycirc::host
