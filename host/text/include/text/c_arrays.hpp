#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace polycirc::host {

/// C for a constant array `name_values` of the narrowest type, kept in program memory on an
/// AVR, and a macro `READ_NAME(element)`. The values fit in 32 bits.
std::string c_array(std::string_view name, std::span<const std::int64_t> values,
                    bool in_hex = false);

// The parts of that.
std::string c_type(std::span<const std::int64_t> values);
unsigned c_bytes(std::span<const std::int64_t> values);
std::string c_literal(std::int64_t value);
std::vector<std::string> c_items(std::span<const std::int64_t> values, bool in_hex = false);
std::string c_constant(std::string_view type, std::string_view array, std::size_t count,
                       std::size_t item_bytes, std::string_view lines);
std::string c_reader(std::string_view name, std::string_view array,
                     std::span<const std::int64_t> values);

/// C that makes `ACCESSOR(i)` give value i. If the values are all the same, it takes no array.
std::string c_lookup(std::string_view accessor, std::span<const std::int64_t> values);

template <class Value>
std::vector<std::int64_t> tabulate(std::size_t count, Value value) {
  std::vector<std::int64_t> values(count);
  for (std::uint32_t i = 0; i < count; ++i) values[i] = static_cast<std::int64_t>(value(i));
  return values;
}

template <class Value>
std::string array_of(std::string_view accessor, std::size_t count, Value value) {
  return c_lookup(accessor, tabulate(count, value));
}

/// A C string literal with exactly these bytes.
std::string c_string(std::string_view text);

}  // namespace polycirc::host
