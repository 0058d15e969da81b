#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <new>
#include <span>
#include <type_traits>

namespace polycirc {

/// Hands out pieces of the caller's memory, which must outlive everything built in it.
///
/// Every job that takes an arena has a function that gives its size beforehand. An arena with no
/// memory only measures, so that function is usually the job's own list of requests, run dry.
class Arena {
 public:
  constexpr Arena() = default;
  constexpr explicit Arena(std::span<std::byte> memory) : free_(memory) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  /// Enough bytes for `take<T>(count)` at any address. Saturates rather than wraps.
  template <class T>
  [[nodiscard]] static constexpr std::size_t bytes_for(std::uint64_t count) {
    if (count == 0) return 0;
    if (count > (too_many - alignof(T)) / sizeof(T)) return too_many;
    return static_cast<std::size_t>(count) * sizeof(T) + alignof(T) - 1;
  }

  /// `count` value-initialised objects. Empty from the first request that does not fit.
  template <class T>
  [[nodiscard]] std::span<T> take(std::uint64_t count) {
    const std::span<T> objects = take_for_overwrite<T>(count);
    for (T& object : objects) ::new (static_cast<void*>(&object)) T();
    return objects;
  }

  /// The same without the initialisation, for plain data that is written before it is read.
  template <class T>
  [[nodiscard]] std::span<T> take_for_overwrite(std::uint64_t count) {
    static_assert(std::is_trivially_destructible_v<T>, "an arena never runs destructors");
    if (count == 0) return {};
    const std::size_t most = bytes_for<T>(count);
    needed_ = most > too_many - needed_ ? too_many : needed_ + most;

    const std::size_t size = most - (alignof(T) - 1);
    const std::size_t padding = (0 - reinterpret_cast<std::uintptr_t>(free_.data())) % alignof(T);
    exhausted_ = exhausted_ || size + padding > free_.size();
    if (exhausted_) return {};

    T* const first = reinterpret_cast<T*>(free_.data() + padding);
    free_ = free_.subspan(padding + size);
    return {first, static_cast<std::size_t>(count)};
  }

  [[nodiscard]] constexpr bool exhausted() const { return exhausted_; }
  /// A size that would have met every request so far.
  [[nodiscard]] constexpr std::size_t bytes_needed() const { return needed_; }

 private:
  static constexpr std::size_t too_many = std::numeric_limits<std::size_t>::max();

  std::span<std::byte> free_;
  std::size_t needed_ = 0;
  bool exhausted_ = false;
};

}  // namespace polycirc
