#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "polycirc/image/model.hpp"
#include "stages/description.hpp"

namespace polycirc::host {

/// A row whose features can be changed, with what a model makes of it.
class Probe {
 public:
  /// An input bit, as a rule for one feature while the others stay as they are.
  struct Bit {
    std::uint32_t index = 0;
    EncodedBit rule;
    /// The bit is set where the rule does not hold.
    bool is_inverse = false;

    /// What it gains when the feature crosses the rule to reach `code`.
    [[nodiscard]] std::int32_t gain_at(std::int64_t code,
                                       std::span<const std::int32_t> slopes) const {
      return rule.holds_at(code) != is_inverse ? slopes[index] : -slopes[index];
    }
  };

  /// `model` must outlive it, and start at its encoder.
  Probe(const Model& model, Row row);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] Row row() const { return row_; }
  /// Those of the network's input bits that read a feature.
  [[nodiscard]] std::vector<Bit> bits_of(std::uint32_t feature) const;

  [[nodiscard]] std::int64_t code(std::uint32_t feature) const;
  void set_code(std::uint32_t feature, std::int64_t code);

  /// They last until the next call.
  std::span<const std::uint32_t> scores();
  /// The reverse derivative, at each input bit, of one class's lead over another.
  std::vector<std::int32_t> slopes(std::uint32_t leader, std::uint32_t rival);

 private:
  const Model& model_;
  std::vector<std::uint8_t> row_;
  std::vector<Code> codes_;
  /// With their rules as the encoder has them.
  std::vector<std::vector<Bit>> bits_of_;
  std::vector<std::uint8_t> input_;
  std::vector<std::uint32_t> scores_;
};

/// New codes, by feature.
using CodeEdits = std::vector<std::pair<std::uint32_t, std::int64_t>>;

/// A few edits, each as slight as it can be, after which the probe's class is another. It heads for
/// each of `rivals` in turn and keeps the best. Empty if it finds none.
CodeEdits find_flip(Probe& probe, std::span<const std::uint32_t> rivals);

}  // namespace polycirc::host
