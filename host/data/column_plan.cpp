#include "host/data/column_plan.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "host/support/error.hpp"
#include "host/support/progress.hpp"
#include "host/support/text.hpp"

namespace polycirc::host {
namespace {

const std::vector<std::string> usual_label_names = {"label", "class", "target"};

bool is_word(std::string_view cell) {
  return !parse_number(cell) && !is_missing(cell);
}

std::optional<std::size_t> parse_index(std::string_view text) {
  std::size_t number = 0;
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number);
  if (end != last || error != std::errc{} || number == 0) return std::nullopt;
  return number - 1;
}

/// The index behind a name that `positional_name` made.
std::optional<std::size_t> position_in(std::string_view name) {
  const std::optional<std::size_t> index = parse_index(name.substr(name.rfind(' ') + 1));
  return index && positional_name(*index) == name ? index : std::nullopt;
}

std::set<std::string> expected_names(const DataRequest& request, const Model* model) {
  std::set<std::string> names(usual_label_names.begin(), usual_label_names.end());
  names.insert(lower_case(request.label));
  for (std::uint32_t f = 0; model != nullptr && f < model->feature_count(); ++f) {
    names.insert(lower_case(model->feature_name(f)));
  }
  return names;
}

bool looks_like_header(std::span<const Record> sample, const DataRequest& request,
                       const Model* model) {
  const Record& first = sample[0];
  const auto rest = sample.subspan(1);
  const std::set<std::string> expected = expected_names(request, model);
  bool counts_from_zero = first.size() > 2 && rest.size() > 2;  // as pandas names its columns
  bool all_new_words = !rest.empty();
  for (std::size_t c = 0; c < first.size(); ++c) {
    const auto below = [&](auto test) {
      return std::count_if(rest.begin(), rest.end(), [&](const Record& r) { return test(r[c]); });
    };
    const bool is_new_word =
        is_word(first[c]) && below([&](std::string_view cell) { return cell == first[c]; }) == 0;
    if (is_new_word && expected.contains(lower_case(first[c]))) return true;
    if (is_new_word && below([](auto cell) { return parse_number(cell); }) > below(is_word)) {
      return true;
    }
    counts_from_zero = counts_from_zero && first[c] == std::to_string(c);
    all_new_words = all_new_words && is_new_word;
  }
  return counts_from_zero || (all_new_words && model == nullptr);
}

class Planner {
 public:
  Planner(std::span<const Record> sample, const std::string& source, const DataRequest& request,
          const DataUse& use)
      : source_(source), use_(use) {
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
    if (!request.label.empty()) plan_.label = flagged("--label", request.label);
    if (plan_.label && ignored_.contains(*plan_.label)) {
      throw InputError("--label and --ignore both name {}. Leave it out of --ignore.",
                       in_quotes(request.label));
    }
  }

  ColumnPlan plan() && {
    if (use_.model == nullptr) {
      plan_for_training();
    } else if (!match_by_name(*use_.model)) {
      match_by_position(*use_.model);
    }
    if (!use_.needs_labels) {
      plan_.label.reset();
    } else if (!plan_.label) {
      throw InputError("{} has no label column {}. Name it with --label.", source_,
                       in_quotes(use_.model->label_name()));
    }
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

  [[nodiscard]] std::string some_names() const {
    constexpr std::size_t shown = 8;
    std::string list;
    for (std::size_t c = 0; c < std::min(shown, plan_.names.size()); ++c) {
      list += (c == 0 ? "" : ", ") + in_quotes(plan_.names[c]);
    }
    return plan_.names.size() > shown ? list + ", ..." : list;
  }

  [[nodiscard]] std::size_t flagged(std::string_view flag, std::string_view column) const {
    if (const auto index = named(column)) return *index;
    if (const auto index = parse_index(column); index && *index < plan_.names.size()) return *index;
    throw InputError("{}: {} has no column {}. Give a number from 1 to {}, or a name: {}", flag,
                     source_, in_quotes(column), plan_.names.size(), some_names());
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
    for (const std::string& name : usual_label_names) {
      const std::optional<std::size_t> index = named(name);
      if (!plan_.label && index && !ignored_.contains(*index)) plan_.label = index;
    }
  }

  void take_last_as_label() {
    if (!plan_.label && !free_columns().empty()) plan_.label = free_columns().back();
  }

  void plan_for_training() {
    take_usual_label();
    take_last_as_label();
    plan_.features = free_columns();
    if (plan_.features.empty()) {
      throw InputError(
          "{} has no feature column beside the label. Separate columns with commas, tabs or "
          "semicolons, and check --ignore.",
          source_);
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
    const bool same_layout = !plan_.has_header && trained_width == plan_.names.size();
    if (model_has_names ? !plan_.has_header : !same_layout) return false;

    if (!plan_.label) plan_.label = named(model.label_name());
    for (std::uint32_t f = 0; f < model.feature_count(); ++f) {
      const std::optional<std::size_t> index = named(model.feature_name(f));
      if (!index || ignored_.contains(*index) || index == plan_.label) {
        throw InputError("{} lacks the model's feature {}. Add that column; the file has {}",
                         source_, in_quotes(model.feature_name(f)), some_names());
      }
      plan_.features.push_back(*index);
    }
    return true;
  }

  void match_by_position(const Model& model) {
    take_usual_label();
    if (free_columns().size() == model.feature_count() + 1) take_last_as_label();
    plan_.features = free_columns();
    if (plan_.features.size() != model.feature_count()) {
      throw InputError(
          "{} has {}, but the model takes {}. Use the columns that it was trained on, or drop "
          "others with --ignore.",
          source_, counted(plan_.names.size(), "column"),
          counted(model.feature_count(), "feature"));
    }
    if (!plan_.has_header && !position_in(model.feature_name(0))) {
      note(
          fmt::format("{} has no header, so its columns are taken in the model's order.", source_));
    }
  }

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

}  // namespace polycirc::host
