#include "paths.hpp"

#include <algorithm>
#include <set>

#include "data/names.hpp"
#include "formats.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "text/description.hpp"

namespace polycirc::host {
namespace {

std::vector<std::string> names_along(const Path& within) {
  std::vector<std::string> names;
  for (const Path& part : without_extension(within)) names.push_back(part.string());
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
std::string usual_label(const std::vector<std::string>& names, const PathUse& use) {
  if (names.size() > 1) return names[0];
  const std::string& name = names[0];
  const std::optional<std::size_t> decimals = end_of_decimals(name);
  if (decimals && name.find_first_of("_- ", *decimals) == *decimals)
    return name.substr(0, *decimals);
  std::string label = name.substr(0, name.find('.'));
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
  const std::vector<std::string> classes = text::class_names(model);
  const auto is_known = [&](const PathFields& fields) {
    return model.task() == Task::regress   ? parse_number(fields.label).has_value()
           : model.task() != Task::anomaly ? std::ranges::count(classes, fields.label) > 0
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
  std::vector<PathFields> all(files.size());
  std::vector<LabelledPath> labelled;
  std::set<Path> outermost;
  for (std::size_t f = 0; f < files.size(); ++f) {
    const auto& [within, has_labels, recordings] = files[f];
    if (within.has_parent_path() || !has_labels) outermost.insert(*within.begin());
    if (has_labels) continue;
    const std::vector<std::string> names = names_along(within);
    all[f].label = usual_label(names, use);
    labelled.push_back({within, names, all[f].label, recordings});
  }
  refuse_splits(use.request.path, outermost);
  const PathChecks checks(use.request.path, std::move(labelled));
  if (const bool learns_normal = use.use.accepts_labels; learns_normal) {
    checks.refuse_hidden_faults();
    if (use.use.needs_labels || !checks.only_number_files()) return all;
    for (PathFields& fields : all) fields.label = "normal";
  } else if (use.use.model == nullptr) {
    checks.refuse_numbered_origins();
    if (!use.use.labels_are_numbers) checks.refuse_class_for_each_file(use.windowed);
  }
  return all;
}

}  // namespace polycirc::host
