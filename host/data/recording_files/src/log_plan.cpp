#include "log_plan.hpp"

#include <algorithm>
#include <cmath>

#include "../../src/number_reader.hpp"
#include "clock.hpp"
#include "parts.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

ColumnPlan plan_by_flags(const DataRows& rows, const std::string& source, DataRequest request) {
  // A sample has numbers, so a row of words is a header even if it recurs.
  const bool is_all_words = std::ranges::all_of(rows.sample()[0].cells, is_word);
  if (rows.has_certain_header() || (!request.has_header && is_all_words)) request.has_header = true;
  return plan_flagged_columns(rows.sample(), source, request);
}

}  // namespace

template <class Test>
std::size_t LogPlan::count_cells(std::size_t column, Test test) const {
  return static_cast<std::size_t>(std::ranges::count_if(
      sample_, [&](const Record& row) { return static_cast<bool>(test(row[column])); }));
}

bool LogPlan::shares_names() const {
  const std::vector<std::string>& wanted = request_.channels;
  if (wanted.empty() || !are_unnamed(wanted)) return has_header;
  return !has_header && find_name(names, wanted.back());
}

bool LogPlan::is_models(std::size_t column) const {
  return shares_names() && find_name(request_.channels, names[column]);
}

void LogPlan::take(std::optional<std::size_t>& role, std::string_view name) {
  const std::optional<std::size_t> column = find_name(names, name);
  if (role || !column || (position_in(name) && !shares_names())) return;
  if (!is_models(*column) && std::erase(features, *column) != 0) role = column;
}

bool LogPlan::ends_in_label() const {
  if (features.size() < 2) return false;
  const std::size_t last = features.back();
  const auto is_measured = [](std::string_view cell) {
    const std::optional<Quantity> quantity = split_quantity(cell);
    const double number = quantity ? parse_any_number(quantity->number).value() : 0;
    return number != std::floor(number) || parse_date_time(cell);
  };
  if (is_named_for_time(names[last])) return false;
  if (request_.labels_are_numbers && request_.channels.empty()) return true;
  if (count_cells(last, is_measured) != 0) return false;
  std::size_t changes = 0;
  for (std::size_t r = 1; r < sample_.size(); ++r)
    changes += sample_[r][last] != sample_[r - 1][last] ? 1U : 0U;
  if (2 * changes > sample_.size()) return false;
  if (request_.channels.empty()) {
    // Where labels are optional, a slow column of numbers is more likely a channel.
    return request_.needs_labels ||
           (request_.accepts_labels && count_cells(last, is_quantity) == 0 &&
            count_cells(last, is_missing) < sample_.size());
  }
  if (shares_names()) return false;
  Column first(names[features[0]]);
  for (const Record& row : sample_) first.add_cell(row[features[0]]);
  const bool has_clock = first.has_words() || Clock::in(first, false, true);
  return features.size() == request_.channels.size() + (has_clock ? 2 : 1);
}

/// A log often ends in the activity and the person, in either order.
void LogPlan::refuse_origin_as_label() const {
  const std::string& taken = names[label.value()];
  if (!names_an_origin(taken) || !ends_in_label()) return;
  const std::string& other = names[features.back()];
  throw InputError("{}: the label could be {} or {}. Say which, as with --label {} --group {}.",
                   source_, in_quotes(other), in_quotes(taken), shell_word(other),
                   shell_word(taken));
}

void LogPlan::find_label_and_group(bool is_labelled_by_path) {
  take(group, request_.layout.group_column);
  take(label, request_.label_name);
  for (const std::string_view name : usual_label_names) take(label, name);
  if (!label && !is_labelled_by_path && ends_in_label()) {
    label = features.back();
    features.pop_back();
    if (request_.channels.empty()) refuse_origin_as_label();
  }
  if (!label && !is_labelled_by_path && request_.needs_labels) {
    throw InputError(
        "{} has no label column{}. Name it with --label, or give a folder that has a file for "
        "each label.",
        source_,
        request_.label_name.empty() ? "" : fmt::format(" {}", in_quotes(request_.label_name)));
  }
}

LogPlan::LogPlan(const DataRows& rows, std::string source, const RecordingRequest& request,
                 const Preamble& preamble, bool is_labelled_by_path)
    : ColumnPlan(plan_by_flags(rows, source, request.data)),
      source_(std::move(source)),
      request_(request),
      sample_(rows.sample().subspan(has_header ? 1 : 0)) {
  // A separator at the end of each line makes a column with nothing in it.
  std::erase_if(features, [&](std::size_t c) {
    return c < preamble.setting_columns ||
           (position_in(names[c]) && count_cells(c, std::ranges::empty) == sample_.size());
  });
  find_label_and_group(is_labelled_by_path);
}

bool LogPlan::holds_dates(std::size_t column) const {
  return 2 * count_cells(column, parse_date_time) > sample_.size();
}

void LogPlan::refuse_if_label(const Column& words) const {
  constexpr std::size_t shortest_run = 20;
  if (label || !request_.takes_labels() || !request_.channels.empty() ||
      words.distinct_words() < 2 || names_an_origin(words.name()) ||
      request_.data.paths.find("{label}") != std::string::npos)
    return;
  std::size_t runs = 1;
  for (std::size_t row = 1; row < words.size(); ++row)
    runs += words.text(row) != words.text(row - 1) || !words.is_word(row) ? 1U : 0U;
  if (runs * shortest_run > words.size()) return;
  throw InputError(
      "{}: {} holds words in long runs, as a label does. Add --label {}, or if it is none, "
      "--ignore {}.",
      source_, in_quotes(words.name()), shell_word(words.name()), shell_word(words.name()));
}

}  // namespace polycirc::host
