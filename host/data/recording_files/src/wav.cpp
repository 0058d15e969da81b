#include <sndfile.h>

#include <array>
#include <memory>

#include "formats.hpp"
#include "parts.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

/// libsndfile mends the length of a file that is cut short, and says so only in its log.
bool is_cut_short(SNDFILE* file) {
  std::array<char, 4096> text{};
  sf_command(file, SFC_GET_LOG_INFO, text.data(), text.size() - 1);
  const std::string_view log = text.data();
  const std::size_t line = log.find("\ndata : ");
  return line != std::string_view::npos && log.find("should be", line) < log.find('\n', line + 1);
}

}  // namespace

Recordings read_wav(const std::string& path) {
  SF_INFO info{};
  const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file(
      sf_open_fd(open_for_reading(path).release(), SFM_READ, &info, SF_TRUE), sf_close);
  if (!file) {
    throw InputError("cannot read {} as sound: {} Copy it again, or save it as plain WAV.", path,
                     sf_strerror(nullptr));
  }
  const auto channels = static_cast<std::size_t>(info.channels);
  check_size(path, channels, static_cast<std::uint64_t>(info.frames));
  std::vector<double> values(static_cast<std::size_t>(info.frames) * channels);
  const sf_count_t frames = sf_readf_double(file.get(), values.data(), info.frames);
  values.resize(static_cast<std::size_t>(frames) * channels);
  if (frames < info.frames || is_cut_short(file.get())) {
    warn(fmt::format("{} is cut short, after {}. If it should be longer, copy it again.", path,
                     counted(static_cast<std::uint64_t>(frames), "sample")));
  }
  Recordings sound{path, positional_names(channels), {}};
  sound.layout.rate_hz = info.samplerate;
  add_case(sound, std::move(values), path);
  return sound;
}

}  // namespace polycirc::host
