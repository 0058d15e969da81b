#include <sndfile.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "formats.hpp"
#include "parts.hpp"
#include "polycirc/models/encoder.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "text/description.hpp"

namespace polycirc::host {
namespace {

constexpr std::size_t chunk_header_bytes = 8;

std::size_t chunk_size(std::string_view chunk) {
  return static_cast<std::size_t>(read_feature(bytes_of(chunk), 4, FeatureType::u32));
}

/// Whether what follows a WAV file's samples is more of them, and not a chunk, a tag or padding.
bool is_more_sound(std::string_view rest) {
  if (rest.size() < chunk_header_bytes || rest.find_first_not_of('\0') == std::string_view::npos)
    return false;
  const auto is_chunk = [](std::string_view chunk) {
    return std::ranges::all_of(chunk.substr(0, 4), [](char c) { return c >= ' ' && c <= '~'; }) &&
           chunk.size() >= chunk_header_bytes && chunk_size(chunk) <= chunk.size();
  };
  return !is_chunk(rest) && !is_chunk(rest.substr(1)) && !rest.starts_with("ID3") &&
         !rest.starts_with("TAG");
}

enum class StatedLength : std::uint8_t { right, too_short, too_long };

/// A recorder writes the length last, so after a power cut it may be zero or out of date.
/// libsndfile would stop there, so this makes it that of the file.
StatedLength mend_length(std::string& wav) {
  if (!wav.starts_with("RIFF")) return StatedLength::right;
  for (std::size_t at = 12; at + chunk_header_bytes <= wav.size();) {
    const std::string_view chunk = std::string_view(wav).substr(at);
    const std::size_t stated = chunk_size(chunk);
    if (!chunk.starts_with("data")) {
      at += chunk_header_bytes + stated + stated % 2;
      continue;
    }
    const std::size_t held = chunk.size() - chunk_header_bytes;
    if (stated <= held && !is_more_sound(chunk.substr(chunk_header_bytes + stated))) break;
    const std::span bytes(reinterpret_cast<std::uint8_t*>(wav.data()), wav.size());
    write_feature(bytes, 4, FeatureType::u32, std::ssize(wav) - 8);
    write_feature(bytes, at + 4, FeatureType::u32, static_cast<std::int64_t>(held));
    return stated < held ? StatedLength::too_short : StatedLength::too_long;
  }
  return StatedLength::right;
}

/// Bytes in memory, as a file for libsndfile.
struct SoundBytes {
  static SoundBytes& of(void* self) { return *static_cast<SoundBytes*>(self); }
  static sf_count_t length(void* self) { return std::ssize(of(self).bytes); }
  static sf_count_t tell(void* self) { return of(self).at; }
  static sf_count_t seek(sf_count_t offset, int from, void* self) {
    const sf_count_t base = from == SEEK_SET ? 0 : from == SEEK_CUR ? tell(self) : length(self);
    return of(self).at = base + std::clamp(offset, -base, length(self) - base);
  }
  static sf_count_t read(void* into, sf_count_t count, void* self) {
    count = std::min(count, length(self) - tell(self));
    std::memcpy(into, of(self).bytes.data() + tell(self), static_cast<std::size_t>(count));
    of(self).at += count;
    return count;
  }

  std::string bytes;
  sf_count_t at = 0;
};

}  // namespace

Recordings read_sound(InputStream& in) {
  SoundBytes file{in.take_all(4 * max_recorded_values)};
  const StatedLength stated = mend_length(file.bytes);
  SF_VIRTUAL_IO calls{SoundBytes::length, SoundBytes::seek, SoundBytes::read, nullptr,
                      SoundBytes::tell};
  SF_INFO info{};
  const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> decoder(
      sf_open_virtual(&calls, SFM_READ, &info, &file), sf_close);
  if (!decoder) {
    throw InputError("cannot read {} as sound: {} Copy it again, or save it as plain WAV.",
                     in.name(), sf_strerror(nullptr));
  }
  // A FLAC file that was never finished does not know its length.
  const bool has_length = info.frames != SF_COUNT_MAX;
  const auto channels = static_cast<std::size_t>(info.channels);
  check_size(in.name(), channels, has_length ? static_cast<std::uint64_t>(info.frames) : 0);
  std::vector<double> values;
  if (has_length) values.reserve(static_cast<std::size_t>(info.frames) * channels);
  constexpr sf_count_t block_frames = 1024;
  std::vector<double> block(block_frames * channels);
  while (const sf_count_t got = sf_readf_double(decoder.get(), block.data(), block_frames)) {
    throw_if_interrupted();
    values.insert(values.end(), block.begin(), block.begin() + got * info.channels);
    check_size(in.name(), channels, values.size() / channels);
  }

  const std::string samples = counted(values.size() / channels, "sample");
  if (stated == StatedLength::too_short) {
    warn(fmt::format(
        "{} has more sound than its header says, as after a power cut. All {} are read.", in.name(),
        samples));
  } else if (stated == StatedLength::too_long ||
             (has_length && std::ssize(values) < info.frames * info.channels)) {
    warn(fmt::format("{} is cut short, after {}. If it should be longer, copy it again.", in.name(),
                     samples));
  }
  Recordings sound{in.name(), positional_names(channels), {}};
  sound.layout.rate_hz = info.samplerate;
  sound.units.assign(channels, std::string(text::full_scale_unit));
  if (!values.empty()) add_case(sound, std::move(values), in.name());
  return sound;
}

}  // namespace polycirc::host
