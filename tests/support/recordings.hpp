#pragma once

#include <fmt/ranges.h>

#include <functional>

#include "data/recording_files.hpp"
#include "support/files.hpp"
#include "support/progress.hpp"
#include "tests/support/checks.hpp"

namespace polycirc::test {

inline std::vector<double> values_of(const host::Recording& recording) {
  return recording.values.copy(0, recording.values.size());
}

using host::ChannelAxis;
using host::RecordingRequest;
using host::Recordings;

/// "x y: a=1 2 3 4; b=5 6" has two channels and two recordings, with their labels.
inline std::string outline_of(const Recordings& recordings) {
  std::string text = fmt::format("{}:", fmt::join(recordings.channels, " "));
  for (std::size_t r = 0; r < recordings.all.size(); ++r) {
    const auto& labels = recordings.labels;
    text += fmt::format("{} {}={}", r == 0 ? "" : ";",
                        labels ? labels->names.words()[labels->rows.at(r)] : "",
                        fmt::join(values_of(recordings.all[r]), " "));
  }
  return text;
}

inline std::string recording_lengths(const Recordings& recordings) {
  std::vector<std::size_t> lengths(recordings.all.size());
  for (std::size_t r = 0; r < lengths.size(); ++r) lengths[r] = recordings.length_of(r);
  return fmt::format("{}", fmt::join(lengths, " "));
}

inline std::string lines_from(int count, const std::function<std::string(int)>& line) {
  std::string text;
  for (int i = 0; i < count; ++i) text += line(i) + "\n";
  return text;
}

/// A log of one channel and one label.
inline std::string timed_log(const std::string& name, int count,
                             const std::function<std::string(int)>& time) {
  return name + ",x,label\n" +
         lines_from(count, [&](int i) { return fmt::format("{},{},a", time(i), i % 3); });
}

template <class T>
std::string packed_as(std::initializer_list<T> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

inline std::string half_words(std::initializer_list<std::size_t> values) {
  std::string bytes;
  for (const std::size_t value : values) bytes += packed_as({static_cast<std::uint16_t>(value)});
  return bytes;
}

inline std::string full_word(std::size_t value) {
  return packed_as({static_cast<std::uint32_t>(value)});
}

inline std::string wav_file(const std::string& samples, std::size_t bits = 16,
                            std::size_t channels = 1, std::size_t rate = 8000,
                            bool is_float = false) {
  const std::size_t frame = channels * bits / 8;
  return "RIFF" + full_word(36 + samples.size()) + "WAVEfmt " + full_word(16) +
         half_words({is_float ? 3U : 1U, channels}) + full_word(rate) + full_word(rate * frame) +
         half_words({frame, bits}) + "data" + full_word(samples.size()) + samples;
}

struct WithRecordings : host::Listener {
  void on_note(std::string_view message) override { notes += message; }
  void on_warning(std::string_view message) override { warnings += message; }
  void on_progress() override {}

  /// Reads `name` from among these files.
  Recordings load(const host::FileSet& files, const std::string& name) {
    const host::TemporaryFolder folder;
    folder.add(files);
    RecordingRequest placed = request;
    placed.data.path = folder.path() / name;
    if (!request.data.labels_path.empty())
      placed.data.labels_path = folder.path() / request.data.labels_path;
    notes = warnings = "";
    return host::load_recordings(placed);
  }
  Recordings load_log(const std::string& text) {
    request.windowed = true;
    return load({{"log.csv", text}}, "log.csv");
  }
  std::string log(const std::string& text) { return outline_of(load_log(text)); }
  std::string folder(const host::FileSet& files) { return outline_of(load(files, "")); }
  std::string lone(const std::string& name, const std::string& contents) {
    return outline_of(load({{name, contents}}, name));
  }

  /// As --rate does in training.
  void give_rate(double rate_hz) { request.layout.rate_hz = request.given_rate_hz = rate_hz; }

  RecordingRequest request;
  std::string notes;
  std::string warnings;
};

}  // namespace polycirc::test
