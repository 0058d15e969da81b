#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/models/index_span.hpp"
#include "polycirc/models/slide.hpp"
#include "polycirc/models/weight_layout.hpp"
#include "polycirc/stages/built_in.hpp"
#include "polycirc/status.hpp"

namespace polycirc {

/// The input of a table network: one byte, 0 or 1, for each bit. A processor can index that in one
/// instruction, which it cannot do with packed bits.
using InputBits = std::span<const std::uint8_t>;

/// A classifier made of look-up tables. Each table reads a few input bits, its pins, as an address
/// (pin 0 lowest), and adds the weights that it finds there to scores. The highest score wins, and
/// the lowest class wins a tie.
///
/// A *plain* table feeds one class, and its weights are single bits: votes. A *wide* table feeds
/// every class, so a processor gets much more for the work of gathering its pins.
///
/// Plain tables may *slide*, and then vote at each of several positions in an image. That is one
/// table copied, so its reverse derivative is the sum over the copies.
///
/// A network may have just one class. Its score then measures something, as a head says.
///
/// This is a view of the caller's arrays, which may be in flash.
class TableNetwork {
 public:
  struct Parts {
    unsigned fan_in = 0;
    std::uint32_t input_bits = 0;
    /// Class c owns the tables from class_ends[c - 1], or 0, up to class_ends[c]. If they are
    /// wide, every class has them all, and each of these is their number.
    IndexSpan class_ends;
    /// `fan_in` input indices for each table.
    IndexSpan pins;
    /// `table_bytes(fan_in)` bytes for each table. Entry a is bit a % 8 of byte a / 8. A wide
    /// table has 2^fan_in entries as in `WeightLayout`, and they must be aligned to 4 bytes.
    std::span<const std::uint8_t> entries;
    /// Of wide tables, from 1 to `limits::max_weight_bits`. It is 0 for plain ones.
    unsigned weight_bits = 0;
    /// Only plain tables of two classes or more slide.
    Slide slide = {};
  };

  [[nodiscard]] static constexpr std::size_t table_bytes(unsigned fan_in) {
    return ((std::size_t{1} << fan_in) + 7) / 8;
  }

  /// Checks every size and index, so that no later use can read out of bounds.
  static Result<TableNetwork> create(const Parts& parts);

  [[nodiscard]] const Parts& parts() const { return parts_; }
  [[nodiscard]] unsigned fan_in() const { return parts_.fan_in; }
  [[nodiscard]] std::uint32_t input_bits() const { return parts_.input_bits; }
  [[nodiscard]] std::uint32_t class_count() const {
    return static_cast<std::uint32_t>(parts_.class_ends.size());
  }
  [[nodiscard]] std::uint32_t table_count() const { return first_table(class_count()); }
  [[nodiscard]] std::uint32_t entry_count() const { return table_count() << fan_in(); }
  [[nodiscard]] bool is_wide() const {
    using detail::built_in;
    return built_in("wide_tables") &&
           (parts_.weight_bits != 0 || !(built_in("plain_tables") || built_in("sliding_tables")));
  }
  [[nodiscard]] const Slide& slide() const { return parts_.slide; }
  /// That of plain tables is one class of one bit.
  [[nodiscard]] WeightLayout layout() const {
    return is_wide() ? WeightLayout{parts_.weight_bits, class_count()} : WeightLayout{1, 1};
  }
  [[nodiscard]] std::uint32_t weight_count() const { return entry_count() * layout().classes; }
  /// A class is fed by `class_size` tables from here on. For `class_count()` it is `table_count()`.
  [[nodiscard]] std::uint32_t first_table(std::uint32_t class_index) const;
  [[nodiscard]] std::uint32_t class_size(std::uint32_t class_index) const;
  /// The most tables that feed a class.
  [[nodiscard]] std::uint32_t largest_class() const;
  /// That any class could have.
  [[nodiscard]] std::uint32_t highest_score() const;
  /// The bits that hold that, and the highest class index.
  [[nodiscard]] unsigned score_bits() const;
  [[nodiscard]] unsigned class_bits() const;

  [[nodiscard]] std::uint32_t pin(std::uint32_t table, unsigned k) const;
  /// Of a plain table. Entry a is bit a.
  [[nodiscard]] std::uint64_t truth_table(std::uint32_t table) const;
  /// The same for one bit of the weights that any table gives a class.
  [[nodiscard]] std::uint64_t truth_table(std::uint32_t table, std::uint32_t class_index,
                                          unsigned bit) const;
  /// Weights, and their counters, are in order of table, then address, then class.
  [[nodiscard]] std::size_t weight_index(std::uint32_t table, unsigned address,
                                         std::uint32_t class_index) const {
    const std::size_t entry = (std::size_t{table} << fan_in()) + address;
    return is_wide() ? entry * class_count() + class_index : entry;
  }
  [[nodiscard]] unsigned weight(std::size_t index) const;
  /// Changes one in `entries`, which are laid out as this network's are.
  void write_weight(std::span<std::uint8_t> entries, std::size_t index, unsigned weight) const;
  /// The entry that `input` selects. It must have `input_bits()` bits, less the offset of a
  /// sliding table's position.
  [[nodiscard]] unsigned address(std::uint32_t table, InputBits input) const;

  /// Scores one row and returns the winning class. It is the reference for `BatchClassifier`, and
  /// the kernel that devices run unless the tables slide.
  Result<std::uint32_t> classify(InputBits input, std::span<std::uint32_t> scores) const;
  /// The same with no checks, for a caller whose sizes are right.
  std::uint32_t vote(const std::uint8_t* input, std::uint32_t* scores) const;

 private:
  friend class CounterOptimiser;

  explicit TableNetwork(const Parts& parts) : parts_(parts) {}

  Parts parts_;
};

}  // namespace polycirc
