#include "host/support/team.hpp"

#include <sched.h>

#include <algorithm>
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

void Team::meet() {
  const unsigned meeting = meetings_.load(std::memory_order_acquire);
  if (arrived_.fetch_add(1, std::memory_order_acq_rel) + 1 == size_) {
    arrived_.store(0, std::memory_order_relaxed);
    meetings_.store(meeting + 1, std::memory_order_release);
    return;
  }
  constexpr unsigned spins_before_yielding = 2000;
  for (unsigned spins = 0; meetings_.load(std::memory_order_acquire) == meeting; ++spins) {
    if (abandoned_.load(std::memory_order_relaxed)) throw Abandoned{};
    if (spins >= spins_before_yielding) std::this_thread::yield();
  }
}

}  // namespace polycirc::host
