#include "probe.hpp"

#include <utility>

#include "polycirc/models/sliding.hpp"
#include "polycirc/models/table_lens.hpp"
#include "support/error.hpp"

namespace polycirc::host {

Probe::Probe(const Model& model, Row row)
    : model_(model),
      row_(row.begin(), row.end()),
      codes_(codes_of(model)),
      bits_of_(model.feature_count()),
      input_(model.encoder().bit_count()),
      scores_(model.class_count()) {
  expect(model.encoder().encode(row, input_));
  for (std::uint32_t index = 0; index < input_.size(); ++index) {
    const EncodedBit rule = model.encoder().bit(index);
    bits_of_[code_read_by(rule, codes_)].push_back({index, rule});
    if (rule.minus)
      bits_of_[code_read_by({.position = *rule.minus}, codes_)].push_back({index, rule});
  }
}

std::vector<Probe::Bit> Probe::bits_of(std::uint32_t feature) const {
  std::vector<Bit> bits;
  for (Bit bit : bits_of_[feature]) {
    EncodedBit& rule = bit.rule;
    if (const std::optional<std::uint32_t> minus = std::exchange(rule.minus, std::nullopt)) {
      bit.is_inverse = *minus == codes_[feature].position;
      rule.threshold = bit.is_inverse
                           ? read_feature(row_, rule.position, rule.type) - rule.threshold - 1
                           : read_feature(row_, *minus, rule.type) + rule.threshold;
      if (*minus == rule.position || rule.threshold < lowest(rule.type) ||
          rule.threshold >= highest(rule.type))
        continue;
      rule.position = codes_[feature].position;
    }
    bits.push_back(bit);
  }
  return bits;
}

std::int64_t Probe::code(std::uint32_t feature) const {
  return read_feature(row_, codes_[feature].position, model_.feature(feature).type);
}

void Probe::set_code(std::uint32_t feature, std::int64_t code) {
  write_feature(row_, codes_[feature].position, model_.feature(feature).type, code);
  for (const Bit& bit : bits_of_[feature]) input_[bit.index] = bit.rule(row_) ? 1 : 0;
}

std::span<const std::uint32_t> Probe::scores() {
  std::vector<std::uint8_t> bits = input_;
  classify_in_place(model_.network(), bits, scores_);
  return scores_;
}

std::vector<std::int32_t> Probe::slopes(std::uint32_t leader, std::uint32_t rival) {
  std::vector<std::int32_t> slopes(input_.size());
  TableLens lens(scores_, slopes);
  lens.get(model_.network(), input_);
  lens.put(model_.network(), input_, {.raised = leader, .lowered = rival});
  return slopes;
}

}  // namespace polycirc::host
