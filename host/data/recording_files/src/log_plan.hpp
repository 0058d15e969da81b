#pragma once

#include "../../src/column_plan.hpp"
#include "../../src/data_rows.hpp"
#include "data/recording_files.hpp"
#include "preamble.hpp"

namespace polycirc::host {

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
