#include "column_plan.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "number_reader.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

std::set<std::string> expected_names(const DataRequest& request, const Model* model) {
  std::set<std::string> names(usual_label_names.begin(), usual_label_names.end());
  names.insert(lower_case(request.label));
  for (std::uint32_t f = 0; model != nullptr && f < model->feature_count(); ++f) {
    names.insert(lower_case(model->feature_name(f)));
  }
  return names;
}

/// As pandas names its columns, perhaps after the index and before a label that has a name.
bool counts_from_zero(const Record& record) {
  const std::size_t first = record[0].empty() ? 1 : 0;
  const std::size_t end = record.size() - (is_word(record[record.size() - 1]) ? 1 : 0);
  for (std::size_t c = first; c < end; ++c) {
    if (record[c] != std::to_string(c - first)) return false;
  }
  return end >= first + (end == record.size() ? 3 : 4);
}

/// Its numbers are mostly like those below them, as years or wavelengths would not be.
bool holds_readings(const Record& first, std::span<const Record> rest) {
  std::size_t readings = 0;
  for (std::size_t c = 0; c < first.size(); ++c) {
    const std::optional<double> value = parse_any_number(first[c]);
    if (!value || first[c] == std::to_string(c) || first[c] == std::to_string(c + 1)) continue;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const Record& row : rest) {
      low = std::min(low, parse_any_number(row[c]).value_or(low));
      high = std::max(high, parse_any_number(row[c]).value_or(high));
    }
    readings += *value >= 2 * low - high && *value <= 2 * high - low ? 1U : 0U;
  }
  return 2 * readings > first.size();
}

bool looks_like_header(std::span<const Record> sample, const DataRequest& request,
                       const Model* model) {
  const Record& first = sample[0];
  const auto rest = sample.subspan(1);
  const std::set<std::string> expected = expected_names(request, model);
  std::size_t new_words = 0;
  bool has_word_over_numbers = false;
  for (std::size_t c = 0; c < first.size(); ++c) {
    const auto below = [&](auto test) {
      return std::count_if(rest.begin(), rest.end(), [&](const Record& r) { return test(r[c]); });
    };
    // 400nm is a name, unless the cells below it are in nm too.
    const std::optional<Quantity> quantity = split_quantity(first[c]);
    const auto is_like_it = [&](std::string_view cell) {
      const std::optional<Quantity> other = quantity ? split_quantity(cell) : std::nullopt;
      return cell == first[c] || (other && other->unit == quantity->unit);
    };
    if (is_missing(first[c]) || (quantity && quantity->unit.empty()) || below(is_like_it) > 0)
      continue;
    if (expected.contains(lower_case(first[c]))) return true;
    if (quantity && rest.empty()) continue;
    has_word_over_numbers = has_word_over_numbers || below(is_quantity) > below(is_word);
    ++new_words;
  }
  if (has_word_over_numbers) return !holds_readings(first, rest);
  if (rest.size() > 2 && counts_from_zero(first)) return true;
  if (model != nullptr) return false;
  // Words over words: names are all different, and most of them never turn up as values.
  const std::set<std::string_view> distinct(first.cells.begin(), first.cells.end());
  const bool mostly_new =
      rest.size() >= 20 && distinct.size() == first.size() && 4 * new_words > 3 * first.size();
  return mostly_new || (!rest.empty() && new_words == first.size());
}

class Planner {
 public:
  Planner(std::span<const Record> sample, const std::string& source, const DataRequest& request,
          const DataUse& use)
      : sample_(sample), source_(source), use_(use) {
    plan_.has_header = request.has_header.value_or(looks_like_header(sample, request, use.model));
    for (std::size_t c = 0; c < sample[0].size(); ++c) {
      const bool named = plan_.has_header && !sample[0][c].empty();
      plan_.names.push_back(named ? std::string(sample[0][c]) : positional_name(c));
      if (const auto [entry, is_new] = by_name_.emplace(plan_.names[c], c); !is_new) {
        throw InputError("{}: columns {} and {} are both called {}. Rename one.", source,
                         entry->second + 1, c + 1, in_quotes(entry->first));
      }
      by_lower_name_.emplace(lower_case(plan_.names[c]), c);
    }
    for (const std::string& column : request.ignore) ignored_.insert(flagged("--ignore", column));
    for (const std::string& column : request.keep)
      plan_.trusted.insert(plan_.names[flagged("--keep", column)]);
    if (!request.label.empty()) plan_.label = flagged("--label", request.label);
    if (plan_.label && ignored_.contains(*plan_.label)) {
      throw InputError("--label and --ignore both name {}. Leave it out of --ignore.",
                       in_quotes(request.label));
    }
    if (!request.group.empty()) {
      plan_.group = flagged("--group", request.group);
      ignored_.insert(*plan_.group);
      if (plan_.group == plan_.label) {
        throw InputError("--label and --group both name {}. Group by a person or a machine.",
                         in_quotes(request.label));
      }
    }
    for (const auto& [column, type] : request.types)
      plan_.types[plan_.names[flagged("--type", column)]] = type;
  }

  ColumnPlan plan() && {
    if (use_.model == nullptr) {
      plan_for_training();
    } else if (!match_by_name(*use_.model)) {
      match_by_position(*use_.model);
    }
    if (!use_.needs_labels) {
      if (!use_.accepts_labels) plan_.label.reset();
    } else if (!plan_.label) {
      throw InputError("{} has no label column {}. Name it with --label.", source_,
                       in_quotes(use_.model->label_name()));
    }
    return std::move(plan_);
  }

  ColumnPlan plan_from_flags() && {
    plan_.features = free_columns();
    return std::move(plan_);
  }

