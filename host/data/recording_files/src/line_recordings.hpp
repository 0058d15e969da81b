#pragma once

#include <span>

#include "../../src/csv_records.hpp"
#include "data/recording_files.hpp"

// Text files that have a whole recording of one channel on each line.

namespace polycirc::host {

/// By --each-line, or by the model. A file that could be read either way is refused.
bool has_recording_on_each_line(std::span<const Record> first_records, const std::string& source,
                                const RecordingRequest& request);

/// A word at either end of a line is its label, unless --label names a column.
Recordings read_line_recordings(InputStream& in, const DataRequest& request);

}  // namespace polycirc::host
