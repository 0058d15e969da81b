#include <algorithm>
#include <set>

#include "formats.hpp"
#include "parts.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

std::string name_before_dot(const Path& path) {
  const std::string name = path.filename();
  return name.substr(0, name.find('.'));
}

bool is_hidden(const Path& path) {
  return path.filename().string().starts_with('.') || path.filename() == "__MACOSX";
}

/// Only the files of a folder's highest rank are read, since text beside sounds describes them.
int rank_of(const Path& path) {
  const std::string kind = extension_of(path);
  if (kind == ".wav") return 3;
  if (kind == ".csv" || kind == ".tsv" || kind == ".json") return 2;
  return kind == ".txt" || kind == ".log" || kind == ".dat" ? 1 : 0;
}

bool is_paperwork(const Path& path) {
  static const std::set<std::string> stems = {"readme", "license", "licence", "copying"};
  static const std::set<std::string> names = {"info.labels", "thumbs.db", "desktop.ini"};
  return extension_of(path) == ".md" || names.contains(lower_case(path.filename().string())) ||
         (stems.contains(lower_case(name_before_dot(path))) && rank_of(path) < 2);
}

/// In order of bytes, so that it is the same on every machine.
std::vector<Path> list_data_files(const Path& folder) try {
  namespace fs = std::filesystem;
  std::vector<Path> files;
  std::set<Path> seen = {fs::canonical(folder)};
  for (fs::recursive_directory_iterator at(folder, fs::directory_options::follow_directory_symlink);
       at != fs::recursive_directory_iterator(); ++at) {
    throw_if_interrupted();
    if (is_hidden(at->path())) {
      at.disable_recursion_pending();
    } else if (!at->is_directory()) {
      if (!is_paperwork(at->path())) files.push_back(at->path());
    } else if (!seen.insert(fs::canonical(at->path())).second) {
      throw InputError("{} leads to a folder that is already read. Remove the link.",
                       at->path().string());
    }
  }
  std::ranges::sort(files);
  int best = 1;
  for (const Path& file : files) best = std::max(best, rank_of(file));
  const auto others = std::stable_partition(
      files.begin(), files.end(), [&](const Path& file) { return rank_of(file) == best; });
  if (others == files.begin()) {
    throw InputError("{} holds no CSV, WAV or JSON file. Name a folder that does, or one file.",
                     folder.string());
  }
  if (others != files.end()) {
    warn(fmt::format(
        "{}: skipped {} of another kind, such as {}. To use such files, save them like {}.",
        folder.string(), counted(static_cast<std::size_t>(files.end() - others), "file"),
        in_quotes(others->filename().string()), in_quotes(files[0].filename().string())));
  }
  files.erase(others, files.end());
  return files;
} catch (const std::filesystem::filesystem_error& error) {
  throw InputError("cannot read all of {}: {}", folder.string(), error.code().message());
}

/// Gives each file's label.
class PathLabels {
 public:
  explicit PathLabels(Path root) : root_(std::move(root)) {}

  std::string of(const Path& file) {
    // An export keeps a file's name when its label is changed, so its list wins.
    for (const Path& folder : {file.parent_path(), root_}) {
      if (folders_.insert(folder).second) listed_.merge(read_info_labels(folder));
    }
    const auto entry = listed_.find(file);
    const Path within = root_.empty() ? file : file.lexically_relative(root_);
    std::string label = entry != listed_.end()     ? entry->second
                        : within.has_parent_path() ? within.begin()->string()
                                                   : name_before_dot(file);
    if (label.empty() || label.find_first_of("\r\n") != std::string::npos) {
      throw InputError(
          "{} has no one label in its path or in info.labels. Label it, or move it away.",
          printable(file.string()));
    }
    return label;
  }

 private:
  Path root_;
  std::set<Path> folders_;
  std::map<Path, std::string> listed_;
};

void refuse_both_splits(const Path& root, std::span<const Path> files) {
  std::map<std::string, Path> subfolders;
  for (const Path& file : files) {
    const Path within = file.lexically_relative(root);
    if (within.has_parent_path())
      subfolders[lower_case(within.begin()->string())] = *within.begin();
  }
  for (const auto& [train, test] : {std::pair{"train", "test"}, {"training", "testing"}}) {
    if (subfolders.contains(train) && subfolders.contains(test)) {
      throw InputError("{} holds both training and test data. Name one part, such as {}.",
                       root.string(), (root / subfolders[train]).string());
    }
  }
}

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
  const std::vector<Path> files = list_data_files(root);
  if (request.takes_labels()) refuse_both_splits(root, files);
  PathLabels labels(root);
  Gatherer gatherer(request.data.path);
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  for (RecordingRequest one = request; const Path& path : files) {
    const FileMessages messages(notes, warnings);
    one.data.path = path;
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
