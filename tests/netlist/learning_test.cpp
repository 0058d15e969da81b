// Circuits over other rings than Z2, their optimisers, and circuits with a state.

#include <fmt/format.h>

#include "netlist/src/relaxation.hpp"
#include "polycirc/netlist/blif.hpp"
#include "polycirc/netlist/trainable.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/netlists.hpp"

namespace polycirc::test {
namespace {

using netlist::Bits;
using netlist::Clocked;
using netlist::Traces;

const std::vector<std::string> just_p = {"p"};

/// Labels random rows by the circuit with these values, in traces of so many clocks.
Traces taught_by(const Clocked& circuit, const Bits& values, std::size_t rows,
                 std::size_t clocks = 1) {
  const Clocked teacher = circuit.frozen(just_p, values);
  Traces traces{{random_rows(rows, total_width(teacher.inputs())), {}}};
  for (std::size_t start = clocks; start < rows; start += clocks) traces.starts.push_back(start);
  traces.rows.labels = teacher.evaluate(traces);
  return traces;
}

/// Two tables of two inputs feed a third.
Clocked two_layers() {
  std::string text = ".inputs x[0] x[1] x[2] x[3]\n.outputs y\n";
  for (int i = 0; i < 12; ++i) text += fmt::format(".inputs p[{}]\n", i);
  for (int first = 0; const char* pins : {"x[0] x[1] a", "x[2] x[3] b", "a b y"}) {
    text +=
        fmt::format(".names p[{}] p[{}] p[{}] p[{}] {}\n1---00 1\n-1--10 1\n--1-01 1\n---111 1\n",
                    first, first + 1, first + 2, first + 3, pins);
    first += 4;
  }
  return netlist::parse_blif(text + ".end\n", "layers");
}

/// An automaton of two states, whose next state is the entry of p at its state and x.
Clocked two_states() {
  return netlist::parse_clocked_blif(
      ".inputs clock p[0] p[1] p[2] p[3] x\n.outputs y\n.latch d y re clock 1\n"
      ".names p[0] p[1] p[2] p[3] x y d\n1---00 1\n-1--10 1\n--1-01 1\n---111 1\n.end\n",
      "automaton");
}

/// y = x > p, from the lowest bit up.
Clocked threshold() {
  std::string text = ".outputs y\n.names c0\n.conn c8 y\n";
  for (int i = 0; i < 8; ++i)
    text += fmt::format(
        ".inputs p[{0}] x[{0}]\n.names x[{0}] p[{0}] c{0} c{1}\n10- 1\n1-1 1\n-01 1\n", i, i + 1);
  return netlist::parse_blif(text + ".end\n", "threshold");
}

TEST_CASE("over the integers a netlist keeps its function, and a table's derivative is its flips") {
  const bool is_tables = GENERATE(false, true);
  const netlist::Netlist f = is_tables ? two_layers().step() : random_netlist(1, Generators::all);
  const netlist::Lifted<Integers> lifted{netlist::Cones(f.circuit())};
  HeapArena memory(CircuitLens<Integers>::bytes_needed(lifted.circuit()));
  auto lens = expect(CircuitLens<Integers>::create(lifted.circuit(), 0, memory));
  for (Bits row : random_rows(30, f.circuit().input_count())) {
    const std::vector<Integers::Value> point(row.begin(), row.end());
    const Bits outputs = f.evaluate({&row, 1})[0];
    REQUIRE(std::ranges::equal(lens.get({}, point), outputs));
    if (!is_tables) continue;
    const auto changes = lens.put({}, point, std::array<Integers::Value, 1>{1}).input;
    for (std::size_t i = 0; i < row.size(); ++i) {
      std::array held = {row, row};
      held[0][i] = 0;
      held[1][i] = 1;
      const std::vector<Bits> ends = f.evaluate(held);
      REQUIRE(changes[i] == ends[1][0] - ends[0][0]);
    }
  }
}

TEST_CASE("the gradient through a trace's clocks is that of its squared error") {
  const Clocked circuit = two_states();
  const Traces traces = taught_by(circuit, {0, 1, 1, 0}, 13, 5);
  const auto error_at = [&](std::array<float, 4> p) {
    double error = 0;
    double y = 1;
    for (std::size_t row = 0; row < 13; ++row) {
      if (row % 5 == 0) y = 1;
      error += (y - traces.rows.labels[row][0]) * (y - traces.rows.labels[row][0]) / 2;
      const std::size_t x = traces.rows.inputs[row][0];
      y = (1 - y) * p.at(x) + y * p.at(2 + x);
    }
    return error;
  };
  const std::array point = {0.2F, 0.7F, 0.4F, 0.9F};
  std::array<float, 4> gradient = {};
  netlist::Relaxation(circuit, 4, traces, {})
      .add_gradient(point, std::array<std::size_t, 3>{2, 0, 1}, {}, gradient);
  for (std::size_t i = 0; i < 4; ++i) {
    std::array ends = {point, point};
    ends[0].at(i) -= 0.001F;
    ends[1].at(i) += 0.001F;
    CHECK(gradient.at(i) == Approx((error_at(ends[1]) - error_at(ends[0])) / 0.002).margin(0.002));
  }
}

TEST_CASE("adam learns two layers, and an automaton from one long trace") {
  const std::uint64_t seed = GENERATE(1U, 2U, 3U);
  const Traces rows = taught_by(two_layers(), {0, 1, 1, 0, 1, 0, 0, 0, 0, 1, 1, 0}, 80);
  const netlist::Fit layers = fit_by_adam(two_layers(), just_p, rows, {.seed = seed, .epochs = 40});
  CHECK((layers.score.right == 80 && layers.validation.value().rows == 16));
  CHECK(score(two_layers().frozen(just_p, layers.values), rows).error == 0);

  const Bits parity = {0, 1, 1, 0};
  const Traces trace = taught_by(two_states(), parity, 100, 100);
  CHECK(fit_by_adam(two_states(), just_p, trace, {.seed = seed, .epochs = 5}).values == parity);
}

TEST_CASE("counters and adam find a threshold through noise") {
  const Traces clean = taught_by(threshold(), {0, 1, 1, 0, 1, 0, 0, 1}, 300);
  Traces noisy = clean;
  for (std::size_t row = 0; row < 300; row += 20) noisy.rows.labels[row][0] ^= 1U;
  netlist::Trainable learner(threshold().step(), just_p, netlist::Rule::counter);
  for (std::size_t step = 0; step < 3000; ++step)
    learner.learn(noisy.rows.inputs[step % 300], noisy.rows.labels[step % 300]);
  CHECK(score(learner.frozen(), clean).accuracy() >= 0.97);
  CHECK(learner.memory().size() == 64);
  CHECK(learner.id() != netlist::Trainable(threshold().step(), just_p).id());

  // With no descent at all, steps of the number carry it over the cliff from 127 to 128.
  netlist::AdamOptions options{.epochs = 0, .starts = 1, .first_values = {1, 1, 1, 1, 1, 1, 1, 0}};
  const auto accuracy = [&] {
    return score(
               threshold().frozen(just_p, fit_by_adam(threshold(), just_p, noisy, options).values),
               clean)
        .accuracy();
  };
  CHECK(accuracy() < 0.95);
  options.numbers = {{"p"}};
  CHECK(accuracy() >= 0.97);
  CHECK(fit_by_adam(threshold(), just_p, noisy, {.epochs = 10, .starts = 3}).score.right >= 283);
  options.numbers = {{"x"}};
  CHECK_THROWS_WITH(accuracy(), Contains("no parameter or output"));
}

TEST_CASE("a number's error is its distance, with its sign or without") {
  const Clocked wires = netlist::parse_blif(
      ".inputs x[0] x[1] x[2]\n.outputs y[0] y[1] y[2]\n.conn x[0] y[0]\n.conn x[1] y[1]\n.conn "
      "x[2] y[2]\n.end\n",
      "wires");
  const Traces rows =
      parse_traces("011 100\n111 111\n001 001\n", "rows", wires.inputs(), wires.outputs());
  using Numbers = std::vector<netlist::Number>;
  CHECK(score(wires, rows).error == 3);
  CHECK(score(wires, rows, Numbers{{"y"}}).error == 1);
  CHECK(score(wires, rows, Numbers{{"y", true}}).error == 7);
  CHECK(score_by_chance(wires.outputs(), rows, Numbers{{"y", true}}).error == 5);
}

TEST_CASE("traces of any lengths run as the unrolled circuit does, also after BLIF is written") {
  const Clocked circuit = netlist::parse_clocked_blif(to_blif(two_states()), "again");
  CHECK((circuit.clock() == "clock" && circuit.initial_state() == Bits{1}));
  const Clocked parity = circuit.frozen(just_p, {0, 1, 1, 0});
  const Traces traces =
      parse_traces("1\n\n\n0\n# no break\n1\n1\n \n1\n0\n", "traces", parity.inputs());
  CHECK(parity.evaluate(traces) == std::vector<Bits>{{1}, {1}, {1}, {0}, {1}, {0}});
  const netlist::Netlist unrolled = circuit.unroll(3, just_p);
  CHECK(format_buses(unrolled.inputs()) == "p[3:0] x_t0 x_t1 x_t2");
  CHECK(unrolled.evaluate(std::vector<Bits>{{0, 1, 1, 0, 0, 1, 1}})[0] == Bits{1, 1, 0});
}

TEST_CASE("a state that cannot be stepped by one clock is refused, with its line") {
  const auto [lines, message] = GENERATE(table<std::string, std::string>(
      {{".latch a y ah c", "line 3: a latch that follows a level"},
       {".latch a y re c 7", "line 3: .latch takes"},
       {".latch a q re c\n.latch q y fe c", "line 4: this flip-flop has another clock"},
       {".names a c g\n11 1\n.latch a y re g", "line 5: the clock \"g\" is not an input"},
       {".latch a q re c\n.names q c y\n11 1", "line 4: the clock \"c\" is used as data"},
       {".latch nowhere y re c", "line 3: the net \"nowhere\" is undriven"},
       {".subckt $_DLATCH_P_ E=c D=a Q=y", "is a latch"},
       {".subckt $_DFFE_PP_ C=c D=a Q=y", "lacks its pin E"}}));
  CHECK_THROWS_WITH(
      netlist::parse_clocked_blif(".inputs a c\n.outputs y\n" + lines + "\n.end\n", "f"),
      Contains(message));
}

}  // namespace
}  // namespace polycirc::test
