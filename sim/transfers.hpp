#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

// How rows become the stream that a core or a device takes.

namespace polycirc::sim {

struct StreamShape {
  /// Of one transfer. For a model with no front end, that is a whole row.
  std::size_t bytes = 0;
  /// The transfers that a row has room for.
  std::size_t capacity = 1;
  /// From one window to the next, or zero if a row ends with a count of its samples.
  std::size_t hop = 1;
};

using RowBytes = std::span<const std::uint8_t>;

/// Whether `row` is the window that one more hop would make of the row `before` it.
inline bool follows(const StreamShape& shape, RowBytes before, RowBytes row) {
  return !before.empty() && shape.hop != 0 && shape.hop <= shape.capacity &&
         std::ranges::equal(before.subspan(shape.hop * shape.bytes),
                            row.first((shape.capacity - shape.hop) * shape.bytes));
}

/// The samples that give `row`: its last hop if it follows on, and otherwise all that count.
inline RowBytes samples_for(const StreamShape& shape, RowBytes before, RowBytes row) {
  if (follows(shape, before, row)) return row.last(shape.hop * shape.bytes);
  if (shape.hop != 0) return row;
  std::uint32_t count = 0;
  std::memcpy(&count, &row[row.size() - sizeof count], sizeof count);
  return row.first(std::clamp<std::size_t>(count, 1, shape.capacity) * shape.bytes);
}

struct Transfer {
  RowBytes data;
  /// The row that it goes towards.
  std::size_t row = 0;
  /// It ends a recording.
  bool last = false;
};

inline std::vector<Transfer> transfers_for(const StreamShape& shape,
                                           std::span<const RowBytes> rows) {
  std::vector<Transfer> transfers;
  for (std::size_t r = 0; r < rows.size(); ++r) {
    const RowBytes samples = samples_for(shape, r == 0 ? RowBytes() : rows[r - 1], rows[r]);
    for (std::size_t at = 0; at < samples.size(); at += shape.bytes)
      transfers.push_back({samples.subspan(at, shape.bytes), r});
    transfers.back().last = r + 1 == rows.size() || !follows(shape, rows[r], rows[r + 1]);
  }
  return transfers;
}

}  // namespace polycirc::sim
