#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <utility>

namespace polycirc::host {

inline constexpr unsigned max_threads = 256;

/// The processors that this program may run on.
unsigned available_threads();

/// Threads that work in step.
class Team {
 public:
  /// Runs `job(team, index)` on `size` threads, of which the caller's is number 0. If one throws,
  /// the others stop at their next `meet`, and the exception is thrown from here.
  static void run(unsigned size, const std::function<void(Team&, unsigned)>& job);

  [[nodiscard]] unsigned size() const { return size_; }
  /// A member's share of `count` things: the first, and the end.
  [[nodiscard]] std::pair<std::size_t, std::size_t> share(std::size_t count, unsigned index) const {
    return {count * index / size_, count * (index + 1) / size_};
  }

  /// Waits for all the others to get here. It spins at first, since a wait is usually shorter
  /// than going to sleep would be.
  void meet();

 private:
  explicit Team(unsigned size) : size_(size) {}
  void wake_sleepers();

  unsigned size_;
  std::atomic<unsigned> arrived_ = 0;
  std::atomic<unsigned> meetings_ = 0;
  std::atomic<bool> abandoned_ = false;
  std::mutex mutex_;
  std::condition_variable awake_;
};

}  // namespace polycirc::host
