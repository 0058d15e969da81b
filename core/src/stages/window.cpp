// The stage that gathers samples into a window, or into a whole recording. Its state is an i32 that
// counts them, and then the row.

#include <algorithm>
#include <limits>

#include "image/sections.hpp"
#include "polycirc/signal/sample_stream.hpp"
#include "stages/stage.hpp"

namespace polycirc {
namespace {

bool gather(const Framing& framing, Row sample, std::int32_t& count, std::span<std::uint8_t> row) {
  const auto capacity = static_cast<std::int32_t>(framing.capacity);
  if (count >= capacity) {
    if (!framing.is_windowed()) {
      if (count < std::numeric_limits<std::int32_t>::max()) ++count;
      return false;
    }
    count -= static_cast<std::int32_t>(framing.hop);
    if (count > 0) std::ranges::copy(row.subspan(framing.hop * sample.size()), row.begin());
  }
  if (count >= 0) std::ranges::copy(sample, &row[static_cast<std::size_t>(count) * sample.size()]);
  return ++count == capacity && framing.is_windowed();
}

bool end_recording(const Framing& framing, std::int32_t& count, std::span<std::uint8_t> row) {
  const std::int32_t kept =
      std::min(std::exchange(count, 0), static_cast<std::int32_t>(framing.capacity));
  if (kept <= 0 || framing.is_windowed()) return false;
  detail::store(&row[row.size() - 4], kept);
  return true;
}

}  // namespace

SampleStream::SampleStream(const Framing& framing, std::span<std::uint8_t> row)
    : framing_(framing), row_(row) {
  require(row.size() == framing.row_bytes());
}

bool SampleStream::push(std::span<const std::uint8_t> sample) {
  require(sample.size() == sample_bytes());
  return gather(framing_, sample, samples_, row_);
}

bool SampleStream::finish() {
  const auto capacity = static_cast<std::int32_t>(framing_.capacity);
  left_out_ = static_cast<std::uint32_t>(std::max(samples_, capacity) - capacity);
  return end_recording(framing_, samples_, row_);
}

namespace detail {

Status open_window(Opening& opening) {
  Stage& stage = opening.stage;
  const std::optional<FrontEnd> front_end = read_front_end(stage.section);
  if (!front_end) return Status::malformed;
  if (const Status status = front_end->check(); status != Status::ok) return status;
  const Framing& framing = front_end->framing;
  stage.input_bytes = framing.sample_bytes();
  stage.output_bytes = framing.row_bytes();
  stage.state_bytes = 4 + framing.row_bytes();
  stage.window = framing.capacity;
  stage.hop = framing.hop;
  stage.only_gathers = true;
  opening.opened = stage.section.data();  // which starts with the framing
  return Status::ok;
}

bool step_window(Signals& signals) {
  const auto& framing = *static_cast<const Framing*>(signals.opened);
  const std::span row(signals.state + 4, framing.row_bytes());
  auto count = element<std::int32_t>(signals.state, 0);
  const bool is_ready = signals.codes.empty() ? end_recording(framing, count, row)
                                              : gather(framing, signals.codes, count, row);
  store(__builtin_assume_aligned(signals.state, 4), count);
  signals.codes = row;
  return is_ready;
}

}  // namespace detail
}  // namespace polycirc
