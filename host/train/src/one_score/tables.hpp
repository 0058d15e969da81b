#pragma once

#include <array>
#include <map>
#include <vector>

#include "../job.hpp"

// A network with one score is built a table at a time, each on all the rows at once.

namespace polycirc::host {

using Addresses = std::vector<std::uint8_t>;
/// A weight, or a counter, for each entry of a table.
using Entries = std::array<int, 1U << limits::max_fan_in>;

/// Rows as a column of codes for each feature that has bits, by its position. A code is counted
/// from its type's lowest.
using CodeColumns = std::map<std::uint32_t, std::vector<std::uint32_t>>;

CodeColumns columns_of(RowSpan rows, std::span<const std::uint32_t> chosen,
                       std::span<const EncodedBit> bits);
/// The entries that the first so many rows select, in a table with these pins.
Addresses addresses_of(const CodeColumns& columns, std::size_t rows,
                       std::span<const std::uint32_t> pins, std::span<const EncodedBit> bits);

struct OneScoreTables {
  std::vector<std::uint32_t> pins;
  std::vector<Entries> counters;
};

StoredModel assemble_model(const OneScoreTables& tables, const Job& job, const Dataset& data,
                           const FittedEncoder& encoder, const TrainingPlan& plan,
                           const ModelSection& head);

}  // namespace polycirc::host
