#pragma once

#include <atomic>

#include "support/progress.hpp"
#include "support/team.hpp"

namespace polycirc::host {

/// Ends its thread's job when another's has failed.
class Follower : public Quiet {
 public:
  struct Abandoned {};

  explicit Follower(const std::atomic<bool>& failed) : failed_(failed) {}
  void on_progress() override {
    if (failed_) throw Abandoned{};
    Quiet::on_progress();
  }

 private:
  const std::atomic<bool>& failed_;
};

/// Calls `job(i)` for each i below `count`, on up to so many threads. A failure stops them all.
template <class Job>
void share_out(std::size_t count, unsigned threads, Progress& progress, const Job& job) {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  Team team(static_cast<unsigned>(std::clamp<std::size_t>(count, 1, threads)));
  team.run([&](unsigned index) {
    try {
      for (std::size_t i = next++; i < count && !failed; i = next++) {
        if (index == 0) progress.update(i);
        const Follower follower(failed);
        job(i);
      }
    } catch (const Follower::Abandoned&) {
      return;
    } catch (...) {
      failed = true;
      throw;
    }
  });
}

}  // namespace polycirc::host
