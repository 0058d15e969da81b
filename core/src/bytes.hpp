#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace polycirc::detail {

static_assert(std::endian::native == std::endian::little,
              "models are used in place, and they are little-endian");

/// Reads from any address; a Cortex-M0 faults on a plain unaligned load.
template <class T>
[[nodiscard, gnu::always_inline]] inline T load(const void* from) {
  T value;
  __builtin_memcpy(&value, from, sizeof(T));
  return value;
}

/// Element `index` of an array that is aligned for T: one instruction on every processor.
template <class T>
[[nodiscard, gnu::always_inline]] inline T element(const void* array, std::size_t index) {
  const auto* const at = static_cast<const std::uint8_t*>(array) + index * sizeof(T);
  return load<T>(__builtin_assume_aligned(at, sizeof(T)));
}

template <class T>
[[gnu::always_inline]] inline void store(void* to, T value) {
  __builtin_memcpy(to, &value, sizeof(T));
}

/// Calls `job(T{})` with the unsigned type of that width: 1, 2 or 4 bytes.
template <class Job>
[[gnu::always_inline]] inline auto with_unsigned(unsigned width_bytes, Job job) {
  if (width_bytes == 1) return job(std::uint8_t{});
  if (width_bytes == 2) return job(std::uint16_t{});
  return job(std::uint32_t{});
}

}  // namespace polycirc::detail
