#include "model/lockstep.hpp"

#include "model/target.hpp"
#include "tests/support/checks.hpp"

namespace polycirc::test {
namespace {

enum class Slip { none, short_counters, long_counters, wrong_counter, short_answers };

/// The host, but for one slip.
class SlippingTarget : public host::Target {
 public:
  SlippingTarget(const Model& model, Slip slip)
      : host_(host::open_host(model, true)), slip_(slip) {}

  [[nodiscard]] std::size_t batch_rows() const override { return 8; }

  host::Answers run(host::RowSpan rows, std::span<const std::uint32_t> labels) override {
    host::Answers answers = host_->run(rows, labels);
    if (slip_ == Slip::short_answers) answers.classes.pop_back();
    return answers;
  }

  std::vector<std::int8_t> counters() override {
    std::vector<std::int8_t> values = host_->counters();
    if (slip_ == Slip::short_counters) values.pop_back();
    if (slip_ == Slip::long_counters) values.push_back(0);
    if (slip_ == Slip::wrong_counter) ++values.back();
    return values;
  }

 private:
  std::unique_ptr<host::Target> host_;
  Slip slip_;
};

TEST_CASE("the lockstep check takes no target that gives too little, too much or the wrong thing") {
  const StoredModel model = random_model();
  const auto learn = [&](Slip slip) {
    host::Lockstep lockstep(*model, true, "it", std::make_unique<SlippingTarget>(*model, slip));
    lockstep.learn(probing_rows(*model, 8).view(), random_labels(*model, 8), 1, 1);
    lockstep.require_agreement();
  };
  CHECK_NOTHROW(learn(Slip::none));
  CHECK_THROWS_WITH(learn(Slip::short_counters),
                    Contains("gave 1,343 counters, and the host has 1,344"));
  CHECK_THROWS_WITH(learn(Slip::long_counters), Contains("gave 1,345 counters"));
  CHECK_THROWS_WITH(learn(Slip::wrong_counter), Contains("counter 1343"));
  CHECK_THROWS_WITH(learn(Slip::short_answers), Contains("gave 7 answers"));
}

}  // namespace
}  // namespace polycirc::test
