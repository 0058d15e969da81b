// The check of each code's range, and a classifier's rule for runs of lessons.

#include "polycirc/stages/ranges.hpp"

#include "polycirc/learn/class_rule.hpp"
#include "stages/answers.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/models.hpp"

namespace polycirc::test {
namespace {

TEST_CASE("a range reaches as far again as the extremes lie apart, short of the type's ends") {
  const Watch number{.type = FeatureType::u8};
  CHECK(number.range({100, 120}) == Extremes{80, 140});
  CHECK(number.range({100, 100}) == Extremes{100, 100});
  CHECK(number.range({10, 200}) == Extremes{1, 254});
  CHECK(number.range({0, 255}) == Extremes{0, 255});
  CHECK(number.range({}) == Extremes{0, 255});
  CHECK(Watch{.tolerance = 30}.range({100, 120}) == Extremes{70, 150});
  CHECK(Watch{.sort = Watch::Sort::strength}.range({100, 200}) == Extremes{25, 254});
  CHECK(Watch{.sort = Watch::Sort::strength}.range({1, 2}) == Extremes{1, 3});
  CHECK(Watch{.sort = Watch::Sort::category}.range({0, 4}) == Extremes{0, 4});
  CHECK(Watch{.type = FeatureType::i32}.range({5, 0xFFFF'FFF0}) == Extremes{1, 0xFFFF'FFFE});

  const Watch gappy{.may_be_missing = 1};
  CHECK(gappy.passes(255, {100, 120}));
  CHECK_FALSE(gappy.passes(254, {100, 250}));
  CHECK(gappy.widened({100, 120}, 255) == Extremes{100, 120});
}

TEST_CASE("one glitch widens a range only a little, and a lasting change is soon followed") {
  const Watch watch{.type = FeatureType::u32};
  Extremes normal = watch.widened(watch.widened({}, 1000), 1001);
  CHECK(normal == Extremes{1000, 1001});
  normal = watch.widened(normal, 1'000'000);
  CHECK_FALSE(watch.passes(1010, normal));
  for (int lesson = 0; lesson < 20; ++lesson) normal = watch.widened(normal, 1'000'000);
  CHECK(normal == Extremes{1000, 1'000'000});
}

TEST_CASE("oddness grows with the distance, and passes its edge just where the range ends") {
  const Watch watch{.type = FeatureType::u8,
                    .sort = GENERATE(Watch::Sort::number, Watch::Sort::strength)};
  const Extremes normal = GENERATE(Extremes{100, 120}, Extremes{90, 90}, Extremes{3, 250});
  for (std::uint32_t code = 0; code <= watch.top(); ++code) {
    CAPTURE(code);
    const unsigned odd = watch.oddness(code, normal);
    CHECK((odd == 0) == normal.holds(code));
    CHECK((odd > Watch::edge) != watch.passes(code, normal));
    if (code > normal.most) CHECK(odd >= watch.oddness(code - 1, normal));
  }
}

TEST_CASE("ranges need an answer to give, and lie within the row in its order") {
  const auto with = [](RandomHead head, std::vector<Watch> watches) {
    const host::StoredModel model = random_model({.class_sizes = {4, 4}, .head = head});
    const std::vector section =
        host::ranges_section(watches, std::vector<Extremes>(watches.size()));
    return host::with_section(*model, {Ranges::tag, section});
  };
  CHECK(with(RandomHead::decision, {{.position = 0}, {.position = 13}})->stage(3).name() ==
        "ranges");
  CHECK_THROWS(with(RandomHead::none, {{.position = 0}}));
  CHECK_THROWS(with(RandomHead::decision, {{.position = 1}, {.position = 0}}));
  CHECK_THROWS(with(RandomHead::decision, {{.position = 13, .type = FeatureType::u16}}));
  CHECK_THROWS(with(RandomHead::decision, {{.may_be_missing = 2}}));
}

TEST_CASE("a model's id covers what it watches, but not what it has learnt of that") {
  const host::StoredModel model =
      random_model({.class_sizes = {9}, .head = RandomHead::alarm, .has_ranges = true});
  const host::StoredModel blank = host::blank_copy(*model);
  CHECK(std::ranges::all_of(Ranges::of(*blank).extremes, &Extremes::is_empty));
  CHECK(blank->structure_id() == model->structure_id());
  CHECK(host::with_section(*model, {Ranges::tag, {}})->structure_id() != model->structure_id());
}

TEST_CASE("in a run of one class, the rule comes to teach only after several misses in a row") {
  ClassRule rule;
  const auto teaches = [&](std::uint32_t label, std::uint32_t own, std::uint32_t rival) {
    const std::array scores = {label == 0 ? own : rival, label == 0 ? rival : own};
    return !rule.learn(scores, label, 5, {}, 100).is_zero();
  };
  for (int lesson = 0; lesson < ClassRule::free_teachings; ++lesson) CHECK(teaches(1, 51, 50));
  CHECK_FALSE(teaches(1, 51, 50));
  for (int miss = 1; miss < ClassRule::patience; ++miss) CHECK_FALSE(teaches(1, 50, 50));
  CHECK(teaches(1, 50, 50));
  CHECK_FALSE(teaches(1, 51, 50));
  CHECK(teaches(0, 51, 50));
  CHECK(teaches(1, 51, 50));
}

TEST_CASE("the limit for unknown rows follows the scores") {
  ClassRule rule{20, 180, {300U << ClassRule::fraction_bits}};
  Random random(1);
  const std::uint32_t lowest_score = GENERATE(200U, 350U);
  for (std::uint32_t lesson = 0; lesson < 30'000; ++lesson) {
    const std::array scores = {lowest_score + random.below(100), 0U};
    rule.learn(scores, lesson % 2, 1, {}, 1000);
  }
  CHECK(rule.state.least_score() == Approx(lowest_score + 10).margin(3));
}

}  // namespace
}  // namespace polycirc::test
