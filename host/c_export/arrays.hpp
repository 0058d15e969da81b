#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace polycirc::host {

/// The narrowest type of <stdint.h> for these values, which fit in 32 bits.
std::string c_type_for(std::int64_t lowest, std::int64_t highest);

/// C for a constant array of the narrowest type, kept in program memory on an AVR, and a macro
/// `accessor(i)` that reads it. If the values are all the same there is no array.
std::string c_array(std::string_view accessor, std::span<const std::int64_t> values);

/// A C string literal with exactly these bytes.
std::string c_string(std::string_view text);

}  // namespace polycirc::host
