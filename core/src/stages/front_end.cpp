#include "polycirc/signal/front_end.hpp"

#include <type_traits>

#include "image/sections.hpp"
#include "polycirc/limits.hpp"
#include "polycirc/signal/frames.hpp"
#include "stages/stage.hpp"

namespace polycirc {
namespace {

static_assert(sizeof(Framing) == 28 && std::has_unique_object_representations_v<Framing>);
static_assert(sizeof(Measure) == 28 && std::has_unique_object_representations_v<Measure>);

template <class T>
void write_records(std::span<const T> records, detail::Writer& out) {
  out.bytes({reinterpret_cast<const std::uint8_t*>(records.data()), records.size_bytes()});
  out.align();
}

bool is_sound(const Framing& framing) {
  return framing.channels > 0 && framing.capacity > 0 && framing.length > 0 &&
         (!framing.is_windowed() || framing.length == framing.capacity) &&
         (framing.rate_samples == 0) == (framing.rate_seconds == 0);
}

bool is_sound(const Spectrogram& shape) {
  if (shape.frame_bits == 0) return shape.frames == 0 && shape.band_bits == 0;
  if (shape.frame_bits > FrontEnd::max_frame_bits || shape.frame_bits < 2 ||
      shape.band_bits > shape.frame_bits - 2 || shape.frames == 0 ||
      shape.frames > std::min(FrontEnd::max_length, FrontEnd::max_values >> shape.band_bits) ||
      shape.edges.size() != shape.bands() + 2 || shape.sines.size() != shape.frame_size() / 4 + 1)
    return false;
  for (std::size_t i = 1; i < shape.edges.size(); ++i) {
    if (shape.edges[i] <= shape.edges[i - 1]) return false;
  }
  for (const std::uint16_t sine : shape.sines) {
    if (sine > 1U << 15) return false;
  }
  return shape.edges.back() <= shape.frame_size() / 2;
}

bool is_sound(const Measure& measure, const FrontEnd& front_end) {
  const Series& series = measure.series;
  const Filter& filter = measure.filter;
  const std::uint32_t length = front_end.length_of(series);
  const std::uint32_t others = series.is_spectral() ? front_end.spectrogram.bands()
                               : series.kind == Series::Kind::channel ? 1
                                                                      : front_end.framing.channels;
  const bool exists = series.kind == Series::Kind::length
                          ? series.axes()[2] < front_end.framing.channels
                          : series.channel < front_end.framing.channels && series.other < others;
  return exists && filter.gain() > 0 && filter.span() <= length && filter.step_bits < 16 &&
         measure.count > 0 && measure.is_bounded() &&
         std::uint32_t{measure.first} + measure.count <= filter.responses(length);
}

struct Measuring {
  FrontEnd front_end;
  std::uint32_t work_words;
  std::uint32_t* codes;
};

}  // namespace

std::optional<FrontEnd> FrontEnd::of(const Pipeline& model) {
  return detail::read_front_end(detail::find_section(model.bytes(), detail::front_end_tag));
}

std::optional<Framing> framing_of(const Pipeline& model) {
  if (model.state_bytes() == 0 || model.takes_lines()) return std::nullopt;
  Framing framing = FrontEnd::of(model).value_or(FrontEnd{}).framing;
  if constexpr (detail::built_in("frames")) {
    if (const std::optional<Frames> frames = Frames::in(model.section(Frames::tag))) {
      const Frames::Shape& shape = frames->shape;
      framing = {shape.channels,     shape.capacity,    0, shape.capacity, Fitting::stretch,
                 shape.rate_samples, shape.rate_seconds};
    }
  }
  if (model.hop() == 0) return framing;
  framing.channels = model.step_bytes() / 2;
  framing.capacity = framing.length = model.row_bytes() / model.step_bytes();
  framing.hop = model.hop();
  return framing;
}

Status FrontEnd::check() const {
  if (framing.channels > max_channels || framing.length > max_length || framing.hop > max_values ||
      std::uint64_t{framing.capacity} * framing.channels > max_values ||
      measures.size() > limits::features)
    return Status::past_limit;
  if (framing.fitting > Fitting::repeat) return Status::newer_format;
  if (!is_sound(framing) || !is_sound(spectrogram) || measures.empty()) return Status::malformed;
  for (const Measure& measure : measures) {
    if (measure.series.kind > Series::Kind::length || measure.pool > Pool::crossings)
      return Status::newer_format;
    if (!is_sound(measure, *this)) return Status::malformed;
  }
  return Status::ok;
}

namespace detail {

std::optional<FrontEnd> read_front_end(Bytes section) {
  Reader in(section);
  const std::span<const Framing> framing = read_records<Framing>(in, 1);
  Spectrogram shape{.frame_bits = in.word(), .frames = in.word(), .band_bits = in.word()};
  if (std::max(shape.frame_bits, shape.band_bits) > FrontEnd::max_frame_bits) return std::nullopt;
  if (shape.frame_bits != 0) {
    shape.edges = read_records<std::uint16_t>(in, shape.bands() + 2);
    shape.sines = read_records<std::uint16_t>(in, shape.frame_size() / 4 + 1);
  }
  const std::span<const Measure> measures = read_records<Measure>(in, in.word());
  if (!in.finished()) return std::nullopt;
  return FrontEnd{framing[0], shape, measures};
}

void write_front_end(const FrontEnd& front_end, Writer& out) {
  const Spectrogram& shape = front_end.spectrogram;
  write_records<Framing>({&front_end.framing, 1}, out);
  for (const std::uint32_t field : {shape.frame_bits, shape.frames, shape.band_bits})
    out.word(field);
  write_records(shape.edges, out);
  write_records(shape.sines, out);
  out.word(front_end.measures.size());
  write_records(front_end.measures, out);
}

/// The window before it has checked the section.
Status open_front_end(Opening& opening) {
  const std::optional<FrontEnd> front_end = read_front_end(opening.stage.section);
  const std::size_t codes = front_end->measures.size();
  opening.stage.input_bytes = front_end->framing.row_bytes();
  opening.stage.output_bytes = 4 * static_cast<std::uint32_t>(codes);
  const std::uint32_t words = front_end->work_words();
  opening.work_bytes = std::max(opening.work_bytes, 4 * words);
  opening.keep(Measuring{*front_end, words,
                         opening.scratch.take_for_overwrite<std::uint32_t>(codes).data()});
  return Status::ok;
}

bool step_front_end(Signals& signals) {
  const auto& [front_end, words, output] = *static_cast<const Measuring*>(signals.opened);
  const std::span codes(reinterpret_cast<std::int32_t*>(output), front_end.measures.size());
  front_end.run(signals.codes, {reinterpret_cast<std::int32_t*>(signals.bits), words}, codes);
  signals.codes = {reinterpret_cast<const std::uint8_t*>(codes.data()), codes.size_bytes()};
  return true;
}

}  // namespace detail
}  // namespace polycirc
