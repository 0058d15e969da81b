#include "sliced_traces.hpp"

#include <algorithm>

#include "polycirc/circuit/evaluate.hpp"
#include "support.hpp"

namespace polycirc::netlist {
namespace {

std::vector<Word> side_by_side(const std::vector<Bits>& all, std::span<const std::size_t> rows) {
  std::vector<Word> words(all.empty() ? 0 : all[0].size());
  for (std::size_t lane = 0; lane < rows.size(); ++lane) {
    for (std::size_t i = 0; i < words.size(); ++i) words[i] |= Word{all[rows[lane]][i]} << lane;
  }
  return words;
}

}  // namespace

std::vector<RowRun> runs_of(const Traces& traces, bool has_state) {
  if (!std::ranges::is_sorted(traces.starts)) throw Error("the starts of traces must rise.");
  std::vector<RowRun> runs;
  for (std::size_t row = 0; row < traces.rows.inputs.size(); ++row) {
    if (row == 0 || !has_state || std::ranges::binary_search(traces.starts, row))
      runs.push_back({row, 0});
    ++runs.back().size;
  }
  return runs;
}

SlicedTraces::SlicedTraces(const Traces& traces, bool has_state) {
  std::vector<RowRun> runs = runs_of(traces, has_state);
  std::ranges::stable_sort(runs, std::greater(), &RowRun::size);
  for (std::size_t first = 0; first < runs.size(); first += word_bits) {
    const auto lanes = std::span(runs).subspan(first, std::min(word_bits, runs.size() - first));
    for (std::size_t t = 0; t < lanes[0].size; ++t) {
      Clock& clock = clocks_.emplace_back(Clock{.is_first = t == 0});
      for (const RowRun& run : lanes) {
        if (t < run.size) clock.rows.push_back(run.first + t);
      }
      clock.inputs = side_by_side(traces.rows.inputs, clock.rows);
      clock.labels = side_by_side(traces.rows.labels, clock.rows);
    }
  }
}

void SlicedTraces::run(
    const Clocked& circuit, const Bits& values,
    const std::function<void(const Clock&, std::span<const Word>)>& visit) const {
  const Circuit<Z2>& step = circuit.step().circuit();
  const auto in_every_lane = [](Z2::Value bit) { return Word{0} - bit; };
  std::vector<Word> in(step.input_count());
  std::vector<Word> out(step.output_count());
  std::vector<Word> wires(step.wire_count());
  const auto after_values = std::ranges::transform(values, in.begin(), in_every_lane).out;
  const std::span state = std::span(in).last(circuit.initial_state().size());
  for (const Clock& clock : clocks_) {
    if (clock.is_first)
      std::ranges::transform(circuit.initial_state(), state.begin(), in_every_lane);
    std::ranges::copy(clock.inputs, after_values);
    if (const Status status = evaluate_sliced<Word>(step, in, out, wires); status != Status::ok)
      refuse(status);
    std::ranges::copy(std::span(out).last(state.size()), state.begin());
    visit(clock, std::span(out).first(out.size() - state.size()));
  }
}

}  // namespace polycirc::netlist
