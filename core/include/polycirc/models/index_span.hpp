#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace polycirc {

/// A read-only view of unsigned integers that are 1, 2 or 4 bytes wide.
class IndexSpan {
 public:
  constexpr IndexSpan() = default;
  constexpr IndexSpan(std::span<const std::uint8_t> v) : IndexSpan(v.data(), v.size(), 1) {}
  constexpr IndexSpan(std::span<const std::uint16_t> v) : IndexSpan(v.data(), v.size(), 2) {}
  constexpr IndexSpan(std::span<const std::uint32_t> v) : IndexSpan(v.data(), v.size(), 4) {}
  /// `data` must be aligned to `width_bytes`.
  constexpr IndexSpan(const void* data, std::size_t size, unsigned width_bytes)
      : data_(data), size_(size), width_bytes_(width_bytes) {}

  /// The narrowest width that can index `count` things.
  [[nodiscard]] static constexpr unsigned width_for(std::uint32_t count) {
    if (count <= 0x100) return 1;
    return count <= 0x10000 ? 2 : 4;
  }

  [[nodiscard]] constexpr const void* data() const { return data_; }
  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  [[nodiscard]] constexpr unsigned width_bytes() const { return width_bytes_; }
  [[nodiscard]] std::uint32_t operator[](std::size_t index) const;

 private:
  const void* data_ = nullptr;
  std::size_t size_ = 0;
  unsigned width_bytes_ = 1;
};

}  // namespace polycirc
