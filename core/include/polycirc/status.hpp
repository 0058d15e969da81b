#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "polycirc/require.hpp"

namespace polycirc {

/// The outcome of every operation that can fail. New values are only ever appended.
// clang-format off
enum class [[nodiscard]] Status : std::uint8_t {
    // clang-format on
    ok,          out_of_memory, size_mismatch, invalid_argument, past_limit,
    not_a_model, newer_format,  truncated,     trailing_bytes,   bad_checksum,
    malformed,   misaligned,    not_yet,
};

/// A short phrase for a message, with static lifetime.
[[nodiscard]] const char* describe(Status status);

/// A value, or the reason why there is none. Dereferencing a failure traps, so test it first.
template <class T>
class [[nodiscard]] Result {
 public:
  constexpr Result(const T& value) : value_(value) {}
  constexpr Result(T&& value) : value_(std::move(value)) {}
  /// `failure` must not be `Status::ok`.
  constexpr Result(Status failure) : status_(failure) {}

  /// Drops the value. Unlike assigning a failure, it takes no room on the stack.
  constexpr void fail(Status failure) {
    value_.reset();
    status_ = failure;
  }

  constexpr explicit operator bool() const { return value_.has_value(); }
  constexpr Status status() const { return status_; }

  constexpr T& operator*() { return value_of(value_); }
  constexpr const T& operator*() const { return value_of(value_); }
  constexpr T* operator->() { return &**this; }
  constexpr const T* operator->() const { return &**this; }

 private:
  // Inlined even in a build for size, where the caller's own test then makes this one free.
  [[gnu::always_inline]] static constexpr auto& value_of(auto& value) {
    require(value.has_value());
    return *value;
  }

  std::optional<T> value_;
  Status status_ = Status::ok;
};

}  // namespace polycirc
