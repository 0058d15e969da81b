#include <algorithm>

#include "folder_files.hpp"
#include "formats.hpp"
#include "parts.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

/// Keeps back what the files say, since a thousand of them may all say the same.
class FileMessages : public Listener {
 public:
  FileMessages(std::vector<std::string>& notes, std::vector<std::string>& warnings)
      : notes_(notes), warnings_(warnings) {}
  void on_note(std::string_view message) override { notes_.emplace_back(message); }
  void on_warning(std::string_view message) override { warnings_.emplace_back(message); }
  void on_progress() override {}

 private:
  std::vector<std::string>& notes_;
  std::vector<std::string>& warnings_;
};

void say_first(std::span<const std::string> messages, std::size_t shown, const char* kind,
               void (*say)(std::string_view)) {
  for (const std::string& message : messages.first(std::min(shown, messages.size()))) say(message);
  if (messages.size() > shown)
    say(fmt::format("The folder's files gave {}.",
                    counted(messages.size() - shown, fmt::format("more {}", kind))));
}

void append_labels(std::optional<Labels>& all, const std::optional<Labels>& more) {
  if (!more) return;
  for (const std::uint32_t row : more->rows)
    add_label(all, more->column_name, more->names.words()[row]);
}

/// Gathers files that agree in their channels and their rate.
class Gatherer {
 public:
  explicit Gatherer(const std::string& source) : all_{source, {}, {}} {}

  void add(Recordings file) {
    if (all_.all.empty()) all_.channels = file.channels;
    const std::string first = all_.all.empty() ? file.source : all_.all[0].file;
    if (file.channels.size() > all_.channels.size()) {
      Recordings earlier{first, all_.channels, {}};
      match_channels(earlier, file.channels, file.source);  // it names what that one lacks
    }
    match_channels(file, all_.channels, first);
    if (const std::optional<double> rate_hz = file.layout.rate_hz) {
      if (!all_.layout.rate_hz) rate_source_ = file.source;
      all_.layout.rate_hz = all_.layout.rate_hz.value_or(*rate_hz);
      check_rate(file.source, *rate_hz, rate_source_, *all_.layout.rate_hz);
    }
    if (file.groups) all_.layout.group_column = file.layout.group_column;
    append_labels(all_.labels, file.labels);
    append_labels(all_.groups, file.groups);
    for (Recording& recording : file.all) {
      samples_ += recording.values.size() / all_.channels.size();
      all_.all.push_back(std::move(recording));
    }
    check_size(all_.source, all_.channels.size(), samples_);
  }

  Recordings finish() && {
    for (std::optional<Labels>* column : {&all_.labels, &all_.groups}) {
      if (*column && (*column)->rows.size() != all_.all.size()) column->reset();
    }
    return std::move(all_);
  }

 private:
  Recordings all_;
  std::string rate_source_;
  std::uint64_t samples_ = 0;
};

void label_by_path(Recordings& file, const std::string& label) {
  for (std::size_t r = 0; r < file.all.size(); ++r)
    add_label(file.labels, labels_from_paths, label);
}

}  // namespace

Recordings read_folder(const RecordingRequest& request) {
  const Path root = request.data.path;
  const std::vector<Path> files = list_data_files(root, /*of_pictures=*/false);
  if (request.takes_labels()) refuse_both_splits(root, files);
  PathLabels labels(root);
  Gatherer gatherer(request.data.path);
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  for (RecordingRequest one = request; const Path& path : files) {
    const FileMessages messages(notes, warnings);
    one.data.path = path.string();
    Recordings file = read_recording_file(one, true);
    if (!file.labels && request.takes_labels()) label_by_path(file, labels.of(path));
    gatherer.add(std::move(file));
  }
  say_first(notes, 2, "note", note);
  say_first(warnings, 10, "warning", warn);
  return std::move(gatherer).finish();
}

void label_lone_file(Recordings& file, const Path& path) {
  label_by_path(file, PathLabels(path.parent_path()).of(path));
}

}  // namespace polycirc::host
