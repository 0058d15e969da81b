#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace polycirc::hw {

/// Verilog for `code > limit`, where the code is `width` bits of `wire` from bit `first`. It is
/// ANDs and ORs of those bits. Given the operator, a tool would build a carry chain, which is
/// several times the size, and Yosys 0.23 gets some signed ones wrong.
std::string exceeds(std::string_view wire, std::uint64_t first, unsigned width, bool is_signed,
                    std::int64_t limit);

}  // namespace polycirc::hw
