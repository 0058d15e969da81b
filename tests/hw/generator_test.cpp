#include <set>

#include "host/stages/tables/tables.hpp"
#include "hw/design.hpp"
#include "tests/support/checks.hpp"
#include "text/templates.hpp"

namespace polycirc::test {
namespace {

bool vote(const hw::Logic& logic, std::size_t index, Row row) {
  const hw::Table& table = logic.tables[index];
  unsigned address = 0;
  for (std::size_t k = 0; k < table.pins.size(); ++k) {
    address |= (logic.bits[table.pins[k]](row) ? 1U : 0U) << k;
  }
  return ((table.truth_table >> address) & 1U) != 0;
}

TEST_CASE("folding keeps each table's function, and leaves no constant, repeated or idle pin") {
  const unsigned fan_in = GENERATE(range(2U, 7U));
  const StoredModel model = random_model({.bits = 20, .class_sizes = {30, 30}, .fan_in = fan_in});
  const hw::Logic whole = hw::logic_of(*model, /*learner=*/true);
  const hw::Logic folded = hw::logic_of(*model, /*learner=*/false);
  const host::Rows rows = probing_rows(*model, 50);

  std::size_t pins = 0;
  for (std::size_t t = 0; t < folded.tables.size(); ++t) {
    const hw::Table& table = folded.tables[t];
    pins += table.pins.size();
    REQUIRE(std::set(table.pins.begin(), table.pins.end()).size() == table.pins.size());
    for (std::size_t k = 0; k < table.pins.size(); ++k) {
      const EncodedBit& bit = folded.bits[table.pins[k]];
      REQUIRE((bit.comparison == Comparison::equal || bit.threshold < highest(bit.type)));
      bool matters = false;
      for (unsigned a = 0; a < 1U << table.pins.size(); ++a) {
        matters = matters ||
                  (((table.truth_table >> a) ^ (table.truth_table >> (a ^ (1U << k)))) & 1U) != 0;
      }
      REQUIRE(matters);
    }
    for (std::size_t row = 0; row < 50; ++row) {
      REQUIRE(vote(folded, t, rows.view()[row]) == vote(whole, t, rows.view()[row]));
    }
  }
  CHECK(pins < std::size_t{60} * fan_in);
}

TEST_CASE("names become valid, distinct identifiers") {
  CHECK(text::identifier("gesture") == "gesture");
  CHECK(text::identifier("module") == "model_module");
  CHECK(text::identifier("int") == "model_int");
  CHECK(text::identifier("2x") == "model_2x");
  CHECK(text::identifier("../a b-") == "a_b");
  CHECK(text::identifier("*/") == "model");

  const std::vector<std::string> names = {"a-b", "a_b", "A B", "a_b_at_1", "-1", "1", "*/"};
  CHECK(text::distinct_suffixes(names) == std::vector<std::string>{"A_B", "A_B_AT_1", "A_B_AT_2",
                                                                   "A_B_AT_1_AT_3", "MINUS_1", "1",
                                                                   "AT_6"});
}

TEST_CASE("a user's text stays text in comments and pages") {
  CHECK(text::comment_text("a*/\n`b\\") == R"("a*\x2f\x0a\x60b\x5c")");
  CHECK(text::markdown_text("<b>|\n") == R"(\<b\>\|\x0a)");
}

TEST_CASE("a template takes values as they are, drops whole lines, and refuses a missing key") {
  constexpr std::array<text::EmbeddedFiles::File, 2> files = {
      {{"t/a.in", "{{#on}}\n{{>b}}\n{{/on}}\n{{#off}}\n{{B}}\n{{/off}}\n\nend\n"},
       {"t/b.in", "{{A}}\n"}}};
  const text::EmbeddedFiles folder{files};
  text::Templates values = text::Templates(folder, "t/").flag("on").set("A", "<{{B}}&\n");
  CHECK(values.fill("a") == "<{{B}}&\n\nend\n");
  CHECK_THROWS_WITH(values.flag("off").fill("a"), "no value for B");
}

TEST_CASE("two designs share no module and no source file") {
  const StoredModel model = random_model();
  const hw::Design design =
      hw::generate(*model, {.name = "left", .learner = GENERATE(false, true)});
  for (const std::string& source : design.sources) {
    CHECK(source.starts_with("left"));
    CHECK_THAT(design.files.at(source), Contains("\nmodule left") && !Contains("polycirc_"));
  }
}

}  // namespace
}  // namespace polycirc::test
