#include "text/c_arrays.hpp"

#include <algorithm>
#include <cctype>
#include <limits>

#include "text/source_text.hpp"

namespace polycirc::host {
namespace {

constexpr std::size_t largest_avr_array_bytes = 32'767;

unsigned bits_to_hold(std::int64_t lowest, std::int64_t highest) {
  unsigned bits = 8;
  const auto holds = [&] {
    const std::int64_t half = std::int64_t{1} << (bits - 1);
    return lowest < 0 ? lowest >= -half && highest < half : highest < 2 * half;
  };
  while (bits < 32 && !holds()) bits *= 2;
  return bits;
}

std::string array_for(std::string_view name) {
  std::string array(name);
  for (char& c : array) c = static_cast<char>(std::tolower(c));
  return array + "_values";
}

std::string type_for(std::int64_t lowest, std::int64_t highest) {
  return fmt::format("{}int{}_t", lowest < 0 ? "" : "u", bits_to_hold(lowest, highest));
}

}  // namespace

std::string c_literal(std::int64_t value) {
  if (value == std::numeric_limits<std::int32_t>::min()) return "(-2147483647 - 1)";
  return fmt::format("{}{}", value, value > std::numeric_limits<std::int32_t>::max() ? "u" : "");
}

std::string c_type(std::span<const std::int64_t> values) {
  const auto [lowest, highest] = std::ranges::minmax(values);
  return type_for(lowest, highest);
}

unsigned c_bytes(std::span<const std::int64_t> values) {
  const auto [lowest, highest] = std::ranges::minmax(values);
  return bits_to_hold(lowest, highest) / 8;
}

std::vector<std::string> c_items(std::span<const std::int64_t> values, bool in_hex) {
  std::vector<std::string> items;
  items.reserve(values.size());
  for (const std::int64_t value : values)
    items.push_back(in_hex ? fmt::format("0x{:X}", value) : c_literal(value));
  return items;
}

std::string c_constant(std::string_view type, std::string_view array, std::size_t count,
                       std::size_t item_bytes, std::string_view lines) {
  text::Lines out;
  if (count * item_bytes > largest_avr_array_bytes) {
    out.add(
        "#ifdef __AVR__\n#error \"{} takes {} bytes of program memory, and an AVR allows an array "
        "{}. Train a smaller model.\"\n#endif",
        array, count * item_bytes, largest_avr_array_bytes);
  }
  out.add("static const {0} {1}[{2}] IN_FLASH({1}) = {{\n{3}}};", type, array, count, lines);
  return out.text();
}

std::string c_reader(std::string_view name, std::string_view array,
                     std::span<const std::int64_t> values) {
  return fmt::format("#define READ_{}(element) (({})READ{}({}, element))\n", name, c_type(values),
                     8 * c_bytes(values), array);
}

std::string c_array(std::string_view name, std::span<const std::int64_t> values, bool in_hex) {
  const std::string array = array_for(name);
  text::Lines items;
  items.add_list("    ", c_items(values, in_hex));
  return c_constant(c_type(values), array, values.size(), c_bytes(values), items.text()) +
         c_reader(name, array, values);
}

std::string c_lookup(std::string_view accessor, std::span<const std::int64_t> values) {
  const auto [lowest, highest] = std::ranges::minmax(values);
  if (lowest == highest) {
    return fmt::format("static inline {} {}(uint32_t i) {{ (void)i; return {}; }}\n",
                       type_for(lowest, highest), accessor, c_literal(lowest));
  }
  return c_array(accessor, values) +
         fmt::format("#define {0}(i) READ_{0}({1}[i])\n", accessor, array_for(accessor));
}

std::string c_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x20 || byte > 0x7E) {
      quoted += fmt::format("\\{:03o}", byte);
    } else {
      if (c == '"' || c == '\\' || c == '?') quoted += '\\';
      quoted += c;
    }
  }
  return quoted + '"';
}

}  // namespace polycirc::host
