#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "../../src/column_plan.hpp"
#include "../../src/csv_records.hpp"
#include "../../src/data_rows.hpp"
#include "data/dataset.hpp"
#include "data/recording_files.hpp"

namespace polycirc::host {

/// The first rows of a text file, but for comments. It consumes nothing, and it gives none for a
/// file that is not text.
std::vector<Record> first_records(InputStream& in, const DataRequest& request);

/// The settings that an oscilloscope or a logger writes above its samples, or to their left.
struct Preamble {
  static Preamble in(std::span<const Record> records);

  [[nodiscard]] std::string unit_of(std::size_t column) const {
    return column < units.size() ? units[column] : vertical_unit;
  }

  /// The lines that it takes above the header, and the columns that it takes on the left.
  std::uint64_t lines = 0;
  std::size_t setting_columns = 0;
  std::optional<double> rate_hz = {};
  /// By column, or for them all.
  std::vector<std::string> units = {};
  std::string vertical_unit = {};
};

// Text files that have a whole recording of one channel on each line.

/// By --each-line, or by the model. A file that could be read either way is refused.
bool has_recording_on_each_line(std::span<const Record> first_records, const std::string& source,
                                const RecordingRequest& request);

/// A word at either end of a line is its label, unless --label names a column.
Recordings read_line_recordings(InputStream& in, const DataRequest& request);

/// Which of a log's columns are its label and its group, by its first rows. Each feature is then a
/// channel, a clock or of no use.
class LogPlan : public ColumnPlan {
 public:
  /// If `is_labelled_by_path`, it needs no label column, and its last is not taken for one.
  LogPlan(const DataRows& rows, std::string source, const RecordingRequest& request,
          const Preamble& preamble, bool is_labelled_by_path);

  /// The first rows, without the header.
  [[nodiscard]] std::span<const Record> sample() const { return sample_; }
  /// Whether the model's names for columns, such as "column 3", mean the same here.
  [[nodiscard]] bool shares_names() const;
  [[nodiscard]] bool is_models(std::size_t column) const;
  [[nodiscard]] bool holds_dates(std::size_t column) const;
  /// Refuses to go by a path, for a log whose column of words looks more like its label.
  void refuse_if_label(const Column& words) const;

 private:
  template <class Test>
  [[nodiscard]] std::size_t count_cells(std::size_t column, Test test) const;
  void take(std::optional<std::size_t>& role, std::string_view name);
  /// Whether the last column is there for a label, though nothing names it so.
  [[nodiscard]] bool ends_in_label() const;
  void refuse_origin_as_label() const;
  void find_label_and_group(bool is_labelled_by_path);

  std::string source_;
  const RecordingRequest& request_;
  std::span<const Record> sample_;
};

}  // namespace polycirc::host
