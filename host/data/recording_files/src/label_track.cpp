#include "label_track.hpp"

#include <algorithm>
#include <cmath>

#include "../../src/text_lines.hpp"
#include "parts.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

/// An editor may have made spaces of the tabs, and some languages write a decimal comma.
std::optional<LabelSpan> parse_span(std::string_view line) {
  const auto take_time = [&line] {
    line = trimmed(line);
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    line.remove_prefix(word.size());
    return parse_decimal(word);
  };
  const std::optional<double> start = take_time();
  const std::optional<double> end = take_time();
  if (!start || !end || *start > *end || !std::isfinite(*end - *start)) return std::nullopt;
  return LabelSpan{*start, *end, std::string(trimmed(line)), {}};
}

/// One that starts with a backslash has the frequencies of the label before it.
bool holds_no_span(std::string_view line) {
  return trimmed(line).empty() || line.starts_with('\\');
}

/// Samples that were also saved as text have only numbers, and a transcript has whole ones.
bool is_span_of_track(std::string_view line) {
  const std::optional<LabelSpan> span = parse_span(line);
  if (!span) return false;
  const bool has_only_numbers =
      span->label.find_first_not_of("0123456789+-.,e \t") == std::string::npos;
  const bool is_sample = has_only_numbers && span->label.find_first_of(". \t") != std::string::npos;
  return !is_sample && line.find_first_of("\t.,") < line.size() - span->label.size();
}

struct SampleRun {
  std::size_t recording;
  std::size_t first;
  std::size_t end;
};

/// For each of the file's recordings that the span touches.
std::vector<SampleRun> samples_in(const RecordingFile& file, const LabelSpan& span,
                                  std::optional<double> rate_hz) {
  if (!rate_hz)
    throw InputError("{} has labels in time, but gives no rate. Add --rate.", file.source);
  std::vector<SampleRun> runs;
  bool is_past_end = true;
  for (std::size_t r = 0; r < file.all.size(); ++r) {
    const Recording& from = file.all[r];
    const double own_hz = from.rate_hz.value_or(*rate_hz);
    const double start = from.start_seconds ? *from.start_seconds - *file.all[0].start_seconds
                                            : static_cast<double>(from.first_sample) / own_hz;
    const auto length = static_cast<double>(file.length_of(r));
    const auto sample_at = [&](double seconds) {
      return static_cast<std::size_t>(
          std::clamp(std::round((seconds - start) * own_hz), 0.0, length));
    };
    const bool is_later = span.start > start + length / own_hz;
    is_past_end = is_past_end && is_later;
    if (!is_later && span.end >= start)
      runs.push_back({r, sample_at(span.start), sample_at(span.end)});
  }
  if (!is_past_end) return runs;
  throw InputError("{}: {:g} s is past the end of {}. Check that the track is that recording's.",
                   span.place, span.start, file.source);
}

}  // namespace

bool is_label_track(const Path& path, bool may_be_empty) try {
  std::error_code unreadable;
  if (extension_of(path) != ".txt" || !is_regular_file(path, unreadable)) return false;
  InputStream in(path.string());
  const Quiet quiet;
  TextLines lines(in);
  for (Line line; lines.next(line);) {
    if (!holds_no_span(line.text)) return is_span_of_track(line.text);
  }
  return may_be_empty;
} catch (const InputError&) {
  return false;
}

std::optional<Path> label_track_beside(const Path& recording) {
  if (extension_of(recording) == ".txt") return std::nullopt;
  const std::string stem = without_extension(recording).string();
  for (Path track :
       {stem + ".txt", stem + ".TXT", recording.string() + ".txt", stem + "_labels.txt"}) {
    if (is_label_track(track, /*may_be_empty=*/true)) return track;
  }
  return std::nullopt;
}

std::vector<LabelSpan> read_label_track(const Path& path) {
  InputStream in(path.string());
  TextLines lines(in);
  std::vector<LabelSpan> spans;
  for (Line line; lines.next(line);) {
    if (holds_no_span(line.text)) continue;
    const std::string place = fmt::format("{}, line {}", in.name(), line.number);
    const std::optional<LabelSpan> span = parse_span(line.text);
    if (!span) {
      throw InputError(
          "{}: a label track has a start and a later end, in seconds, and then a label. Correct "
          "it.",
          place);
    }
    spans.emplace_back(*span).place = place;
  }
  return spans;
}

void cut_into_spans(RecordingFile& file, const std::vector<LabelSpan>& spans,
                    std::optional<double> rate_hz) {
  std::vector<Recording> parts;
  std::optional<Labels> labels;
  std::optional<Labels> groups;
  const std::size_t width = file.channels.size();
  std::size_t samples = 0;
  for (const LabelSpan& span : spans) {
    for (const auto [r, first, end] : samples_in(file, span, rate_hz)) {
      if (first == end) continue;
      const Recording& from = file.all[r];
      check_size(file.source, width, samples += end - first);
      Recording& part =
          parts.emplace_back(Recording{from.values.copy(first * width, (end - first) * width),
                                       span.place, from.file, from.first_sample + first});
      if (from.start_seconds)
        part.start_seconds =
            *from.start_seconds + static_cast<double>(first) / from.rate_hz.value_or(*rate_hz);
      add_label(labels, labels_from_tracks, span.label);
      if (file.groups) add_label(groups, file.groups->column_name, file.groups->name_at(r));
    }
  }
  file.all = std::move(parts);
  file.labels = std::move(labels);
  file.groups = std::move(groups);
}

void mark_spans(RecordingFile& file, const std::vector<LabelSpan>& spans,
                std::optional<double> rate_hz) {
  for (const LabelSpan& span : spans) {
    // One event is marked once, though a gap may part it.
    const std::vector<SampleRun> runs = samples_in(file, span, rate_hz);
    if (runs.empty()) {
      warn(fmt::format("{}: {} has no samples at that time, so the label is left out.", span.place,
                       file.source));
      continue;
    }
    const auto [r, first, end] =
        std::ranges::max(runs, {}, [](const SampleRun& run) { return run.end - run.first; });
    file.all[r].marks.push_back({span.label, first, end});
  }
  for (std::size_t r = 0; r < file.all.size(); ++r) add_label(file.labels, labels_from_tracks, "");
}

}  // namespace polycirc::host
