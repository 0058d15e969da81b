#include "log_plan.hpp"

#include <algorithm>
#include <set>

#include "../../src/number_reader.hpp"
#include "clock.hpp"
#include "data/column.hpp"
#include "data/names.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"

namespace polycirc::host {
namespace {

/// Fewer rows of samples would not show where the settings end.
constexpr std::size_t fewest_samples = 8;

bool is_reading(std::string_view cell) {
  return is_quantity(cell) || parse_date_time(cell);
}

/// Columns on the left that start with a word, and then stay empty beside the samples.
std::size_t count_setting_columns(std::span<const Record> records) {
  const auto blanks = [](const Record& record) {
    return static_cast<std::size_t>(std::ranges::find_if_not(record.cells, std::ranges::empty) -
                                    record.cells.begin());
  };
  const std::size_t count = blanks(records.back());
  const Record& first = records[0];
  const bool holds = count > 1 && count < first.size() && !first[0].empty() &&
                     !is_reading(first[0]) && is_reading(first[count]) &&
                     std::ranges::all_of(records.last(fewest_samples), [&](const Record& record) {
                       return blanks(record) == count;
                     });
  return holds ? count : 0;
}

/// A setting's value is beside its name or, where the names are a header, under it.
void read_settings(std::span<const Record> records, Preamble& preamble) {
  for (std::size_t r = 0; r < records.size(); ++r) {
    for (std::size_t c = 0; c < records[r].size(); ++c) {
      const std::string name = without_numbers(records[r][c]);
      const std::string beside = c + 1 < records[r].size() ? records[r].cells[c + 1] : "";
      const bool has_below = r + 1 < records.size() && c < records[r + 1].size();
      const double value = parse_number(beside).value_or(
          has_below ? parse_number(records[r + 1][c]).value_or(0) : 0);
      if (name == "vertical units") preamble.vertical_unit = stated_unit(beside);
      if (value < 1e-12 || value > 1e12) continue;
      if (name == "sample interval" || name == "increment") preamble.rate_hz = 1 / value;
      if (name == "sample rate" || name == "sampling rate") preamble.rate_hz = value;
    }
  }
}

}  // namespace

std::vector<Record> first_records(InputStream& in, const DataRequest& request) {
  constexpr std::size_t most_records = 80;
  constexpr std::size_t most_bytes = std::size_t{1} << 18;
  const std::string_view bytes = in.peek(most_bytes).substr(0, most_bytes);
  InputStream start(in.name(), std::string(bytes));
  const Quiet quiet;
  std::vector<Record> records;
  try {
    RecordReader reader(start, request.separator, request.skip_lines);
    for (Record record; records.size() < most_records && reader.next(record);) {
      if (record.mark == Record::Mark::none) records.push_back(record);
    }
  } catch (const InputError&) {
    return {};  // reading it in earnest says why
  }
  if (bytes.size() == most_bytes && records.size() > 1) records.pop_back();
  return records;
}

Preamble Preamble::in(std::span<const Record> records) {
  Preamble preamble;
  if (records.size() <= fewest_samples) return preamble;
  preamble.setting_columns = count_setting_columns(records);
  if (preamble.setting_columns > 0) {
    read_settings(records, preamble);
    return preamble;
  }
  const auto starts_with_reading = [](const Record& record) { return is_reading(record[0]); };
  const auto data = std::ranges::find_if(records, starts_with_reading);
  const std::span above(records.begin(), data);
  const auto has_number = [](const Record& record) {
    return std::ranges::any_of(record.cells, is_quantity);
  };
  const auto is_setting = [&](const Record& record) {
    return !is_missing(record[0]) && record.size() > 1 && has_number(record);
  };
  // Rows whose first reading failed have numbers too, but those come under a plain header.
  const bool ends_in_names = !above.empty() && !has_number(above.back());
  const bool is_narrower =
      !above.empty() && data != records.end() && above.back().filled_cells() > data->filled_cells();
  if (above.size() < 2 || records.size() - above.size() < fewest_samples ||
      std::ranges::none_of(above, is_setting) || (!ends_in_names && !is_narrower))
    return preamble;
  read_settings(above, preamble);

  const auto could_name = [&](const Record& record) {
    return !has_number(record) && record.filled_cells() == data->filled_cells();
  };
  auto header = could_name(data[-1]) ? data - 1 : data;
  if (header != data && could_name(header[-1]) && is_named_for_time(header[-1][0])) --header;
  // A line such as "second,Volt,Volt" gives units, and no names.
  if (const auto& cells = data[-1].cells;
      header + 1 == data && std::set(cells.begin(), cells.end()).size() < cells.size()) {
    std::ranges::transform(cells, std::back_inserter(preamble.units), stated_unit);
    header = data;
  }
  preamble.lines = header->line - 1;
  return preamble;
}

}  // namespace polycirc::host
