#include "polycirc/link/frame.hpp"

#include "bytes.hpp"

namespace polycirc::link {

std::optional<std::span<const std::uint8_t>> FrameReader::push(std::uint8_t byte) {
  if (byte == delimiter) {
    const std::span<const std::uint8_t> frame = buffer_.first(size_);
    const bool whole = !damaged_ && !escaping_ && frame.size() > checksum_bytes;
    *this = FrameReader(buffer_);
    if (!whole) return std::nullopt;
    const auto message = frame.first(frame.size() - checksum_bytes);
    if (crc32(message) != detail::load<std::uint32_t>(&frame[message.size()])) return std::nullopt;
    return message;
  }

  if (escaping_) {
    escaping_ = false;
    damaged_ = damaged_ || (byte != escaped_delimiter && byte != escaped_escape);
    byte = byte == escaped_delimiter ? delimiter : escape;
  } else if (byte == escape) {
    escaping_ = true;
    return std::nullopt;
  }
  damaged_ = damaged_ || size_ == buffer_.size();
  if (!damaged_) buffer_[size_++] = byte;
  return std::nullopt;
}

std::uint32_t FieldReader::integer(unsigned size_bytes) {
  ok_ = ok_ && size_bytes <= rest_.size();
  if (!ok_) return 0;
  std::uint32_t value = 0;
  for (unsigned i = size_bytes; i-- > 0;) value = (value << 8) | rest_[i];
  rest_ = rest_.subspan(size_bytes);
  return value;
}

}  // namespace polycirc::link
