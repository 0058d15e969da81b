#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace polycirc::test {

/// Something that reads bytes from outside, for libFuzzer and for the tests' own mutations.
struct Parser {
  std::string_view name;
  /// Reads the input and uses all that it gives. False if it was refused in the proper way; any
  /// exception is a fault.
  bool (*accepts)(std::string_view input);
  /// Inputs that it accepts.
  std::vector<std::string> (*seeds)();
};

std::span<const Parser> all_parsers();

}  // namespace polycirc::test
