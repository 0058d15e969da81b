#include "path_labels.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "data/names.hpp"
#include "formats.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "text/description.hpp"

namespace polycirc::host {
namespace {

using PathNames = std::vector<std::string>;

/// Its folders, and last its name without the extension.
PathNames names_along(const Path& within) {
  PathNames names;
  for (const Path& part : without_extension(within)) names.push_back(part.string());
  return names;
}

PathNames distinct_names(PathNames names) {
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

/// What follows the digits after the name's first dot, if a digit also comes before that dot.
std::optional<std::size_t> end_of_decimals(const std::string& name) {
  const std::size_t dot = name.find('.');
  if (dot == 0 || dot == std::string::npos || !has_digit(name.substr(dot - 1, 1)))
    return std::nullopt;
  const std::size_t end = std::min(name.find_first_not_of("0123456789", dot + 1), name.size());
  return end > dot + 1 ? std::optional(end) : std::nullopt;
}

/// A name has `walk.3`, or `3.7_0012` for 3.7.
std::string usual_label(const PathNames& names, const PathUse& use) {
  if (names.size() > 1) return names[0];
  const std::string& name = names[0];
  const std::optional<std::size_t> decimals = end_of_decimals(name);
  if (decimals && name.find_first_of("_- ", *decimals) == *decimals)
    return name.substr(0, *decimals);
  const std::string label = name.substr(0, name.find('.'));
  if (!use.use.labels_are_numbers) return label;
  if (decimals && (*decimals == name.size() || name[*decimals] == '.')) {
    throw InputError(
        "{}: the first dot in the name {} may end the label, or be its decimal point. For {}, add "
        "--paths '{{label}}.*'. For {}, add --paths '{{label}}{}'.",
        use.request.path, in_quotes(name), label, name.substr(0, *decimals),
        *decimals == name.size() ? "" : ".{number}");
  }
  return parse_number(label) ? label : label.substr(0, label.find_first_of("_- ", 1));
}

/// The files whose labels the usual rule gives, and whether that can be what the user means.
class UsualLabels {
 public:
  UsualLabels(std::span<const PathToLabel> files, const PathUse& use)
      : use_(use), source_(use.request.path) {
    for (const PathToLabel& file : files) {
      const PathNames names = names_along(file.within);
      if (names.size() > 1 || !file.has_labels) outermost_.push_back(names[0]);
      if (file.has_labels) continue;
      files_.push_back({file.within, names, usual_label(names, use)});
      classes_.push_back(files_.back().label);
      recordings_ += file.recordings;
    }
    outermost_ = distinct_names(std::move(outermost_));
    classes_ = distinct_names(std::move(classes_));
  }

  void refuse_splits() const {
    const auto is_part = [](const std::string& name, std::string_view words) {
      const PathNames own = words_of_name(name);
      return !own.empty() && has_word(own[0], words) &&
             (own.size() == 1 || (own.size() == 2 && has_word(own[1], "data files images set")));
    };
    const auto find_part = [&](std::string_view words) {
      return std::ranges::find_if(outermost_,
                                  [&](const std::string& name) { return is_part(name, words); });
    };
    const auto training = find_part("train training");
    const auto held = find_part("dev eval evaluation holdout test testing val valid validation");
    if (training == outermost_.end() || held == outermost_.end()) return;
    throw InputError(
        "{} holds both training and test data, in {} and {}. Name one part, such as {}.", source_,
        in_quotes(*training), in_quotes(*held), shell_word(first_path_of(*training)));
  }

  /// As in subject1/walk and subject2/walk.
  void refuse_numbered_origins() const {
    const bool are_origins = std::ranges::all_of(classes_, names_an_origin);
    if (classes_.size() < 2 || (!are_origins && !are_numbered(classes_))) return;
    std::map<std::string, std::set<std::string>> holders;
    std::size_t pairs = 0;
    bool are_files = true;
    for (const File& file : files_) {
      if (file.names.size() < 2) return;
      are_files = are_files && file.names.size() == 2;
      pairs += holders[inner_name(file)].insert(file.label).second ? 1U : 0U;
    }
    PathNames inner;
    for (const auto& entry : holders) inner.push_back(entry.first);
    const bool are_shared = inner.size() > 1 && 3 * pairs > 2 * inner.size() * classes_.size();
    const bool are_takes = std::ranges::all_of(inner, names_an_origin) ||
                           (are_numbered(inner) && (are_files || !are_origins));
    if (!are_shared || are_takes || (are_files && !are_origins)) return;
    throw InputError(
        "{}: the folders {} each hold {}. If those are the labels, and the folders are people or "
        "machines, add --paths '{}'. If the folders are the labels, add --paths '{{label}}/*'.",
        source_, some_names(classes_), some_names(inner),
        first_that_fits({are_files ? "{group}/{label}.*" : "{group}/{label}/*", "{group}/{label}"})
            .value_or("{group}/{label}/*"));
  }

  /// Nearly every file has a label of its own, and one example.
  [[nodiscard]] bool name_each_file() const {
    return files_.size() > 2 && 4 * classes_.size() >= 3 * files_.size() &&
           recordings_ < 2 * classes_.size();
  }
  /// As in 0000.wav and 0001.wav, which have no labels at all.
  [[nodiscard]] bool only_number_files() const {
    return are_numbered(classes_) && 4 * classes_.size() >= 3 * files_.size() && files_.size() > 2;
  }

  void refuse_class_for_each_file() const {
    if (!name_each_file()) return;
    // A long recording for each class is sound, unless the names are those of takes.
    constexpr std::size_t most_settings = 12;
    PathNames stems;
    std::ranges::transform(classes_, std::back_inserter(stems), without_numbers);
    stems = distinct_names(std::move(stems));
    const bool are_takes =
        std::ranges::all_of(classes_, has_digit) &&
        (classes_.size() > most_settings || std::ranges::all_of(classes_, names_an_origin) ||
         (stems.size() > 1 && 2 * stems.size() <= classes_.size()));
    if (!are_takes && (use_.windowed || files_.size() < 5)) return;
    const std::optional<std::string> pattern = pattern_for_names();
    throw InputError(
        "{}: nearly every file has a label of its own, such as {}, since a label is the first "
        "subfolder, or else the name up to its first dot. {}. If each is a class, add --paths "
        "'{}'.",
        source_, some_names(std::span(classes_).first(3)),
        pattern ? fmt::format("To take it from the start of the name, add --paths '{}'", *pattern)
                : "Put each class's files in a subfolder, or say where the label is with --paths",
        first_that_fits({"{label}/*", "{label}.*"}, /*merges=*/false).value_or("{label}"));
  }

  /// An anomaly model tells normal files by their labels, so a fault must not be named elsewhere.
  void refuse_hidden_faults() const {
    const auto fault_in = [&](const File& file) {
      const bool is_label = file.names.size() > 1 || !name_each_file();
      if (is_label && names_a_fault(file.label)) return file.names.size();
      return static_cast<std::size_t>(std::ranges::find_if(file.names, names_a_fault) -
                                      file.names.begin());
    };
    const auto hides = [&](const File& file) { return fault_in(file) < file.names.size(); };
    const auto found = std::ranges::find_if(files_, hides);
    if (found == files_.end() || std::ranges::all_of(files_, hides)) return;
    const std::size_t depth = fault_in(*found);
    std::string pattern;
    for (std::size_t d = 0; d < depth; ++d) pattern += d + 1 == depth ? "{group}/" : "*/";
    pattern = depth + 1 < found->names.size()
                  ? first_that_fits({pattern + "{label}/*"}).value_or("**/{label}/*.*")
                  : pattern_for_names().value_or("{label}");
    throw InputError(
        "{} seems to be a fault, by the name {}, but its label is {}, so it could be learnt as "
        "normal. Add --paths '{}', and if no label is then 'normal', name those that are with "
        "--normal.",
        (Path(source_) / found->within).string(), in_quotes(found->names[depth]),
        in_quotes(found->label), pattern);
  }

 private:
  struct File {
    Path within;
    PathNames names;
    std::string label;
  };

  [[nodiscard]] static std::string inner_name(const File& file) {
    return file.names.size() > 2 ? file.names[1] : file.names[1].substr(0, file.names[1].find('.'));
  }

  [[nodiscard]] std::string first_path_of(const std::string& outermost) const {
    const auto file = std::ranges::find_if(
        files_, [&](const File& one) { return one.names == PathNames{outermost}; });
    return (Path(source_) / (file == files_.end() ? Path(outermost) : file->within)).string();
  }

  /// That matches every file. If it `merges`, some files also share a label, but not all.
  [[nodiscard]] std::optional<std::string> first_that_fits(
      std::initializer_list<std::string> patterns, bool merges = true) const {
    for (const std::string& text : patterns) {
      const PathPattern pattern(text);
      std::set<std::string> labels;
      const bool fits = std::ranges::all_of(files_, [&](const File& file) {
        const std::optional<PathFields> fields = pattern.match(file.within);
        if (fields) labels.insert(fields->label);
        return fields.has_value();
      });
      if (fits && (!merges || (labels.size() > 1 && 2 * labels.size() <= files_.size())))
        return text;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<std::string> pattern_for_names() const {
    if (const auto pattern = first_that_fits({"{label}_{number}/*", "{label}-*/*", "{label}_*/*",
                                              "{label} */*", "{label}{number}/*"}))
      return pattern;
    return first_that_fits({"{label}_{number}", "{label}-{number}", "{label} {number}",
                            "{label} ({number})", "{label}_*", "{label}-*", "{label} *",
                            "{label}{number}", "{label}.*"});
  }

  const PathUse& use_;
  const std::string& source_;
  std::vector<File> files_;
  /// Each is sorted, with no repeats.
  PathNames classes_;
  PathNames outermost_;
  std::size_t recordings_ = 0;
};

std::optional<std::vector<PathFields>> by_pattern(std::span<const PathToLabel> files,
                                                  const PathPattern& pattern, const PathUse& use,
                                                  bool must_match) {
  std::vector<PathFields> all;
  for (const PathToLabel& file : files) {
    const std::optional<PathFields> fields = pattern.match(file.within);
    if (!fields && !must_match) return std::nullopt;
    if (!fields) {
      throw InputError(
          "--paths {} does not match {}, in {}. Change the pattern, which starts within "
          "that folder, or move the file away.",
          in_quotes(pattern.text()), in_quotes(file.within.generic_string()), use.request.path);
    }
    all.push_back(*fields);
    if (!pattern.has_label() && !file.has_labels)
      all.back().label = usual_label(names_along(file.within), use);
  }
  return all;
}

/// Later data may lie otherwise, so the pattern must give a label that the model could know.
std::optional<std::vector<PathFields>> by_models_pattern(std::span<const PathToLabel> files,
                                                         const Model& model, const PathUse& use) {
  const std::string text = text::listed_names(model, path_pattern_tag, 1)[0];
  if (text.empty()) return std::nullopt;
  auto all = by_pattern(files, PathPattern(text), use, /*must_match=*/false);
  if (!all) return std::nullopt;
  const PathNames classes = text::class_names(model);
  const auto is_known = [&](const PathFields& fields) {
    return model.task() == Task::regress    ? parse_number(fields.label).has_value()
           : model.task() == Task::classify ? std::ranges::count(classes, fields.label) > 0
                                            : !names_an_origin(fields.label);
  };
  if (std::ranges::none_of(*all, is_known)) return std::nullopt;
  for (std::size_t f = 0; f < files.size(); ++f) {
    if (files[f].has_labels) (*all)[f].label.clear();
  }
  return all;
}

}  // namespace

std::vector<PathFields> fields_of_paths(std::span<const PathToLabel> files, const PathUse& use) {
  if (!use.request.paths.empty())
    return by_pattern(files, PathPattern(use.request.paths), use, /*must_match=*/true).value();
  if (use.use.model != nullptr) {
    if (auto all = by_models_pattern(files, *use.use.model, use)) return std::move(*all);
  }
  const UsualLabels usual(files, use);
  const bool learns_normal = use.use.accepts_labels;
  usual.refuse_splits();
  if (learns_normal) usual.refuse_hidden_faults();
  if (!learns_normal && use.use.model == nullptr) {
    usual.refuse_numbered_origins();
    if (!use.use.labels_are_numbers) usual.refuse_class_for_each_file();
  }
  const bool are_all_normal = learns_normal && !use.use.needs_labels && usual.only_number_files();
  std::vector<PathFields> all(files.size());
  for (std::size_t f = 0; f < files.size(); ++f) {
    if (!files[f].has_labels)
      all[f].label = are_all_normal ? "normal" : usual_label(names_along(files[f].within), use);
  }
  return all;
}

}  // namespace polycirc::host
