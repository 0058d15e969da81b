#pragma once

#include <cstdint>
#include <optional>
#include <utility>

namespace polycirc {

/// The outcome of every operation that can fail. New values are only ever appended.
// clang-format off
enum class [[nodiscard]] Status : std::uint8_t {
    // clang-format on
    ok,           out_of_memory, size_mismatch,  invalid_argument, past_limit, not_a_model,
    newer_format, truncated,     trailing_bytes, bad_checksum,     malformed,  misaligned,
};

/// A short phrase for a message, with static lifetime.
[[nodiscard]] const char* describe(Status status);

/// A value, or the reason why there is none. Test it before you dereference it.
template <class T>
class [[nodiscard]] Result {
 public:
  constexpr Result(T value) : value_(std::move(value)) {}
  /// `failure` must not be `Status::ok`.
  constexpr Result(Status failure) : status_(failure) {}

  constexpr explicit operator bool() const { return value_.has_value(); }
  constexpr Status status() const { return status_; }

  constexpr T& operator*() { return *value_; }
  constexpr const T& operator*() const { return *value_; }
  constexpr T* operator->() { return &*value_; }
  constexpr const T* operator->() const { return &*value_; }

 private:
  std::optional<T> value_;
  Status status_ = Status::ok;
};

}  // namespace polycirc
