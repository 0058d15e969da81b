#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "../../src/csv_records.hpp"
#include "data/dataset.hpp"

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

}  // namespace polycirc::host
