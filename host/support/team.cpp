#include "host/support/team.hpp"

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <thread>
#include <vector>

namespace polycirc::host {
namespace {

struct Abandoned {};

}  // namespace

unsigned available_threads() {
  cpu_set_t allowed;
  const int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  return std::clamp(static_cast<unsigned>(count), 1U, max_threads);
}

void Team::run(unsigned size, const std::function<void(Team&, unsigned)>& job) {
  Team team(size);
  std::exception_ptr failure;
  const auto guarded = [&](const auto& work) {
    try {
      work();
    } catch (...) {
      // Only the first is the cause. Any `Abandoned` comes after it.
      if (!team.abandoned_.exchange(true)) failure = std::current_exception();
      team.wake_sleepers();
    }
  };
  std::vector<std::thread> others;
  guarded([&] {
    for (unsigned index = 1; index < size; ++index) {
      others.emplace_back([&, index] { guarded([&] { job(team, index); }); });
    }
    job(team, 0);
  });
  for (std::thread& thread : others) thread.join();
  if (failure) std::rethrow_exception(failure);
}

void Team::wake_sleepers() {
  const std::scoped_lock lock(mutex_);
  awake_.notify_all();
}

void Team::meet() {
  const unsigned meeting = meetings_.load(std::memory_order_acquire);
  if (arrived_.fetch_add(1, std::memory_order_acq_rel) + 1 == size_) {
    arrived_.store(0, std::memory_order_relaxed);
    meetings_.store(meeting + 1, std::memory_order_release);
    return wake_sleepers();
  }
  const auto is_over = [&] { return meetings_.load(std::memory_order_acquire) != meeting; };
  // On a busy machine the others may not be running at all. Yielding would then lose a whole time
  // slice at every meeting, where a sleeper is woken at once.
  const auto bedtime = std::chrono::steady_clock::now() + std::chrono::microseconds(500);
  while (std::chrono::steady_clock::now() < bedtime) {
    if (is_over()) return;
  }
  std::unique_lock lock(mutex_);
  awake_.wait(lock, [&] { return is_over() || abandoned_.load(); });
  if (!is_over()) throw Abandoned{};
}

}  // namespace polycirc::host
