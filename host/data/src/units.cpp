#include "data/column.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

/// The same for "m/s^2" and "m/s²", or "°C" and "degC".
std::string plain_spelling(std::string_view unit) {
  std::string text = lower_case(unit);
  for (const auto& [written, plain] :
       {std::pair{" ", ""}, {"^", ""},        {"**", ""},     {"²", "2"},       {"³", "3"},
        {"µ", "u"},         {"μ", "u"},       {"°", "deg"},   {"º", "deg"},     {"degrees", "deg"},
        {"degree", "deg"},  {"degc", "c"},    {"degf", "f"},  {"celsius", "c"}, {"dps", "deg/s"},
        {"seconds", "s"},   {"second", "s"},  {"sec", "s"},   {"/s/s", "/s2"},  {"volts", "v"},
        {"volt", "v"},      {"amperes", "a"}, {"ampere", "a"}}) {
    for (std::size_t at = 0; (at = text.find(written)) != std::string::npos;)
      text.replace(at, std::string_view(written).size(), plain);
  }
  return text;
}

}  // namespace

std::string stated_unit(std::string_view text) {
  text = trimmed(text);
  if (text.find_first_of("([") == 0 && text.find_first_of(")]") == text.size() - 1)
    text = trimmed(text.substr(1, text.size() - 2));
  return is_missing(text) || text == "-" ? "" : printable(text);
}

void check_unit(const std::string& source, std::string_view name, const std::string& unit,
                const std::string& owner, const std::string& wanted) {
  if (unit.empty() || wanted.empty() || unit == wanted ||
      plain_spelling(unit) == plain_spelling(wanted))
    return;
  throw InputError(
      "{0} gives {1} in the unit {2}, but {3} has it in {4}. Save it in {4}, spelt that way.",
      source, in_quotes(name), in_quotes(unit), owner, in_quotes(wanted));
}

}  // namespace polycirc::host
