#include <numeric>

#include "bench/circuits/adders.hpp"
#include "polycirc/circuit/compose.hpp"
#include "polycirc/circuit/forward_derivative.hpp"
#include "polycirc/circuit/reverse.hpp"
#include "polycirc/circuit/simplify.hpp"
#include "polycirc/diagram/adapters.hpp"
#include "polycirc/diagram/har.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/circuits.hpp"

namespace polycirc::test {
namespace {

using Types = std::vector<WireType>;
using Names = std::vector<std::string>;
constexpr WireType egg{1};
constexpr WireType yolk{2};
constexpr WireType white{3};

/// A signature that has nothing to do with circuits.
struct Kitchen {
  enum class Box : std::uint8_t { lay, crack, whisk, eat };

  static std::uint32_t source_count(Box box) { return std::array{0U, 1U, 2U, 1U}[number(box)]; }
  static std::uint32_t target_count(Box box) { return std::array{1U, 2U, 1U, 0U}[number(box)]; }
  static WireType source_type(Box box, std::uint32_t port) {
    return box == Box::whisk ? std::array{yolk, white}[port] : egg;
  }
  static WireType target_type(Box box, std::uint32_t port) {
    return box == Box::crack ? std::array{yolk, white}[port] : egg;
  }
  static std::size_t number(Box box) { return static_cast<std::size_t>(box); }
  friend bool operator==(Kitchen, Kitchen) = default;
};

/// The term that each output stands for, then those that end in a box with no target, sorted.
/// It does not depend on the order of boxes or wires.
Names meaning(const Diagram<Kitchen>& diagram) {
  Names wires;
  for (const WireType type : diagram.input_types()) {
    wires.push_back(fmt::format("x{}:{}", wires.size(), type.id));
  }
  Names ended;
  diagram.for_each_box([&](Kitchen::Box box, std::span<const Wire> sources, Targets targets) {
    std::string term = fmt::format("{}(", Kitchen::number(box));
    for (const Wire wire : sources) term += wires.at(wire.index) + ",";
    for (std::uint32_t i = 0; i < targets.count; ++i)
      wires.push_back(fmt::format("{}){}", term, i));
    if (targets.count == 0) ended.push_back(term);
  });
  Names outputs;
  for (std::size_t i = 0; i < diagram.outputs().size(); ++i) {
    outputs.push_back(
        fmt::format("{}:{}", wires.at(diagram.outputs()[i].index), diagram.output_types()[i].id));
  }
  std::sort(ended.begin(), ended.end());
  return joined(outputs, ended);
}

struct Cook {
  using Dish = Diagram<Kitchen>;

  Dish random_dish(std::span<const WireType> inputs) {
    DiagramBuilder<Kitchen> builder({}, {inputs.size(), 12, 24, 60}, arena);
    std::vector<std::pair<Wire, WireType>> open;
    for (const WireType type : inputs) open.emplace_back(builder.input(type), type);
    for (int attempt = 0; attempt < 12; ++attempt) {
      const auto box = static_cast<Kitchen::Box>(random.below(4));
      random.shuffle(std::span(open));
      const std::uint32_t sources = Kitchen::source_count(box);
      bool fits = open.size() >= sources;
      for (std::uint32_t i = 0; fits && i < sources; ++i) {
        fits = open[i].second == Kitchen::source_type(box, i);
      }
      if (!fits) continue;
      const Targets targets = builder.add(box, [&](std::uint32_t i) { return open[i].first; });
      open.erase(open.begin(), open.begin() + sources);
      for (std::uint32_t i = 0; i < targets.count; ++i) {
        open.emplace_back(targets[i], Kitchen::target_type(box, i));
      }
    }
    for (const auto& end : open) builder.output(end.first);
    return expect(builder.finish());
  }

  Dish then(const Dish& f, const Dish& g) { return expect(compose(f, g, arena)); }
  Dish beside(const Dish& f, const Dish& g) { return expect(tensor(f, g, arena)); }
  Dish wires(std::span<const WireType> types) { return expect(identity(Kitchen(), types, arena)); }
  Dish cross(std::span<const WireType> a, std::span<const WireType> b) {
    return expect(symmetry(Kitchen(), a, b, arena));
  }

