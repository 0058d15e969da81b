#include "text/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace polycirc::hw {

// From the top down: where the threshold has a 0, a 1 in the code decides it; where the threshold
// has a 1, the code must have one too. So the threshold's trailing ones have no effect.
std::string exceeds(std::string_view wire, std::uint64_t first, unsigned width, bool is_signed,
                    std::int64_t limit) {
  // With its sign bit inverted, a signed code is its distance above the lowest.
  const std::int64_t distance = limit + (is_signed ? std::int64_t{1} << (width - 1) : 0);
  if (distance < 0 || distance >> width != 0) return distance < 0 ? "1'b1" : "1'b0";
  const auto threshold = static_cast<std::uint64_t>(distance);
  const unsigned sign = is_signed ? width - 1 : width;

  std::string lower;
  bool lower_is_or = false;
  for (auto low = static_cast<unsigned>(std::countr_one(threshold)), end = low; low < width;
       low = end) {
    const bool needed = ((threshold >> low) & 1U) != 0;
    for (end = low + 1;
         end < std::min(width, sign) && ((threshold >> end) & 1U) == (needed ? 1U : 0U);)
      ++end;
    const std::string run =
        end - low > 1
            ? fmt::format("({}{}[{}:{}])", needed ? '&' : '|', wire, first + end - 1, first + low)
            : fmt::format("{}{}[{}]", low == sign ? "!" : "", wire, first + low);
    if (lower.empty()) {
      lower = run;
      continue;
    }
    lower = fmt::format("{} {} {}", run, needed ? "&&" : "||",
                        needed && lower_is_or ? fmt::format("({})", lower) : lower);
    lower_is_or = !needed;
  }
  return lower.empty() ? "1'b0" : lower;
}

}  // namespace polycirc::hw
