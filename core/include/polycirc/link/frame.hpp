#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "polycirc/bits/crc32.hpp"

// A frame is a message and its CRC-32, delimited as in SLIP (RFC 1055). A delimiter cannot occur
// inside a frame, so a receiver recovers from any noise at the next one, with no timer.

namespace polycirc::link {

inline constexpr std::uint8_t delimiter = 0xC0;
inline constexpr std::uint8_t escape = 0xDB;
inline constexpr std::uint8_t escaped_delimiter = 0xDC;
inline constexpr std::uint8_t escaped_escape = 0xDD;
inline constexpr std::size_t checksum_bytes = 4;

/// Sends one frame a byte at a time through `send(std::uint8_t)`, so it needs no buffer.
template <class Send>
class FrameWriter {
 public:
  /// Starts with a delimiter, which ends whatever noise came before.
  explicit FrameWriter(Send send) : send_(send) { send_(delimiter); }

  void byte(std::uint8_t value) {
    checksum_ = crc32({&value, 1}, checksum_);
    if (value == delimiter || value == escape) {
      send_(escape);
      send_(value == delimiter ? escaped_delimiter : escaped_escape);
    } else {
      send_(value);
    }
  }

  void bytes(std::span<const std::uint8_t> values) {
    for (const std::uint8_t value : values) byte(value);
  }

  /// The low `size_bytes` bytes of `value`, lowest first.
  void integer(std::uint32_t value, unsigned size_bytes) {
    for (; size_bytes > 0; --size_bytes, value >>= 8) byte(static_cast<std::uint8_t>(value));
  }

  void finish() {
    integer(checksum_, checksum_bytes);
    send_(delimiter);
  }

 private:
  Send send_;
  std::uint32_t checksum_ = 0;
};

/// Finds frames in a stream of bytes. Damaged frames and those too long for it are dropped.
class FrameReader {
 public:
  /// `buffer` holds the longest message and `checksum_bytes` more.
  explicit FrameReader(std::span<std::uint8_t> buffer) : buffer_(buffer) {}

  /// The message that this byte completes, if any. It lasts until the next call.
  std::optional<std::span<const std::uint8_t>> push(std::uint8_t byte);

 private:
  std::span<std::uint8_t> buffer_;
  std::size_t size_ = 0;
  bool escaping_ = false;
  bool damaged_ = false;
};

/// Takes little-endian fields from the front of a message. Past its end they read as zero.
class FieldReader {
 public:
  explicit FieldReader(std::span<const std::uint8_t> message) : rest_(message) {}

  std::uint32_t integer(unsigned size_bytes);
  [[nodiscard]] std::span<const std::uint8_t> rest() const { return rest_; }
  /// False once a field has run past the end.
  [[nodiscard]] bool ok() const { return ok_; }

 private:
  std::span<const std::uint8_t> rest_;
  bool ok_ = true;
};

}  // namespace polycirc::link
