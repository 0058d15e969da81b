#include "polycirc/signal/sample_stream.hpp"

#include <algorithm>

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
  if (samples_ == capacity) {
    if (!framing_.is_windowed()) return false;
    samples_ -= static_cast<std::int32_t>(framing_.hop);
    if (samples_ > 0) std::ranges::copy(row_.subspan(framing_.hop * size), row_.begin());
  }
  if (samples_ >= 0) std::ranges::copy(sample, &row_[static_cast<std::size_t>(samples_) * size]);
  return ++samples_ == capacity && framing_.is_windowed();
}

bool SampleStream::finish() {
  const bool ready = samples_ > 0 && !framing_.is_windowed();
  if (ready) detail::store(&row_[row_.size() - 4], samples_);
  samples_ = 0;
  return ready;
}

}  // namespace polycirc
