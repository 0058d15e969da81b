#include "polycirc/signal/sample_stream.hpp"

#include <algorithm>
#include <limits>

#include "bytes.hpp"
#include "polycirc/require.hpp"

namespace polycirc {

SampleStream::SampleStream(const Framing& framing, std::span<std::uint8_t> row)
    : framing_(framing), row_(row) {
  require(row.size() == framing.row_bytes());
}

bool SampleStream::push(std::span<const std::uint8_t> sample) {
  const std::size_t size = sample_bytes();
  const auto capacity = static_cast<std::int32_t>(framing_.capacity);
  require(sample.size() == size);
  if (samples_ >= capacity) {
    if (!framing_.is_windowed()) {
      if (samples_ < std::numeric_limits<std::int32_t>::max()) ++samples_;
      return false;
    }
    samples_ -= static_cast<std::int32_t>(framing_.hop);
    if (samples_ > 0) std::ranges::copy(row_.subspan(framing_.hop * size), row_.begin());
  }
  if (samples_ >= 0) std::ranges::copy(sample, &row_[static_cast<std::size_t>(samples_) * size]);
  return ++samples_ == capacity && framing_.is_windowed();
}

bool SampleStream::finish() {
  const bool ready = samples_ > 0 && !framing_.is_windowed();
  const std::int32_t kept = std::min(samples_, static_cast<std::int32_t>(framing_.capacity));
  if (ready) detail::store(&row_[row_.size() - 4], kept);
  left_out_ = static_cast<std::uint32_t>(samples_ - kept);
  samples_ = 0;
  return ready;
}

}  // namespace polycirc
