#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/bits/bit_span.hpp"
#include "polycirc/models/wiring_optimiser.hpp"

namespace polycirc {

namespace detail {
struct Slice;
}

/// What `WiringOptimiser` is to tables that stay where they are, for tables that slide.
///
/// An entry's change is the number of positions that met it. That is clipped, or the background
/// would swamp all else. Each table has a square patch of the planes, drawn at random, within which
/// its pins move. Their credits take the exact reverse derivative, at the entries that the table
/// had before the lessons under review. Every kernel gives the same network.
class SlidingOptimiser {
 public:
  struct Settings {
    Slide slide;
    std::uint32_t planes = 1;
    std::uint32_t classes = 0;
    std::uint32_t tables_per_class = 0;
    unsigned fan_in = limits::max_fan_in;
    /// These two are as in `WiringOptimiser::Settings`.
    std::uint64_t seed = 0;
    std::uint32_t first_table = 0;
    std::uint32_t patch_side = 11;
    /// Reviews take most of the time, so each may take only so many of a table's pins, in turn.
    unsigned reviewed_pins = limits::max_fan_in;
    /// The credit by which a bit must lead the present one.
    std::uint32_t move_lead = 100;
  };

  /// The changes that a class takes between reviews.
  static constexpr std::uint32_t review_period = 512;
  /// The most that one example changes an entry by, in steps.
  static constexpr int most_positions = 4;

  static Result<std::size_t> bytes_needed(const Settings& settings);
  static Result<SlidingOptimiser> create(const Settings& settings, Kernel kernel, Arena& arena);

  [[nodiscard]] const TableNetwork& get() const { return network_; }
  void put(const NetworkChange& change);

  /// These four are as in `WiringOptimiser`.
  void set_step(int step);
  void freeze_wiring() { frozen_ = true; }
  [[nodiscard]] std::span<const std::int16_t> counters() const { return storage_.counters; }
  [[nodiscard]] int credit(std::uint32_t table, unsigned k, std::uint32_t bit) const;

 private:
  /// The bits that a table's pins may choose, numbered by plane, then line, then column.
  struct Patch {
    Slide slide;
    std::uint32_t columns = 0;
    std::uint32_t rows = 0;
    std::uint32_t size = 0;

    [[nodiscard]] std::uint32_t bit(std::uint32_t corner, std::uint32_t candidate) const;
    /// It is `size` for a bit outside the patch.
    [[nodiscard]] std::uint32_t candidate(std::uint32_t corner, std::uint32_t bit) const;
  };

  struct Storage {
    Patch patch;
    std::span<std::uint32_t> class_ends;
    std::span<std::uint32_t> pins;
    std::span<std::uint8_t> entries;
    std::span<std::int16_t> counters;
    std::span<std::uint32_t> corners;  // for each table
    std::span<std::uint64_t> unlearnt_tables;
    std::span<std::int32_t> credits;
    // For each class: all its lessons so far, and those that are waiting for a review.
    std::span<std::uint64_t> lesson_counts;
    std::span<Word> lesson_rows;
    std::span<std::uint8_t> lowered;
    // Scratch.
    std::span<std::uint8_t> stacked;
    std::span<detail::Slice> sliced_lessons;
  };

  SlidingOptimiser(const Settings& settings, Kernel kernel, const Storage& storage,
                   const TableNetwork& network)
      : settings_(settings), kernel_(kernel), storage_(storage), network_(network) {}

  static Storage allocate(const Settings& settings, Arena& arena);
  static void draw_tables(const Settings& settings, const Storage& storage);
  [[nodiscard]] BitMatrix lessons_of(std::uint32_t class_index) const;
  void teach(std::uint32_t class_index, int delta, InputBits input);
  void review(std::uint32_t class_index);
  void move_pin(std::uint32_t table, unsigned k, std::span<std::int32_t> credits);

  Settings settings_;
  Kernel kernel_;
  Storage storage_;
  TableNetwork network_;
  int step_ = WiringOptimiser::full_step;
  bool frozen_ = false;
};

}  // namespace polycirc
