#include "host/data/csv.hpp"

#include "host/data/column_plan.hpp"
#include "host/support/error.hpp"
#include "host/support/text.hpp"
#include "polycirc/limits.hpp"

namespace polycirc::host {
namespace {

void check_width(const Record& record, const Record& first, const std::string& source) {
  if (record.size() == first.size()) return;
  throw InputError(
      "{}, line {}: the row has {}, but line {} has {}. Complete the row, or put quotes around a "
      "cell that holds the separator.",
      source, record.line(), counted(record.size(), "cell"), first.line(), first.size());
}

/// Enough records to tell whether the first is a header.
std::vector<Record> read_sample(RecordReader& records, const std::string& source) {
  constexpr std::size_t sample_size = 50;
  std::vector<Record> sample;
  for (Record record; sample.size() < sample_size && records.next(record);) {
    if (record.size() > limits::features + 1) {
      throw InputError("{} has {}, and the limit is {} features. Remove some.", source,
                       counted(record.size(), "column"), with_commas(limits::features));
    }
    sample.push_back(record);
    check_width(record, sample[0], source);
  }
  if (sample.empty()) throw InputError("{} is empty. Check the file.", source);
  return sample;
}

void add_row(const Record& record, const ColumnPlan& plan, Dataset& data) {
  if (data.rows == limits::rows) {
    throw InputError("{} has more than {} rows, which is the limit. Use --rows.", data.source,
                     with_commas(limits::rows));
  }
  data.lines.push_back(record.line());
  for (std::size_t f = 0; f < plan.features.size(); ++f) {
    data.features[f].add_cell(record[plan.features[f]]);
  }
  if (plan.label) {
    const std::string_view label = record[*plan.label];
    if (label.empty() || label.find_first_of("\r\n") != std::string_view::npos) {
      throw InputError("{}: the label in {} {}. Correct it, or remove the row.",
                       data.place(data.rows), in_quotes(data.labels->column_name),
                       label.empty() ? "is empty" : "holds a line break");
    }
    data.labels->rows.push_back(data.labels->names.add(label));
  }
  ++data.rows;
}

}  // namespace

Dataset read_csv(InputStream& in, const DataRequest& request, const DataUse& use) {
  RecordReader records(in);
  if (!request.labels_path.empty()) {
    throw InputError("--labels is for IDX files. For a column of {}, use --label.", in.name());
  }
  const std::vector<Record> sample = read_sample(records, in.name());
  const ColumnPlan plan = plan_columns(sample, in.name(), request, use);

  Dataset data;
  data.source = in.name();
  for (const std::size_t column : plan.features) data.features.emplace_back(plan.names[column]);
  if (plan.label) data.labels = {.column_name = plan.names[*plan.label], .names = {}, .rows = {}};

  for (std::size_t r = plan.has_header ? 1 : 0; r < sample.size(); ++r) {
    if (data.rows != request.max_rows) add_row(sample[r], plan, data);
  }
  for (Record record; data.rows != request.max_rows && records.next(record);) {
    check_width(record, sample[0], data.source);
    add_row(record, plan, data);
  }
  return data;
}

}  // namespace polycirc::host
