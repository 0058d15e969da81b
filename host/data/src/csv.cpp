#include "csv.hpp"

#include <algorithm>

#include "column_plan.hpp"
#include "data_rows.hpp"
#include "mark_reader.hpp"
#include "polycirc/limits.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

/// Numbers that are names, such as wavelengths, look like data. Their label's name gives them away.
void warn_of_missed_header(const Dataset& data) {
  const Labels& labels = data.labels.value();
  const std::vector<std::string>& names = labels.names.words();
  if (data.rows < 10 * names.size() || parse_any_number(names[0]) ||
      std::ranges::count(labels.rows, 0) > 1)
    return;
  warn(fmt::format(
      "{}: no other row has the label {}. If this line names the columns, use --header.",
      data.place(0), in_quotes(names[0])));
}

/// `numbers` takes the labels too, if they are to be numbers.
void add_row(const Record& record, const ColumnPlan& plan, MarkReader& marks,
             std::optional<Column>& numbers, Dataset& data) {
  if (data.rows == limits::rows) {
    throw InputError("{} has more than {} rows, which is the limit. Use --rows.", data.source,
                     with_commas(limits::rows));
  }
  data.lines.push_back(record.line());
  for (std::size_t f = 0; f < plan.features.size(); ++f) {
    marks.add(record[plan.features[f]], data.features[f], record.line());
  }
  if (plan.label) {
    const std::string_view label = record[*plan.label];
    if (label.empty() || label.find_first_of("\r\n") != std::string_view::npos) {
      throw InputError(
          "{}: the label in {} {}. Correct it, remove the row, or choose another column with "
          "--label.",
          data.place(data.rows), in_quotes(data.labels->column_name),
          label.empty() ? "is empty" : "holds a line break");
    }
    if (numbers) marks.add(label, *numbers, record.line());
    data.labels->rows.push_back(
        data.labels->names.add(numbers ? numbers->text(data.rows).value_or("NA") : label));
  }
  if (plan.group) {
    if (is_missing(record[*plan.group])) {
      throw InputError("{}: the group in {} is missing. Correct it, or remove the row.",
                       data.place(data.rows), in_quotes(data.groups->column_name));
    }
    data.groups->rows.push_back(data.groups->names.add(record[*plan.group]));
  }
  ++data.rows;
}

}  // namespace

Dataset read_csv(InputStream& in, const DataRequest& request, const DataUse& use) {
  if (!request.labels_path.empty()) {
    throw InputError("--labels is for IDX and NumPy files. For a column of {}, use --label.",
                     in.name());
  }
  DataRows rows(in, request);
  const std::span<const Record> sample = rows.sample();
  DataRequest settled = request;
  if (rows.has_short_header()) settled.has_header = true;
  const ColumnPlan plan = plan_columns(sample, in.name(), settled, use);
  MarkReader marks(request.decimal_mark, rows.separator());

  Dataset data;
  data.source = in.name();
  data.trusted = plan.trusted;
  data.types = plan.types;
  if (plan.group) data.groups = {.column_name = plan.names[*plan.group], .names = {}, .rows = {}};
  for (const std::size_t column : plan.features) data.features.emplace_back(plan.names[column]);
  if (plan.label) data.labels = {.column_name = plan.names[*plan.label], .names = {}, .rows = {}};

  std::optional<Column> numbers;
  if (plan.label && use.labels_are_numbers) numbers.emplace(plan.names[*plan.label]);
  for (std::size_t r = plan.has_header ? 1 : 0; r < sample.size(); ++r) {
    if (data.rows != request.max_rows) add_row(sample[r], plan, marks, numbers, data);
  }
  for (Record record; data.rows != request.max_rows && rows.next(record);) {
    add_row(record, plan, marks, numbers, data);
  }
  marks.finish(data.source);
  if (data.labels && data.rows > 0 && !plan.has_header && !request.has_header)
    warn_of_missed_header(data);
  if (!use.needs_labels && !use.accepts_labels && rows.empty_row() != 0) {
    warn(
        fmt::format("{}, line {}: a row of empty cells is skipped, and gets no answer. Write NA in "
                    "its cells to keep it.",
                    data.source, rows.empty_row()));
  }
  return data;
}

}  // namespace polycirc::host
