#include "tests/fuzz/parsers.hpp"

#include "tests/support/checks.hpp"

namespace polycirc::test {
namespace {

std::string mutated(std::string input, Random& random) {
  for (std::uint32_t changes = 1 + random.below(3); changes > 0 && !input.empty(); --changes) {
    const std::size_t at = random.below(static_cast<std::uint32_t>(input.size()));
    const std::uint32_t kind = random.below(4);
    if (kind == 0) input[at] = static_cast<char>(random.below(256));
    if (kind == 1)
      input.insert(at, 1, input[random.below(static_cast<std::uint32_t>(input.size()))]);
    if (kind == 2) input.erase(at, 1);
    if (kind == 3) input.resize(at + 1);
  }
  return input;
}

TEST_CASE("each fuzz target accepts its seeds, and survives changes to them") {
  for (const Parser& parser : all_parsers()) {
    Random random(1);
    std::size_t refused = 0;
    for (const std::string& seed : parser.seeds()) {
      CAPTURE(parser.name, seed);
      CHECK(parser.accepts(seed));
      for (int trial = 0; trial < 100; ++trial)
        refused += parser.accepts(mutated(seed, random)) ? 0U : 1U;
    }
    CHECK(refused > 0);
  }
}

}  // namespace
}  // namespace polycirc::test
