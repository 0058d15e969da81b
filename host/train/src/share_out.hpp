#pragma once

#include <atomic>

#include "support/progress.hpp"
#include "support/team.hpp"

namespace polycirc::host {

/// Calls `job(i)` for each i below `count`, on up to so many threads. A failure stops them all.
template <class Job>
void share_out(std::size_t count, unsigned threads, Progress& progress, const Job& job) {
  std::atomic<std::size_t> next = 0;
  Team team(static_cast<unsigned>(std::clamp<std::size_t>(count, 1, threads)));
  team.run([&](unsigned index) {
    try {
      for (std::size_t i = next++; i < count; i = next++) {
        if (index == 0) progress.update(i);
        job(i);
      }
    } catch (...) {
      next = count;
      throw;
    }
  });
}

}  // namespace polycirc::host
