#include <cmath>
#include <limits>

#include "host/train/src/encoder/thresholds.hpp"
#include "model/classes.hpp"
#include "tests/support/checks.hpp"
#include "train/plan.hpp"

namespace polycirc::test {
namespace {

using Thresholds = std::vector<std::int64_t>;
constexpr double infinity = std::numeric_limits<double>::infinity();
const double missing = std::nan("");

host::NumberFit fit(const std::vector<double>& values, unsigned count = 15) {
  host::Column column("x");
  for (const double value : values) column.add_number(value);
  return host::fit_numbers(column, {count});
}

/// How many of the thresholds a value passes.
std::ptrdiff_t level(const host::NumberFit& fitted, double value) {
  return std::ranges::count_if(fitted.thresholds,
                               [&](std::int64_t t) { return code_of(fitted.coding, value) > t; });
}

host::Dataset dataset(const std::vector<std::vector<std::string>>& columns) {
  host::Dataset data;
  data.source = "data";
  data.rows = columns[0].size();
  for (std::size_t row = 0; row < data.rows; ++row) data.lines.push_back(row + 2);
  for (const auto& cells : columns) {
    data.features.emplace_back("x" + std::to_string(data.features.size()));
    for (const std::string& cell : cells) data.features.back().add_cell(cell);
  }
  return data;
}

TEST_CASE("whole numbers keep their values, in the narrowest type") {
  const auto [low, high, type] =
      GENERATE(table<double, double, FeatureType>({{0, 255, FeatureType::u8},
                                                   {-128, 127, FeatureType::i8},
                                                   {0, 256, FeatureType::u16},
                                                   {-1, 128, FeatureType::i16},
                                                   {0, 4294967295.0, FeatureType::u32},
                                                   {-40000, 1, FeatureType::i32}}));
  const host::NumberFit fitted = fit({low, high});
  CHECK(fitted.coding.type == type);
  CHECK(code_of(fitted.coding, low) == static_cast<std::int64_t>(low));
  CHECK(code_of(fitted.coding, high) == static_cast<std::int64_t>(high));
  CHECK(level(fitted, low) == 0);
  CHECK(level(fitted, high) == 1);
  CHECK(code_of(fitted.coding, 1e300) == highest(type));
  CHECK(code_of(fitted.coding, -infinity) == lowest(type));
}

TEST_CASE("no scale or offset loses a threshold or needs more than a byte") {
  const auto [offset, scale] = GENERATE(table<double, double>({{0, 1},
                                                               {0.001, 0.008},
                                                               {1e9, 1},
                                                               {-5, 3},
                                                               {-1, 2},
                                                               {0, 1e-300},
                                                               {1e300, 1e299},
                                                               {1e15, 1e12}}));
  std::vector<double> values(1600);
  for (unsigned i = 0; i < 1600; ++i) values[i] = offset + scale * i / 1600;
  const host::NumberFit fitted = fit(values);
  CHECK(size_bytes(fitted.coding.type) == 1);
  REQUIRE(fitted.thresholds.size() == 15);
  for (std::size_t bin = 0; bin < 16; ++bin) {
    CHECK(level(fitted, values[100 * bin + 50]) == static_cast<std::ptrdiff_t>(bin));
  }
}

TEST_CASE("values that are few, far apart or infinite are still told apart") {
  const std::vector<double> values =
      GENERATE(Catch::Generators::values<std::vector<double>>({{0.001, 0.002, 5, 90},
                                                               {-1e30, 0.1, 0.2, 0.3, 1e30},
                                                               {-infinity, 0, 1, infinity},
                                                               {0, infinity}}));
  const host::NumberFit fitted = fit(values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    CAPTURE(values, i);
    CHECK(level(fitted, values[i]) == static_cast<std::ptrdiff_t>(i));
  }
}

TEST_CASE("a missing value has its own code if training met one, and is the median otherwise") {
  const host::NumberFit met = fit({0, 1, missing, 2});
  CHECK(code_of(met.coding, missing) == 255);
  CHECK(code_of(met.coding, 1e9) == 254);
  CHECK(fit({0, 255, missing}).coding.type == FeatureType::u16);
  CHECK(code_of(fit({3, 7, 50}).coding, missing) == 7);
}

TEST_CASE("codes round to the nearest, with halves up") {
  const Feature coding{.type = FeatureType::i8, .exponent = 1, .offset = 10};
  CHECK(code_of(coding, 5.24) == 0);
  CHECK(code_of(coding, 5.25) == 1);
  CHECK(code_of(coding, -0.25) == -10);
}

TEST_CASE("thresholds are the cheapest in hardware that will do") {
  CHECK(host::cheapest_threshold(40, 70) == 63);
  CHECK(host::cheapest_threshold(-9, 5) == -1);
  CHECK(host::cheapest_threshold(6, 6) == 6);
}

TEST_CASE("words become categories, and columns that tell nothing are left out") {
  host::Dataset data =
      dataset({{"red", "blue", "", "red"}, {"7", "7", "7", "7"}, {"", "", "", ""}});
  const host::FittedEncoder encoder = host::fit_encoder(data, 15, {});
  REQUIRE(encoder.features.size() == 1);
  CHECK(encoder.features[0].categories == std::vector<std::string>{"blue", "red"});
  CHECK(encoder.bits.size() == 3);
  CHECK(host::quantise(dataset({{"red", "green", "?", "blue"}}), encoder.features).bytes ==
        Bytes{1, 2, 255, 0});
}

TEST_CASE("a stray word among numbers is reported with its line") {
  host::Dataset data = dataset({{"1", "2", "oops", "4"}});
  CHECK_THROWS_WITH(host::fit_encoder(data, 3, {}),
                    Contains("line 4: 'oops' in 'x0' is not a number"));
  const std::vector<host::NamedFeature> number = {{"x0", {}, {}}};
  CHECK_THROWS_WITH(host::quantise(dataset({{"1", "x"}}), number), Contains("line 3"));
}

TEST_CASE("classes are in natural order, and a label may match by its value") {
  using Names = std::vector<std::string>;
  CHECK(host::in_natural_order({"10", "-1", "9"}) == Names{"-1", "9", "10"});
  CHECK(host::in_natural_order({"10", "a", "9"}) == Names{"10", "9", "a"});
  host::Labels labels;
  for (const char* name : {"3.0", "1", "x"}) labels.rows.push_back(labels.names.add(name));
  CHECK(host::class_indices(labels, Names{"1", "3"}) == Numbers{1, 0, host::unknown_class});
}

}  // namespace
}  // namespace polycirc::test
