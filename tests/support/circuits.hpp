#pragma once

#include <vector>

#include "host/support/error.hpp"
#include "polycirc/circuit/evaluate.hpp"

namespace polycirc::test {

template <class S>
using Values = std::vector<typename S::Value>;

template <class S>
Values<S> run(const Circuit<S>& circuit, const Values<S>& inputs) {
  Values<S> outputs(circuit.output_count());
  Values<S> wires(circuit.wire_count());
  host::expect(evaluate(circuit, inputs, outputs, wires));
  return outputs;
}

template <class T>
std::vector<T> joined(std::vector<T> first, const std::vector<T>& second) {
  for (const T& item : second) first.push_back(item);
  return first;
}

}  // namespace polycirc::test
