#include "support/team.hpp"

#include <sched.h>
#include <sys/prctl.h>

#include <algorithm>
#include <csignal>
#include <fstream>

#include "host/support/system/system.hpp"

namespace polycirc::host {
namespace {

/// Version 2 of control groups has both numbers in one file, and version 1 a file for each. Their
/// words for no limit are "max" and -1.
std::optional<unsigned> quota_of_group(const Path& group) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<unsigned>(std::clamp<std::int64_t>(quota / period, 1, max_threads));
}

}  // namespace

std::optional<unsigned> processor_quota(const Path& root) {
  std::optional<unsigned> least;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    if (!controllers.empty() && (',' + controllers + ',').find(",cpu,") == std::string::npos)
      continue;
    // Every group above limits it too. A container may see only its own, at the top.
    for (Path group = Path(path).relative_path();; group = group.parent_path()) {
      const auto quota =
          quota_of_group(root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu") / group);
      if (quota) least = std::min(*quota, least.value_or(*quota));
      if (group.empty()) break;
    }
  }
  return least;
}

unsigned available_threads() {
  cpu_set_t allowed;
  const int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  return std::clamp(static_cast<unsigned>(count), 1U, processor_quota("/").value_or(max_threads));
}

void os::die_with_parent() {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
}

}  // namespace polycirc::host
