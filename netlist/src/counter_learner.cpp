#include "counter_learner.hpp"

namespace polycirc::netlist {

CounterLearner::CounterLearner(const Circuit<Z2>& circuit, std::size_t parameter_count)
    : lifted_(Cones(circuit)),
      memory_(CircuitLens<Integers>::bytes_needed(lifted_.circuit())),
      lens_(checked(CircuitLens<Integers>::create(lifted_.circuit(), parameter_count, memory_))),
      parameters_(parameter_count),
      bytes_(parameter_count),
      counters_(parameters_, bytes_, CounterFormat(counter_bits)) {}

void CounterLearner::start_from(const Bits& values) {
  std::ranges::copy(values, parameters_.begin());
  counters_.restart();
}

Bits CounterLearner::learn(const Bits& inputs, const Bits& label, std::span<Z2::Value> values) {
  using Values = std::vector<Integers::Value>;
  const auto as_bit = [](Integers::Value value) { return static_cast<Z2::Value>(value); };
  const Values point(inputs.begin(), inputs.end());
  Bits prediction(label.size());
  std::ranges::transform(lens_.get(counters_.get(), point), prediction.begin(), as_bit);

  Values pushes(label.size());
  for (std::size_t i = 0; i < label.size(); ++i) {
    const int push = prediction[i] == label[i] ? right_push : wrong_push;
    pushes[i] = label[i] != 0 ? push : -push;
  }
  static_assert(change_bits == 16);
  Values changes(parameters_.size());
  std::ranges::transform(lens_.put(counters_.get(), point, pushes).parameters, changes.begin(),
                         [](Integers::Value change) { return static_cast<std::int16_t>(change); });
  counters_.put(std::span<const Integers::Value>(changes));
  std::ranges::transform(parameters_, values.begin(), as_bit);
  return prediction;
}

}  // namespace polycirc::netlist
