#include "folder.hpp"

#include <algorithm>

#include "data/names.hpp"
#include "label_track.hpp"
#include "parts.hpp"
#include "paths.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

/// What lies beside a file, or in a list, to label it.
struct LabelsBeside {
  std::optional<std::vector<LabelSpan>> spans = {};
  std::optional<std::string> listed = {};
  bool is_track = false;

  /// A span with no text takes the label of its file's path.
  [[nodiscard]] bool suffice() const {
    return listed || (spans && std::ranges::none_of(*spans, std::ranges::empty, &LabelSpan::label));
  }
};

LabelsBeside labels_beside(const RecordingFile& file, ListedLabels& lists) {
  if (file.labels) return {};
  if (const std::optional<Path> track = label_track_beside(file.path))
    return {.spans = read_label_track(*track), .is_track = true};
  // An export keeps a file's name when its label is changed, so its list wins.
  const ListedLabels::Entry* const entry = lists.find(file.path);
  if (entry == nullptr) return {};
  if (entry->spans.empty() || !file.all[0].rate_hz) return {.listed = entry->label};
  const double rate_hz = *file.all[0].rate_hz;
  // Its samples are counted as they were before any resampling.
  const double stated_hz = file.layout.rate_hz.value_or(rate_hz);
  const double samples = static_cast<double>(file.length_of(0)) * stated_hz / rate_hz;
  return {.spans = in_seconds(entry->spans, static_cast<std::size_t>(samples), stated_hz)};
}

void give_each(RecordingFile& file, std::optional<Labels>& labels, const std::string& label) {
  check_path_label(file.path, label);
  labels.reset();
  for (std::size_t r = 0; r < file.all.size(); ++r) add_label(labels, labels_from_paths, label);
}

/// A recording with no track would become a class of its own, among those that have one.
void refuse_missing_tracks(std::span<const RecordingFile> files,
                           std::span<const LabelsBeside> beside) {
  std::set<Path> folders;
  for (std::size_t f = 0; f < files.size(); ++f) {
    if (beside[f].is_track && beside[f].suffice()) folders.insert(files[f].path.parent_path());
  }
  for (std::size_t f = 0; f < files.size(); ++f) {
    if (beside[f].is_track || files[f].labels || !folders.contains(files[f].path.parent_path()))
      continue;
    throw InputError(
        "{} has no label track, as others in its folder have. Export one as {}.txt, or move it "
        "into a subfolder that is named for its class.",
        files[f].source, without_extension(files[f].path).string());
  }
}

/// A point has no samples to learn from.
void check_points(std::span<const RecordingFile> files, std::span<const LabelsBeside> beside,
                  const std::string& source) {
  std::set<std::string> labels;
  const LabelSpan* first = nullptr;
  std::size_t points = 0;
  for (const LabelsBeside& one : beside) {
    for (const LabelSpan& span : one.spans ? std::span(*one.spans) : std::span<const LabelSpan>()) {
      labels.insert(span.label);
      if (span.start == span.end && points++ == 0) first = &span;
    }
  }
  for (const RecordingFile& file : files) {
    if (!file.labels) continue;
    for (const std::string& label : file.labels->names.words()) labels.erase(label);
  }
  if (!labels.empty()) {
    throw InputError(
        "{}: the label tracks mark {} only at points, which hold no samples. Make each a span that "
        "covers its sound.",
        source, some_names(std::vector(labels.begin(), labels.end())));
  }
  if (first != nullptr) {
    warn(fmt::format("{}: this label is a point, which holds no samples, and is left out ({}).",
                     first->place, counted(points, "such label")));
  }
}

}  // namespace

void check_path_label(const Path& file, const std::string& label) {
  if (!label.empty() && label.find_first_of("\r\n") == std::string::npos) return;
  throw InputError("{} has no one label in its path or in info.labels. Label it, or move it away.",
                   printable(file.string()));
}

void label_files(std::span<RecordingFile> files, const RecordingRequest& request,
                 std::optional<double> rate_hz) {
  const DataRequest& data = request.data;
  const bool is_lone = !is_folder(data.path);
  const bool by_pattern = !data.paths.empty() && PathPattern(data.paths).has_label();
  if (by_pattern && !data.label.empty())
    throw InputError("--paths and --label both say where the label is. Leave one out.");
  if (!data.paths.empty() && PathPattern(data.paths).has_group() && !data.group.empty())
    throw InputError("--paths and --group both say where the group is. Leave one out.");

  ListedLabels lists;
  std::vector<LabelsBeside> beside;
  std::vector<PathToLabel> paths;
  for (const RecordingFile& file : files) {
    beside.push_back(by_pattern ? LabelsBeside() : labels_beside(file, lists));
    const Path within = is_lone ? file.path.filename() : file.path.lexically_relative(data.path);
    if (auto& spans = beside.back().spans;
        spans && request.for_events && !within.has_parent_path()) {
      for (LabelSpan& span : *spans) {
        if (span.label.empty()) span.label = unnamed_event;
      }
    }
    paths.push_back({within, file.labels || beside.back().suffice(), file.all.size()});
  }
  if (is_lone && !request.needs_labels && !beside[0].spans) return;
  refuse_missing_tracks(files, beside);
  const std::vector<PathFields> fields =
      fields_of_paths(paths, {data, request.use(), request.windowed});
  for (std::size_t f = 0; f < files.size(); ++f) {
    RecordingFile& file = files[f];
    if (!fields[f].group.empty()) give_each(file, file.groups, fields[f].group);
    if (beside[f].spans) {
      for (LabelSpan& span : *beside[f].spans) {
        if (span.label.empty()) check_path_label(file.path, span.label = fields[f].label);
      }
      (request.for_events ? mark_spans : cut_into_spans)(file, *beside[f].spans, rate_hz);
    } else if (by_pattern || !file.labels) {
      give_each(file, file.labels, beside[f].listed.value_or(fields[f].label));
    }
  }
  if (!request.for_events) check_points(files, beside, data.path);
}

}  // namespace polycirc::host
