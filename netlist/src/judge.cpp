#include "judge.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "support.hpp"

namespace polycirc::netlist {
namespace {

void check_labels(const Traces& examples, std::span<const Bus> outputs) {
  if (examples.rows.inputs.empty() || examples.rows.labels.size() != examples.rows.inputs.size())
    throw Error("the examples need a row of inputs, and a label for each.");
  for (const Bits& label : examples.rows.labels) check_width(label, outputs, "a label");
}

SlicedTraces slice_examples(const Clocked& circuit, std::size_t parameter_buses,
                            const Traces& examples) {
  check_labels(examples, circuit.outputs());
  for (const Bits& row : examples.rows.inputs)
    check_width(row, circuit.inputs().subspan(parameter_buses), "a row of inputs");
  return {examples, circuit.has_state()};
}

}  // namespace

void Field::write(double value, Bits& bits) const {
  const double lowest = is_signed ? static_cast<double>(weight(width - 1)) : 0;
  const std::int64_t whole =
      std::llround(std::clamp(value, lowest, lowest + std::ldexp(1, static_cast<int>(width)) - 1));
  for (unsigned bit = 0; bit < width; ++bit)
    bits[first + bit] = static_cast<Z2::Value>((whole >> bit) & 1);
}

std::vector<Field> fields_of(std::span<const Bus> buses, std::span<const Number> numbers) {
  std::vector<Field> fields;
  for (std::size_t first = 0; const Bus& bus : buses) {
    if (const auto number = std::ranges::find(numbers, bus.name, &Number::bus);
        number != numbers.end()) {
      if (bus.width > 32)
        throw Error(
            fmt::format("{} has over 32 bits, so it cannot be a number.", in_quotes(bus.name)));
      fields.push_back({first, bus.width, number->is_signed});
    }
    first += bus.width;
  }
  return fields;
}

std::vector<bool> plain_wires(std::size_t wires, std::span<const Field> fields) {
  std::vector<bool> is_plain(wires, true);
  for (const Field& field : fields)
    std::fill_n(is_plain.begin() + static_cast<std::ptrdiff_t>(field.first), field.width, false);
  return is_plain;
}

Judge::Judge(const Clocked& circuit, std::size_t parameter_buses, const Traces& examples,
             std::span<const Number> numbers)
    : circuit_(circuit),
      examples_(examples),
      sliced_(slice_examples(circuit, parameter_buses, examples)),
      numbers_(fields_of(circuit.outputs(), numbers)),
      is_plain_(plain_wires(total_width(circuit.outputs()), numbers_)) {}

Judge::Verdict Judge::operator()(const Bits& values, const std::vector<bool>& is_held_out) const {
  Verdict verdict;
  sliced_.run(circuit_, values, [&](const SlicedTraces::Clock& clock, std::span<const Word> out) {
    std::array<Word, 2> parts = {};
    for (std::size_t lane = 0; lane < clock.rows.size(); ++lane)
      parts[!is_held_out.empty() && is_held_out[clock.rows[lane]] ? 1 : 0] |= Word{1} << lane;
    for (const auto& [lanes, score] :
         {std::pair{parts[0], &verdict.learnt}, {parts[1], &verdict.held_out}}) {
      Word wrong = 0;
      for (std::size_t i = 0; i < out.size(); ++i) {
        const Word differs = (out[i] ^ clock.labels[i]) & lanes;
        wrong |= differs;
        if (is_plain_[i]) score->error += std::popcount(differs);
      }
      score->rows += static_cast<std::size_t>(std::popcount(lanes));
      score->right += static_cast<std::size_t>(std::popcount(lanes & ~wrong));
      for (; wrong != 0 && !numbers_.empty(); wrong &= wrong - 1) {
        const auto lane = static_cast<std::size_t>(std::countr_zero(wrong));
        for (const Field& number : numbers_) {
          score->error += std::abs(number.read([&](std::size_t i) {
            return (out[i] >> lane) & 1U;
          }) - number.of(examples_.rows.labels[clock.rows[lane]]));
        }
      }
    }
  });
  return verdict;
}

double Judge::work() const {
  const std::size_t each = circuit_.step().circuit().wire_count() + 100 + 1000 * numbers_.size();
  return static_cast<double>(sliced_.clock_count() * each);
}

Score score(const Clocked& circuit, const Traces& examples, std::span<const Number> numbers) {
  return Judge(circuit, 0, examples, numbers)({}, {}).learnt;
}

Score score_by_chance(std::span<const Bus> outputs, const Traces& examples,
                      std::span<const Number> numbers) {
  check_labels(examples, outputs);
  const std::vector<Bits>& labels = examples.rows.labels;
  std::vector<Field> fields = fields_of(outputs, numbers);
  const std::vector<bool> is_plain = plain_wires(total_width(outputs), fields);
  for (std::size_t wire = 0; wire < is_plain.size(); ++wire) {
    if (is_plain[wire]) fields.push_back({wire, 1});
  }
  Score result{.rows = labels.size()};
  Bits medians(is_plain.size());
  for (const Field& field : fields) {
    std::vector<double> values(labels.size());
    std::ranges::transform(labels, values.begin(),
                           [&](const Bits& label) { return field.of(label); });
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    field.write(*middle, medians);
    for (const double value : values) result.error += std::abs(value - *middle);
  }
  result.right = static_cast<std::size_t>(std::ranges::count(labels, medians));
  return result;
}

}  // namespace polycirc::netlist