 private:
  [[nodiscard]] std::optional<std::size_t> named(std::string_view name) const {
    if (const auto exact = by_name_.find(std::string(name)); exact != by_name_.end()) {
      return exact->second;
    }
    const std::string lower = lower_case(name);
    if (by_lower_name_.count(lower) != 1) return std::nullopt;
    return by_lower_name_.find(lower)->second;
  }

  [[nodiscard]] std::size_t flagged(std::string_view flag, std::string_view column) const {
    if (const auto index = named(column)) return *index;
    if (const auto index = parse_index(column); index && *index < plan_.names.size()) return *index;
    throw InputError("{}: {} has no column {}. Give a number from 1 to {}, or a name: {}", flag,
                     source_, in_quotes(column), plan_.names.size(), some_names(plan_.names));
  }

  /// Neither ignored nor the label.
  [[nodiscard]] std::vector<std::size_t> free_columns() const {
    std::vector<std::size_t> columns;
    for (std::size_t c = 0; c < plan_.names.size(); ++c) {
      if (!ignored_.contains(c) && c != plan_.label) columns.push_back(c);
    }
    return columns;
  }

  void take_usual_label() {
    for (const std::string_view name : usual_label_names) {
      const std::optional<std::size_t> index = named(name);
      if (!plan_.label && index && !ignored_.contains(*index) &&
          std::ranges::find(plan_.features, *index) == plan_.features.end())
        plan_.label = index;
    }
  }

  void take_last_as_label() {
    std::vector<std::size_t> columns = free_columns();
    // A separator at the end of each line makes a column with nothing in it.
    std::erase_if(columns, [&](std::size_t c) {
      return std::ranges::all_of(sample_, [c](const Record& r) { return r[c].empty(); });
    });
    if (!plan_.label && !columns.empty()) plan_.label = columns.back();
  }

  void plan_for_training() {
    take_usual_label();
    plan_.label_is_guessed = use_.needs_labels && !plan_.label;
    if (use_.needs_labels) take_last_as_label();
    plan_.features = free_columns();
    if (plan_.features.empty()) {
      throw InputError(
          "{} has no feature column beside the label. Check --ignore, or name the --separator.",
          source_);
    }
    for (const auto& [name, type] : plan_.types) {
      if (!std::ranges::binary_search(plan_.features, by_name_.at(name)))
        throw InputError("--type: {} is no feature. Leave it out of --type.", in_quotes(name));
    }
  }

  /// False if one side has no names to match.
  bool match_by_name(const Model& model) {
    std::size_t trained_width = position_in(model.label_name()).value_or(0) + 1;
    bool model_has_names = false;
    for (std::uint32_t f = 0; f < model.feature_count(); ++f) {
      const std::optional<std::size_t> position = position_in(model.feature_name(f));
      model_has_names = model_has_names || (!position && !model.feature_name(f).empty());
      trained_width = std::max(trained_width, position.value_or(0) + 1);
    }
    if (position_in(model.label_name())) {
      trained_width =
          std::max(trained_width, model.feature_count() + model.dropped_columns().size() + 1);
    }
    const bool same_layout = !plan_.has_header && trained_width == plan_.names.size();
    if (model_has_names ? !plan_.has_header : !same_layout) return false;

    if (!plan_.label) plan_.label = named(model.label_name());
    for (std::uint32_t f = 0; f < model.feature_count(); ++f) {
      const std::optional<std::size_t> index = named(model.feature_name(f));
      if (!index || ignored_.contains(*index) || index == plan_.label) {
        throw InputError("{} lacks the model's feature {}. Add that column; the file has {}",
                         source_, in_quotes(model.feature_name(f)), some_names(plan_.names));
      }
      plan_.features.push_back(*index);
    }
    // It may have been trained without any.
    if (model.task() == Task::anomaly) take_usual_label();
    return true;
  }

  void match_by_position(const Model& model) {
    take_usual_label();
    const bool fits_with_label = !plan_.label && feature_columns(model, free_columns().size() - 1);
    if (fits_with_label && !use_.needs_labels && feature_columns(model, free_columns().size())) {
      throw InputError(
          "{} has one column more than the model takes. It could be a label, or the one that "
          "training left out. Name it with --ignore.",
          source_);
    }
    if (fits_with_label && position_in(model.label_name()) == 0) {
      plan_.label = free_columns().front();
    } else if (fits_with_label && free_columns().size() == model.feature_count() + 1) {
      plan_.label = free_columns().back();
    } else if (fits_with_label) {
      take_last_as_label();
    }
    const std::vector<std::size_t> offered = free_columns();
    const auto columns = feature_columns(model, offered.size());
    if (!columns) {
      throw InputError(
          "{} has {}, but the model takes {}. Use the columns that it was trained on, or drop "
          "others with --ignore.",
          source_, counted(plan_.names.size(), "column"),
          counted(model.feature_count(), "feature"));
    }
    for (const std::size_t column : *columns) plan_.features.push_back(offered[column]);
    if (!plan_.has_header && !position_in(model.feature_name(0))) {
      note(
          fmt::format("{} has no header, so its columns are taken in the model's order.", source_));
    }
  }

  std::span<const Record> sample_;
  const std::string& source_;
  const DataUse& use_;
  ColumnPlan plan_;
  std::map<std::string, std::size_t> by_name_;
  std::multimap<std::string, std::size_t> by_lower_name_;
  std::set<std::size_t> ignored_;
};

}  // namespace

ColumnPlan plan_columns(std::span<const Record> sample, const std::string& source,
                        const DataRequest& request, const DataUse& use) {
  return Planner(sample, source, request, use).plan();
}

ColumnPlan plan_flagged_columns(std::span<const Record> sample, const std::string& source,
                                const DataRequest& request) {
  return Planner(sample, source, request, {}).plan_from_flags();
}

}  // namespace polycirc::host
