#include "folder_files.hpp"

#include <algorithm>

#include "formats.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

std::string name_before_dot(const Path& path) {
  const std::string name = path.filename().string();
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

std::vector<Path> list_files(const Path& folder) try {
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
  return files;
} catch (const std::filesystem::filesystem_error& error) {
  throw InputError("cannot read all of {}: {}", folder.string(), error.code().message());
}

}  // namespace

bool is_folder(const std::string& path) {
  std::error_code unreadable;
  return path != "-" && std::filesystem::is_directory(path, unreadable);
}

bool is_picture(const Path& path) {
  const std::string kind = lower_case(path.extension().string());
  return kind == ".png" || kind == ".jpg" || kind == ".jpeg";
}

bool is_mostly_pictures(const Path& folder) {
  const std::vector<Path> files = list_files(folder);
  return std::ranges::count_if(files, is_picture) >
         4 * std::ranges::count_if(files, [](const Path& file) { return rank_of(file) > 0; });
}

std::vector<Path> list_data_files(const Path& folder, bool of_pictures) {
  std::vector<Path> files = list_files(folder);
  int best = 1;
  for (const Path& file : files) best = std::max(best, rank_of(file));
  const auto others = std::stable_partition(files.begin(), files.end(), [&](const Path& file) {
    return of_pictures ? is_picture(file) : rank_of(file) == best;
  });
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
}

std::string PathLabels::of(const Path& file) {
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

}  // namespace polycirc::host