  Random random{1};
  HeapArena arena{ample_bytes};
};

TEST_CASE("diagrams keep the laws of a symmetric monoidal category") {
  Cook c{Random(GENERATE(range(0U, 30U)))};
  const auto f = c.random_dish(Types{egg, yolk, white});
  const auto g = c.random_dish(f.output_types());
  const auto h = c.random_dish(Types{white, egg});
  const auto k = c.random_dish(h.output_types());
  const auto last = c.random_dish(g.output_types());

  CHECK(meaning(c.then(c.then(f, g), last)) == meaning(c.then(f, c.then(g, last))));
  CHECK(meaning(c.then(c.wires(f.input_types()), c.then(f, c.wires(f.output_types())))) ==
        meaning(f));
  CHECK(meaning(c.beside(c.beside(f, g), h)) == meaning(c.beside(f, c.beside(g, h))));
  CHECK(meaning(c.beside(Diagram<Kitchen>(), f)) == meaning(f));
  CHECK(meaning(c.then(c.beside(f, h), c.beside(g, k))) ==
        meaning(c.beside(c.then(f, g), c.then(h, k))));
  CHECK(meaning(c.then(c.beside(f, h), c.cross(f.output_types(), h.output_types()))) ==
        meaning(c.then(c.cross(f.input_types(), h.input_types()), c.beside(h, f))));
  CHECK(meaning(c.beside(f, h)) != meaning(c.beside(h, f)));
  CHECK(
      !expect(validate(expect(to_har(c.then(c.beside(f, h), c.beside(g, k)), c.arena)), c.arena)));
}

TEST_CASE("wires must be used once each, at their own types") {
  Cook c;
  using Box = Kitchen::Box;
  const auto status_of = [&](auto recipe) {
    DiagramBuilder<Kitchen> b({}, {1, 2, 3, 2}, c.arena);
    recipe(b, b.add(Box::crack, {b.input(egg)}));
    return b.finish().status();
  };
  CHECK(status_of([](auto& b, Targets t) {
          b.output(b.add(Box::whisk, {t[0], t[1]})[0]);
        }) == Status::ok);
  CHECK(status_of([](auto& b, Targets t) {
          b.output(b.add(Box::whisk, {t[1], t[0]})[0]);
        }) == Status::invalid_argument);
  CHECK(status_of([](auto& b, Targets t) { b.output(t[0]); }) == Status::invalid_argument);
  CHECK(status_of([](auto& b, Targets t) { b.output(t[0]), b.output(t[0]); }) ==
        Status::invalid_argument);
  CHECK(status_of([](auto& b, Targets t) { b.output(t[0]), b.output(t[9]); }) ==
        Status::invalid_argument);
  CHECK(status_of([](auto& b, Targets t) { b.add(Box::whisk, {t[0]}); }) == Status::size_mismatch);

  HeapArena exact(DiagramBuilder<Kitchen>::bytes_needed(singleton_size(Kitchen(), Box::crack)));
  const auto crack = expect(singleton(Kitchen(), Box::crack, exact));
  CHECK(compose(crack, crack, c.arena).status() == Status::size_mismatch);
  CHECK(compose(crack, c.wires(Types{white, yolk}), c.arena).status() == Status::invalid_argument);
  CHECK(tensor(crack, crack, exact).status() == Status::out_of_memory);
}

/// A Har that can be changed.
struct LooseHar {
  [[nodiscard]] Har<Kitchen> view() const {
    return {{}, nodes, edges, left, right, inputs, outputs};
  }

