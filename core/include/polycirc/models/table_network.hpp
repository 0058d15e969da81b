#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/models/index_span.hpp"
#include "polycirc/status.hpp"

namespace polycirc {

/// The input of a table network: one byte, 0 or 1, for each bit. A processor can index that in one
/// instruction, which it cannot do with packed bits.
using InputBits = std::span<const std::uint8_t>;

/// A classifier made of look-up tables. Each table reads a few input bits, its pins, as an address
/// (pin 0 lowest) and votes for the class that owns it when that entry is 1. A class's score is
/// its number of votes. The highest score wins, and the lowest class wins a tie.
///
/// This is a view of the caller's arrays, which may be in flash.
class TableNetwork {
 public:
  struct Parts {
    unsigned fan_in = 0;
    std::uint32_t input_bits = 0;
    /// Class c owns the tables from class_ends[c - 1], or 0, up to class_ends[c].
    IndexSpan class_ends;
    /// `fan_in` input indices for each table.
    IndexSpan pins;
    /// `table_bytes(fan_in)` bytes for each table. Entry a is bit a % 8 of byte a / 8.
    std::span<const std::uint8_t> entries;
  };

  [[nodiscard]] static constexpr std::size_t table_bytes(unsigned fan_in) {
    return ((std::size_t{1} << fan_in) + 7) / 8;
  }

  /// Checks every size and index, so that no later use can read out of bounds.
  static Result<TableNetwork> create(const Parts& parts);

  [[nodiscard]] const Parts& parts() const { return parts_; }
  [[nodiscard]] unsigned fan_in() const { return parts_.fan_in; }
  [[nodiscard]] std::uint32_t input_bits() const { return parts_.input_bits; }
  [[nodiscard]] std::uint32_t class_count() const;
  [[nodiscard]] std::uint32_t table_count() const { return first_table(class_count()); }
  [[nodiscard]] std::uint32_t entry_count() const { return table_count() << fan_in(); }
  /// Defined for `class_count()` too, so that first_table(c + 1) ends the tables of class c.
  [[nodiscard]] std::uint32_t first_table(std::uint32_t class_index) const;
  [[nodiscard]] std::uint32_t class_size(std::uint32_t class_index) const;
  /// The tables of the largest class.
  [[nodiscard]] std::uint32_t highest_score() const;
  /// The bits that hold that, and the highest class index.
  [[nodiscard]] unsigned score_bits() const;
  [[nodiscard]] unsigned class_bits() const;

  [[nodiscard]] std::uint32_t pin(std::uint32_t table, unsigned k) const;
  /// Entry a is bit a.
  [[nodiscard]] std::uint64_t truth_table(std::uint32_t table) const;
  /// The entry that `input` selects. It must have `input_bits()` bits.
  [[nodiscard]] unsigned address(std::uint32_t table, InputBits input) const;

  /// Scores one row and returns the winning class. This is the kernel that devices run, and the
  /// reference for `BatchClassifier`.
  Result<std::uint32_t> classify(InputBits input, std::span<std::uint32_t> scores) const;

 private:
  explicit TableNetwork(const Parts& parts) : parts_(parts) {}

  Parts parts_;
};

}  // namespace polycirc
