#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "polycirc/stages/pipeline.hpp"

// The stage that checks each code against its normal range. No sum of votes can promise to notice
// one wild value, and this does. A row that fails is an anomaly, or to a classifier unknown. Its
// scores are left as they are.
//
// Here every code is counted from its type's lowest. `Watch` and `Extremes` are also the records of
// the model file.

namespace polycirc {

/// From `least` to `most`, with both included. It starts empty.
struct Extremes {
  std::uint32_t least = ~std::uint32_t{0};
  std::uint32_t most = 0;

  [[nodiscard]] constexpr bool is_empty() const { return least > most; }
  [[nodiscard]] constexpr bool holds(std::uint32_t code) const {
    return least <= code && code <= most;
  }
  friend constexpr bool operator==(const Extremes&, const Extremes&) = default;
};

/// One code that is checked.
struct Watch {
  /// How far beyond the extremes of normal rows it may go.
  enum class Sort : std::uint8_t {
    /// As far again as they lie apart, or by the tolerance if that is more.
    number,
    /// The same upward, but down to a quarter. So a channel that sticks, at 0, is outside.
    strength,
    /// Not at all.
    category,
  };

  /// In the encoder's row.
  std::uint32_t position = 0;
  std::uint32_t tolerance = 0;
  FeatureType type = FeatureType::u8;
  Sort sort = Sort::number;
  /// 1 if the type's highest code is a missing value, which always passes.
  std::uint16_t may_be_missing = 0;

  [[nodiscard]] std::uint32_t code_in(Row codes) const;
  /// The highest code that is a value.
  [[nodiscard]] constexpr std::uint32_t top() const {
    return (~std::uint32_t{0} >> (32 - 8 * size_bytes(type))) - may_be_missing;
  }
  /// The values that pass, if normal rows have had those extremes. With none, all do. A value that
  /// saturates may be any distance out, so an end of the type passes only if a normal row had it.
  [[nodiscard]] Extremes range(Extremes normal) const;
  [[nodiscard]] bool passes(std::uint32_t code, Extremes normal) const {
    return code > top() || range(normal).holds(code);
  }
  /// The extremes after a lesson. It takes them at most just outside the range, so a glitch does
  /// little harm, while a true change is followed in a few lessons.
  [[nodiscard]] Extremes widened(Extremes normal, std::uint32_t code) const;
  /// Zero within the extremes. Beyond them it gains one for each doubling of the distance, and is
  /// over `edge` if the code does not pass.
  [[nodiscard]] unsigned oddness(std::uint32_t code, Extremes normal) const;
  static constexpr unsigned edge = 32;
};

/// A view of a model's bytes.
struct Ranges {
  static constexpr std::string_view tag = "RNGE";

  std::span<const Watch> watches;
  /// Those of normal rows, for each watch. A learner has its own.
  std::span<const Extremes> extremes;

  /// A model's, which are none if it lacks this stage.
  static Ranges of(const Pipeline& model) { return in(model.section(tag)); }
  /// The section is the watches, and then their extremes.
  static Ranges in(std::span<const std::uint8_t> section);

  /// These take what the encoder reads, as from `Runner::codes_of`.
  [[nodiscard]] bool pass(Row codes) const;
  /// The first of the watches with the most `oddness`, if any has some.
  [[nodiscard]] std::optional<std::uint32_t> oddest(Row codes) const;
};

}  // namespace polycirc
