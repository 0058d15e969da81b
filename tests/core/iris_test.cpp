// The `eval` rows of Table 4.2 in Paul Wilson's thesis.

#include <algorithm>
#include <array>
#include <cmath>

#include "host/data/dataset.hpp"
#include "polycirc/learn/ascent.hpp"
#include "polycirc/learn/circuit_lens.hpp"
#include "polycirc/learn/xor_loss.hpp"
#include "polycirc/models/eval.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

using Tenths = std::array<long, 4>;

/// The thesis used UCI's copy, which has two rows wrong.
std::vector<Tenths> uci_iris(std::size_t classes) {
  const host::Dataset data = host::load_dataset({project_file("examples/data/iris.csv")});
  std::vector<Tenths> rows(50 * classes);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t f = 0; f < 4; ++f)
      rows[row][f] = std::lround(10 * data.features[f].number(row));
  }
  rows[34] = rows[37] = {49, 31, 15, 1};
  return rows;
}

/// Whether each feature is above the middle of its range.
Bytes encode(const Tenths& row, const std::vector<Tenths>& all) {
  Bytes bits;
  for (std::size_t f = 0; f < 4; ++f) {
    const auto [low, high] = std::ranges::minmax(all, {}, [f](const Tenths& r) { return r[f]; });
    bits.push_back(2 * row[f] > low[f] + high[f] ? 1 : 0);
  }
  return bits;
}

TEST_CASE("reverse derivative ascent on eval gives the thesis's 49/50 and 55/75 on Iris") {
  const auto [classes, expected] = GENERATE(table<unsigned, int>({{2, 49}, {3, 55}}));
  const bool one_hot = GENERATE(false, true);
  const EvalModel<Z2> shape{.inputs = 4, .outputs = one_hot ? classes : classes - 1};
  const auto label_of = [&](std::size_t row) {
    Bytes bits(shape.outputs);
    const std::size_t code = one_hot ? std::size_t{1} << (row / 50) : row / 50;
    for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = ((code >> i) & 1U) != 0 ? 1 : 0;
    return bits;
  };

  HeapArena circuit_memory(shape.bytes_needed());
  const Circuit<Z2> circuit = expect(shape.circuit(circuit_memory));
  HeapArena lens_memory(CircuitLens<Z2>::bytes_needed(circuit));
  Bytes parameters(shape.parameter_count());
  Bytes change(shape.outputs);
  Learner learner(Ascent<Z2>(parameters),
                  expect(CircuitLens<Z2>::create(circuit, parameters.size(), lens_memory)),
                  XorLoss(change));

  const std::vector<Tenths> rows = uci_iris(classes);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (row % 50 < 25) learner.step(encode(rows[row], rows), label_of(row));
  }
  int right = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (row % 50 >= 25 && to_vector(learner.predict(encode(rows[row], rows))) == label_of(row))
      ++right;
  }
  CHECK(right == expected);
}

}  // namespace
}  // namespace polycirc::test
