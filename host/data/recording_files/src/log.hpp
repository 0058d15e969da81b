#pragma once

#include "formats.hpp"
#include "log_plan.hpp"
#include "support/non_copyable.hpp"

namespace polycirc::host {

/// What a log's clock said at a line, as if it had never wrapped round.
struct TimeAtLine {
  std::uint64_t line = 0;
  double time = 0;
};

/// A log whose columns are known, and whose rows can be read all at once or some at a time.
class OpenLog : NonCopyable {
 public:
  /// `first` is what `first_records` gave.
  OpenLog(InputStream& in, std::span<const Record> first, RecordingRequest request,
          bool is_labelled_by_path);

  [[nodiscard]] std::span<const Record> first_rows() const { return plan_.sample(); }
  [[nodiscard]] DataRows& later_rows() { return rows_; }
  [[nodiscard]] const DataRows& later_rows() const { return rows_; }

  /// Makes recordings of some rows, whose samples it counts from the first of them. With a `start`,
  /// they have that part's channels and clock. Time goes on from the part before, whose last row
  /// must be among these.
  [[nodiscard]] RecordingFile read(std::span<const Record> rows, bool is_first,
                                   const RecordingFile* start = nullptr);
  RecordingFile read_all();

 private:
  std::string source_;
  Preamble preamble_;
  RecordingRequest request_;
  DataRows rows_;
  LogPlan plan_;
  std::optional<TimeAtLine> latest_;
};

/// Reads a log of any length in bounded memory. Unless it is short, its values are streamed from a
/// temporary file.
RecordingFile read_in_parts(OpenLog& log);

}  // namespace polycirc::host
