#include "host/features/classes.hpp"

#include <map>

#include "host/features/fit.hpp"
#include "host/support/error.hpp"
#include "host/support/progress.hpp"
#include "host/support/text.hpp"
#include "polycirc/limits.hpp"

namespace polycirc::host {

std::vector<std::string> fit_classes(const Dataset& data) {
  const Labels& labels = data.labels.value();
  const std::vector<std::string>& names = labels.names.words();
  if (names.size() < 2) {
    throw InputError(
        "{} has only one class: every {} is {}. Training needs at least two. Add rows of another "
        "class, or choose the label column with --label.",
        data.source, in_quotes(labels.column_name), in_quotes(names.at(0)));
  }
  if (names.size() > limits::classes) {
    throw InputError("{}: {} has {}, and the limit is {}. Choose the label column with --label.",
                     data.source, in_quotes(labels.column_name), counted(names.size(), "class"),
                     with_commas(limits::classes));
  }
  for (const std::string& name : names) {
    if (is_missing(name)) {
      warn(
          fmt::format("{}: the label {} is taken as a class. If it means that the label is "
                      "missing, remove those rows.",
                      data.source, in_quotes(name)));
    }
  }
  return in_natural_order(names);
}

std::vector<std::uint32_t> class_indices(const Labels& labels,
                                         std::span<const std::string> classes) {
  std::map<std::string_view, std::uint32_t> by_spelling;
  std::map<double, std::uint32_t> by_value;
  for (std::uint32_t c = 0; c < classes.size(); ++c) {
    by_spelling.emplace(classes[c], c);
    if (const std::optional<double> value = parse_number(classes[c])) by_value.emplace(*value, c);
  }
  const auto class_of = [&](const std::string& name) {
    if (by_spelling.contains(name)) return by_spelling.at(name);
    const std::optional<double> value = parse_number(name);
    return value && by_value.contains(*value) ? by_value.at(*value) : unknown_class;
  };

  std::vector<std::uint32_t> by_name;
  for (const std::string& name : labels.names.words()) by_name.push_back(class_of(name));
  std::vector<std::uint32_t> indices;
  indices.reserve(labels.rows.size());
  for (const std::uint32_t name : labels.rows) indices.push_back(by_name[name]);
  return indices;
}

}  // namespace polycirc::host
