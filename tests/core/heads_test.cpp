#include "polycirc/stages/heads.hpp"

#include <cmath>
#include <numeric>

#include "stages/answers.hpp"
#include "tests/support/checks.hpp"

namespace polycirc::test {
namespace {

TEST_CASE("probabilities are a softmax, add up to one, and are never zero") {
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const ProbabilityHead head{1 + random.below(1U << (1 + random.below(23)))};
    Numbers scores(2 + random.below(trial % 50 == 0 ? 4095 : 9));
    const std::uint32_t highest = 1U << random.below(21);
    for (std::uint32_t& score : scores) score = random.below(highest + 1);
    Numbers shares(scores.size());
    head.probabilities(scores, shares);
    CAPTURE(trial);
    REQUIRE(std::accumulate(shares.begin(), shares.end(), 0U) == ProbabilityHead::certain);
    REQUIRE((std::ranges::min(shares) > 0 && winner(shares) == winner(scores)));
    if (scores.size() > 10) continue;

    const auto weight = [&](std::uint32_t score) {
      return std::exp2(-1.0 * (scores[winner(scores)] - score) * head.sharpness / (1 << 20));
    };
    double total = 0;
    for (const std::uint32_t score : scores) total += weight(score);
    for (std::size_t c = 0; c < scores.size(); ++c)
      REQUIRE(shares[c] / 65536.0 == Approx(weight(scores[c]) / total).margin(0.012));
  }
}

TEST_CASE("a decision declines low scores, and holds the second of two classes to its lead") {
  const DecisionHead head{.least_score = 5, .least_lead = -2};
  CHECK(head.answer(Numbers{4, 4}) == 2);
  CHECK(head.answer(Numbers{5, 3}) == 1);
  CHECK(head.answer(Numbers{5, 2}) == 0);
  CHECK(DecisionHead{5}.answer(Numbers{1, 5, 5}) == 1);
  CHECK(DecisionHead{6}.answer(Numbers{1, 5, 5}) == 3);
}

TEST_CASE("a learnt alarm is passed at about its rate, whatever the scores' distribution") {
  const int power = GENERATE(1, 2, 4);
  AlarmHead alarm{.block_rows = 30};
  Random random(1);
  int alarms = 0;
  for (int row = 0; row < 20'000; ++row) {
    double product = 60'000;
    for (int i = 0; i < power; ++i) product *= random.below(1000) / 1000.0;
    const auto score = static_cast<std::uint32_t>(product);
    alarms += score > alarm.state.threshold() ? 1 : 0;
    alarm.learn(score);
  }
  CHECK(alarms / 20'000.0 == Approx(0.6 / 30).epsilon(0.7));
}

TEST_CASE("a head that does not suit its tables is refused, and none changes a model's id") {
  const StoredModel three = random_model();
  CHECK_THROWS(host::with_head(*three, DecisionHead{.least_lead = 2}));
  CHECK_THROWS(host::with_head(*three, AlarmHead{}));
  CHECK_THROWS(host::with_section(*three, {ProbabilityHead::stage_tag, Bytes(4)}));
  CHECK(host::with_head(*three, DecisionHead{3})->structure_id() == three->structure_id());

  const StoredModel one = random_model({.class_sizes = {5}, .head = RandomHead::alarm});
  CHECK_THROWS(host::with_section(*one, {AlarmHead::tag, {}}));
  CHECK_THROWS(host::with_head(*one, NumberHead{}));
  CHECK_THROWS(host::with_head(*one, AlarmHead{.block_rows = 0}));
}

}  // namespace
}  // namespace polycirc::test
