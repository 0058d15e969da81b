#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "polycirc/bits/bit_span.hpp"
#include "polycirc/bits/kernel.hpp"
#include "polycirc/learn/vote_losses.hpp"
#include "polycirc/limits.hpp"
#include "polycirc/models/encoder.hpp"
#include "polycirc/models/slide.hpp"
#include "polycirc/models/weight_layout.hpp"

namespace polycirc::detail {

#if defined(__x86_64__)
inline constexpr std::size_t slice_bytes = 64;
#else
inline constexpr std::size_t slice_bytes = 32;
#endif

/// Room for one input bit of as many rows as the widest kernel takes at once.
struct alignas(slice_bytes) Slice {
  std::array<std::uint8_t, slice_bytes> bytes;
};

/// A table as a polynomial in its pins from the third on. Each coefficient is one of the 16
/// functions of the first two pins, named by its own truth table.
struct SlicedTable {
  std::array<std::uint32_t, limits::max_fan_in> pins;
  std::array<std::uint8_t, 1U << (limits::max_fan_in - 2)> coefficients;

  void set_entries(std::uint64_t truth_table);
};

/// An input bit of a network, as a test on the bits of a raw row.
struct SlicedComparison {
  /// The input that it drives.
  std::uint32_t input = 0;
  /// The feature's first byte.
  std::uint32_t position = 0;
  /// As an unsigned number, counted from the type's lowest.
  std::uint32_t threshold = 0;
  std::uint8_t width_bits = 0;
  bool is_signed = false;
  bool tests_equality = false;
};

/// Up to 64 input bits that compare neighbouring bytes of a raw row, each with its own threshold.
struct ByteComparisons {
  static constexpr std::uint32_t unused = ~std::uint32_t{0};

  std::uint32_t position = 0;
  std::array<std::uint8_t, word_bits> thresholds;
  std::array<std::uint32_t, word_bits> inputs;
};

struct SlicedNetwork {
  unsigned fan_in = 0;
  unsigned score_bits = 0;
  std::span<SlicedTable> tables;
  /// Where each class's tables start, and where the last one's end.
  std::span<std::uint32_t> first_tables;
  /// In order of position. Empty unless raw rows are to be classified.
  std::span<SlicedComparison> comparisons;
  /// Scratch: a slice for each input bit, rounded up to a whole word of them.
  std::span<Slice> inputs;

  // For wide tables, which use only the pins of a `SlicedTable`. Otherwise the spans are empty.
  WeightLayout layout;
  std::span<std::uint8_t> entries;
  /// Scratch: each class's score for every row of a slice, and then one row's scores.
  std::span<std::uint32_t> totals;

  Slide slide;
  /// Raw rows take one of these two ways in place of `comparisons`, if it is not empty.
  std::span<ByteComparisons> byte_comparisons = {};
  PlaneEncoder planes = {};
  /// Scratch for them: packed bits for every row of a slice, and one row's planes.
  std::span<Word> packed = {};
  std::span<std::uint8_t> plane_bits = {};
};

/// Rows for a network, packed or raw, and where their results go.
struct Scoring {
  const std::uint8_t* rows = nullptr;
  std::size_t row_count = 0;
  std::size_t row_bytes = 0;
  bool raw = false;
  /// Either may be null.
  std::uint32_t* winners = nullptr;
  std::uint32_t* scores = nullptr;
};

/// The examples that a class has been corrected on since its pins were last reviewed.
struct Lessons {
  /// Lessons are summed in 8 bits.
  static constexpr std::size_t max_count = 127;
  static constexpr std::size_t row_multiple = 32;

