// Compares the products that train layers, with NEON and without. An argument plants a fault.

#include <cstdio>
#include <vector>

#include "../../host/train/src/layers/products.hpp"
#include "polycirc/random.hpp"

int main(int argc, char** /*argv*/) {
  using polycirc::host::Vectors;
  const Vectors best = polycirc::host::vectors_of(polycirc::Kernel::best());
  polycirc::Random random(1);
  std::vector<std::int16_t> numbers(2000);
  for (std::int16_t& number : numbers) number = static_cast<std::int16_t>(random.next());
  for (std::size_t rows = 1; rows < 20; ++rows) {
    const std::size_t depth = 2 + std::size_t{2} * random.below(20);
    const std::size_t columns = 8 + std::size_t{8} * random.below(5);
    std::vector<std::uint32_t> starts(rows);
    for (std::uint32_t& start : starts) start = random.below(100);
    const auto sums_with = [&](Vectors vectors) {
      std::vector<std::int32_t> sums(100 + columns);
      add_products({numbers.data(), starts, depth, &numbers[200], columns, sums.data(), starts},
                   vectors);
      return sums;
    };
    std::vector<std::int32_t> fast = sums_with(best);
    if (argc > 1) ++fast[starts[0]];
    if (best != Vectors::neon || fast != sums_with(Vectors::none)) {
      std::printf("NEON is missing or differs, at %zu rows\n", rows);
      return 1;
    }
  }
}