  std::vector<HarNode<Kitchen>> nodes;
  std::vector<HarEdge> edges;
  Numbers left;
  Numbers right;
  std::uint32_t inputs = 0;
  std::uint32_t outputs = 0;
};

TEST_CASE("a Har means the same with its nodes in any order") {
  Cook c{Random(GENERATE(range(0U, 30U)))};
  const auto first = c.random_dish(Types{egg, yolk, white});
  const auto dish = c.then(first, c.random_dish(first.output_types()));
  HeapArena exact(to_har_bytes(dish));
  const Har<Kitchen> har = expect(to_har(dish, exact));
  CHECK(to_vector(expect(from_har(har, c.arena)).sources()) == to_vector(dish.sources()));

  Numbers moved(har.nodes.size());
  std::iota(moved.begin(), moved.end(), 0U);
  c.random.shuffle(std::span(moved));
  LooseHar loose{to_vector(har.nodes), to_vector(har.edges), to_vector(har.left),
                 to_vector(har.right), har.input_count,      har.output_count};
  for (std::size_t n = 0; n < moved.size(); ++n) {
    loose.nodes[moved[n]] = har.nodes[n];
    loose.left[n] = moved[har.left[n]];
    loose.right[n] = moved[har.right[n]];
  }
  for (HarEdge& edge : loose.edges) edge = {moved[edge.from], moved[edge.to], edge.port};
  c.random.shuffle(std::span(loose.edges));
  HeapArena enough(from_har_bytes(loose.view()));
  CHECK(meaning(expect(from_har(loose.view(), enough))) == meaning(dish));
}

TEST_CASE("validation finds a breach of each of the thesis's conditions") {
  using Kind = HarFault::Kind;
  const LooseHar sound{.nodes = {{.type = egg},
                                 {.is_box = true, .box = Kitchen::Box::crack},
                                 {.type = yolk},
                                 {.type = white},
                                 {.is_box = true, .box = Kitchen::Box::whisk},
                                 {.type = egg}},
                       .edges = {{0, 1, 1}, {1, 2, 1}, {1, 3, 2}, {2, 4, 1}, {3, 4, 2}, {4, 5, 1}},
                       .left = {0, 1, 2, 3, 4, 5},
                       .right = {0, 1, 2, 3, 4, 5},
                       .inputs = 1,
                       .outputs = 1};
  HeapArena arena(ample_bytes);
  const auto fault_after = [&](auto spoil) {
    LooseHar har = sound;
    spoil(har);
    const std::optional<HarFault> fault = expect(validate(har.view(), arena));
    CHECK(from_har(har.view(), arena).status() == (fault ? Status::malformed : Status::ok));
    return fault;
  };
  CHECK(!fault_after([](auto&) {}));
  CHECK(fault_after([](auto& h) { h.edges[5].to = 0, h.left = {5, 0, 1, 2, 3, 4}; }) ==
        HarFault{Kind::cycle, 1});
  CHECK(fault_after([](auto& h) { h.left[1] = 0; }) == HarFault{Kind::left_boundary, 0});
  CHECK(fault_after([](auto& h) { h.inputs = 7; }) == HarFault{Kind::left_boundary, 0});
  CHECK(fault_after([](auto& h) { h.outputs = 2; }) == HarFault{Kind::right_boundary, 4});
  CHECK(fault_after([](auto& h) { h.outputs = 0; }) == HarFault{Kind::wire_ends, 5});
  CHECK(fault_after([](auto& h) { h.edges[4].from = 2; }) == HarFault{Kind::wire_ends, 2});
  CHECK(fault_after([](auto& h) { h.edges[4].port = 1; }) == HarFault{Kind::ports, 4});
  CHECK(fault_after([](auto& h) { h.edges[4].port = 0; }) == HarFault{Kind::ports, 4});
  CHECK(fault_after([](auto& h) { h.edges[0].to = 99; }) == HarFault{Kind::ports, 0});
  CHECK(fault_after([](auto& h) { h.edges.pop_back(); }) == HarFault{Kind::ports, 4});
  CHECK(fault_after([](auto& h) { h.nodes[3].type = yolk; }) == HarFault{Kind::type, 3});
}

TEST_CASE("a circuit goes to a diagram and back unchanged, and composes alike in both") {
  const std::uint64_t seed = GENERATE(range(0U, 20U));
  HeapArena arena(ample_bytes);
  const auto f = random_circuit<Integers>({3, seed, 4}, seed, arena, Generators::all);
  const auto g = random_circuit<Integers>({4, 9, 2}, seed + 50, arena, Generators::all);
  HeapArena exact(to_diagram_bytes(f));
  const auto both =
      expect(compose(expect(to_diagram(f, exact)), expect(to_diagram(g, arena)), arena));
  HeapArena also_exact(to_circuit_bytes(both));
  const Circuit<Integers> back = expect(to_circuit(both, also_exact));
  const Circuit<Integers> expected = expect(compose(f, g, arena));

  CHECK(to_vector(back.outputs()) == to_vector(expected.outputs()));
  CHECK(std::ranges::equal(back.gates(), expected.gates(), [](const auto& a, const auto& b) {
    return a.operation() == b.operation() && std::ranges::equal(a.operands(), b.operands());
  }));
}

TEST_CASE("adapters cancel, and the canonical one joins any two bracketings") {
  const Types pair = {yolk, white};
  const WireType inside = Bundles::type(0);
  const WireType unit = Bundles::type(1);
  const Types nested = {egg, unit, inside};
  const std::vector<Bundle> list = {{"inside", pair}, {"unit", {}}, {"carton", nested, 2}};
  const WireType carton = Bundles::type(2);
  Cook c;
  const Bundled<Kitchen> signature{expect(Bundles::create(list, c.arena))};
  CHECK(signature.bundles.name(carton) == "carton");
  const Types plain = {egg, yolk, white, egg, yolk, white};
  const auto adapter = [&](const Types& from, const Types& to) {
    return canonical_adapter(signature, from, to, c.arena);
  };

  const std::vector<Types> bracketings = {
      plain, {carton}, {unit, egg, inside, egg, yolk, unit, white}};
  for (const Types& from : bracketings) {
    for (const Types& to : bracketings) {
      HeapArena exact(canonical_adapter_bytes(signature, from, to));
      const auto there = expect(canonical_adapter(signature, from, to, exact));
      CHECK(to_vector(there.input_types()) == from);
      CHECK(to_vector(there.output_types()) == to);
      const auto round_trip = expect(compose(there, expect(adapter(to, from)), c.arena));
      HeapArena also_exact(flatten_bytes(round_trip));
      CHECK(meaning(expect(flatten(round_trip, also_exact))) == meaning(c.wires(plain)));
    }
  }

  const auto dish = c.random_dish(plain);
  const auto from_carton = compose(expect(adapter({carton}, plain)),
                                   expect(with_bundles(dish, signature.bundles, c.arena)), c.arena);
  CHECK(meaning(expect(flatten(expect(from_carton), c.arena))) == meaning(dish));

  CHECK(adapter({carton}, {inside}).status() == Status::size_mismatch);
  CHECK(adapter({inside}, {white, yolk}).status() == Status::invalid_argument);
  CHECK(Bundles::create(std::span(list).subspan(1), c.arena).status() == Status::invalid_argument);
  CHECK(Bundles::create(std::vector<Bundle>{{"vast", pair, ~0U}}, c.arena).status() ==
        Status::past_limit);
}

TEST_CASE("the adders that the benchmark joins do add") {
  bench::Adders adders;
  auto adder = adders.one_bit();
  Random random(1);
  for (unsigned bits = 1; bits <= 32; bits *= 2, adder = adders.doubled(adder)) {
    HeapArena arena(to_circuit_bytes(adder));
    const Circuit<Z2> circuit = expect(to_circuit(adder, arena));
    for (int trial = 0; trial < 30; ++trial) {
      const Values<Z2> inputs = random_values<Z2>(2 * bits + 1, random);
      std::uint64_t sum = inputs[0];
      for (unsigned i = 0; i < 2 * bits; ++i) sum += std::uint64_t{inputs[1 + i]} << (i / 2);
      REQUIRE(run(circuit, inputs) == bits_of(sum, bits + 1));
    }
  }
}

TEST_CASE("nothing recurses on the depth of a circuit or of a bundle") {
  // A frame a level would overflow the usual stack of 8 MiB.
  constexpr std::uint32_t depth = 200'000;
  const Built<Z2> chain(2, [](CircuitBuilder<Z2>& b) {
    Wire x = b.input(0);
    for (std::uint32_t i = 0; i < depth; ++i) x = b.multiply(x, b.input(1));
    b.output(x);
  });
  HeapArena arena(std::size_t{256} << 20);
  CHECK(run(expect(simplify(expect(reverse(chain, arena)), arena)), {1, 1, 1}) == Values<Z2>{1, 0});
  CHECK(run(expect(forward_derivative(chain, arena)), {1, 1, 1, 0}) == Values<Z2>{1});
  const auto har = expect(to_har(expect(to_diagram(chain, arena)), arena));
  CHECK(expect(to_circuit(expect(from_har(har, arena)), arena)).gate_count() == depth);

  Types inner(depth, egg);
  std::vector<Bundle> onion(depth);
  for (std::uint32_t i = 0; i < depth; ++i) {
    if (i > 0) inner[i] = Bundles::type(i - 1);
    onion[i].parts = {&inner[i], 1};
  }
  const Bundled<Kitchen> signature{expect(Bundles::create(onion, arena))};
  const auto peel =
      canonical_adapter(signature, Types{Bundles::type(depth - 1)}, Types{egg}, arena);
  CHECK(expect(peel).size().boxes == depth);
  CHECK(expect(flatten(*peel, arena)).size().boxes == 0);
}

}  // namespace
}  // namespace polycirc::test
