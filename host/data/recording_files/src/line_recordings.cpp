#include "log_plan.hpp"

#include <algorithm>
#include <cmath>

#include "data/names.hpp"
#include "parts.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

bool is_sample(std::string_view cell) {
  return parse_decimal(cell).has_value();
}

/// Names such as "s0", "s1" and so on, or just those numbers, with perhaps a label's at one end.
bool numbers_the_samples(const Record& record) {
  if (record.size() < 4) return false;
  const std::span inner = std::span(record.cells).subspan(1, record.size() - 2);
  const std::optional<double> first = parse_decimal(inner[0]);
  for (std::size_t c = 0; first && c < inner.size(); ++c) {
    if (*first > 2 || *first < 0 || parse_decimal(inner[c]) != *first + static_cast<double>(c))
      return false;
  }
  return are_numbered(inner);
}

/// Whether each column runs on from line to line, as a channel does.
bool columns_run_on(std::span<const Record> records) {
  double steps = 0;
  double leaps = 0;
  for (std::size_t r = 1; r < records.size(); ++r) {
    const Record& near = records[r - 1];
    const Record& far = records[(r + records.size() / 2) % records.size()];
    for (std::size_t c = 1; c < std::min({records[r].size(), near.size(), far.size()}); ++c) {
      const double own = parse_decimal(records[r][c]).value_or(0);
      steps += std::abs(own - parse_decimal(near[c]).value_or(0));
      leaps += std::abs(own - parse_decimal(far[c]).value_or(0));
    }
  }
  return records.size() > 8 && 2 * steps < leaps;
}

}  // namespace

bool has_recording_on_each_line(std::span<const Record> first_records, const std::string& source,
                                const RecordingRequest& request) {
  constexpr std::size_t fewest_cells = 32;
  if (request.each_line) return request.each_line == LineHolds::recording;
  if (first_records.empty()) return false;
  const bool has_header = numbers_the_samples(first_records[0]);
  const std::span lines = first_records.subspan(has_header ? 1 : 0);
  if (lines.empty() ||
      std::ranges::count_if(lines[0].cells, is_sample) < std::ptrdiff_t{fewest_cells})
    return false;
  if (!request.channels.empty()) return request.channels == positional_names(1);
  // Such names may as well be those of channels, which is likelier unless they count the samples.
  const bool names_channels = has_header && has_word(first_records[0][1], "ch chan channel sensor");
  if (names_channels || columns_run_on(lines)) return false;
  throw InputError(
      "{} has {} on a line, so each line may be a whole recording. If so, add --each-line "
      "recording. If each line is one sample of that many channels, add --each-line sample.",
      source, counted(lines[0].filled_cells(), "value"));
}

Recordings read_line_recordings(InputStream& in, const DataRequest& request) {
  if (!request.group.empty() || !request.ignore.empty() || !request.keep.empty()) {
    throw InputError("{} has a recording on each line. Leave out --group, --ignore and --keep.",
                     in.name());
  }
  Recordings cases{in.name(), positional_names(1), {}};
  RecordReader reader(in, request.separator, request.skip_lines);
  std::optional<std::size_t> label = parse_index(request.label);
  bool is_first = true;
  for (Record record; reader.next(record);) {
    if (record.mark != Record::Mark::none) continue;
    if (std::exchange(is_first, false) &&
        request.has_header.value_or(numbers_the_samples(record))) {
      if (!label) label = find_name(record.cells, request.label.empty() ? "label" : request.label);
      continue;
    }
    const std::string place = fmt::format("{}, line {}", in.name(), record.line);
    std::vector<std::string>& cells = record.cells;
    while (cells.back().empty()) cells.pop_back();
    const auto is_word = [](const std::string& cell) {
      return !parse_decimal(cell) && !is_missing(cell);
    };
    const std::size_t at =
        label.value_or(is_word(cells[0]) ? 0 : cells.size() - (is_word(cells.back()) ? 1 : 0));
    if (at < cells.size()) {
      add_label(cases.labels, "label", cells[at]);
      cells.erase(cells.begin() + static_cast<std::ptrdiff_t>(at));
    }
    std::vector<double> values;
    for (const std::string& cell : cells) {
      if (is_word(cell))
        throw InputError("{}: {} is not a number. Correct it.", place, in_quotes(cell));
      values.push_back(parse_decimal(cell).value_or(std::nan("")));
    }
    add_case(cases, std::move(values), place);
    const bool has_labels = cases.labels || !request.label.empty();
    if (has_labels && (!cases.labels || cases.labels->rows.size() != cases.all.size()))
      throw InputError("{}: not every line has a label. Add them, or check --label.", place);
  }
  return cases;
}

}  // namespace polycirc::host