  /// A row for each: its input bits times the change to the class's score, then zeros. For wide
  /// tables, a bit that is set is -1.
  const std::int8_t* rows = nullptr;
  std::size_t row_bytes = 0;
  std::size_t count = 0;
  /// The entry that each addressed in the table at hand.
  const std::uint8_t* addresses = nullptr;
};

/// One pin's share of some lessons.
struct CreditUpdate {
  /// The addresses at which setting the pin turns the table on, and those at which it turns it off.
  std::uint64_t rises = 0;
  std::uint64_t falls = 0;
  /// A multiple of `Lessons::row_multiple`, for the input bits from `first_bit` on.
  std::span<std::int16_t> credits;
  std::size_t first_bit = 0;
  /// The credit of the bit that the pin reads, which all are kept relative to.
  std::size_t present = 0;
  std::int16_t floor = 0;
  /// For a wide table, in place of `rises` and `falls`: the pin's change at each lesson.
  const std::int16_t* deltas = nullptr;
};

/// One example's change to the entries of a class's sliding tables.
struct SlidingLesson {
  /// As `stack_rows` leaves them, with seven bytes to spare.
  const std::uint8_t* stacked = nullptr;
  Word block_mask = 0;
  unsigned fan_in = 0;
  std::span<const std::uint32_t> pins;
  std::int16_t* counters = nullptr;
  std::uint8_t* entries = nullptr;
  /// A counter takes the step for each position that met it, but for no more than so many.
  std::int16_t step = 0;
  std::int16_t most_positions = 0;
  std::int16_t counter_limit = 0;
};

/// One pin of a sliding table, and the lessons that its class has had since its last review.
struct SlidingReview {
  static constexpr std::size_t lessons = 512;
  static constexpr std::size_t lesson_bytes = lessons / 8;

  /// For each input bit, its value in every lesson.
  const std::uint8_t* inputs = nullptr;
  /// The lessons that lowered the class.
  const std::uint8_t* lowered = nullptr;
  Slide slide;
  /// The table with that pin held at 0, and at 1.
  std::array<SlicedTable, 2> held;
  /// The pin's candidates lie in a patch of every plane, with this bit at the first one's corner.
  std::uint32_t corner = 0;
  std::uint32_t patch_columns = 0;
  std::uint32_t patch_rows = 0;
  std::span<std::int32_t> credits;
};

/// What a kernel implements. Callers have checked the sizes and deal with padding bits.
struct KernelFunctions {
  std::string_view name;
  std::size_t (*popcount)(std::span<const Word> words);
  void (*bit_and)(const Word* a, const Word* b, std::span<Word> out);
  void (*bit_xor)(const Word* a, const Word* b, std::span<Word> out);
  void (*transpose)(ConstBitMatrix in, BitMatrix out);
  void (*count_columns)(ConstBitMatrix in, BitMatrix planes);
  /// Writes bit i of `words` from the low bit of byte i, for a multiple of 64 bytes.
  void (*pack)(std::span<const std::uint8_t> bytes, Word* words);
  void (*score)(const SlicedNetwork& network, const Scoring& job);
  /// Adds the lessons' reverse derivative to the credits, and returns the highest.
  std::int16_t (*add_credits)(const Lessons& lessons, const CreditUpdate& update);

  void (*teach_sliding)(const SlidingLesson& lesson);
  /// Adds the lessons' reverse derivative to the credits, and one more constant to them all.
  void (*review_sliding)(const SlidingReview& review);

  static const KernelFunctions& of(Kernel kernel) { return *kernel.functions_; }
  [[nodiscard]] Kernel kernel() const { return Kernel(*this); }
};

extern const KernelFunctions portable32_kernel;
extern const KernelFunctions portable64_kernel;
#if defined(__x86_64__)
extern const KernelFunctions avx2_kernel;
/// The first processors with AVX-512 have no instruction that counts ones.
extern const KernelFunctions avx512_kernel;
extern const KernelFunctions counting_avx512_kernel;
void teach_sliding_by_counts(const SlidingLesson& lesson);
void review_sliding_by_counts(const SlidingReview& review);
#elif defined(__aarch64__)
extern const KernelFunctions neon_kernel;
#endif

}  // namespace polycirc::detail
