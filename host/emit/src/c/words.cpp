#include <algorithm>
#include <cmath>
#include <limits>

#include "data/column.hpp"
#include "parts.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

/// The word by which a number is found among categories, as `spell_as_word` makes it in the C.
std::string word_for(double number) {
  constexpr int digits = std::numeric_limits<double>::digits;
  int exponent = number == 0 ? 0 : infinite_exponent;
  std::uint64_t magnitude = number == 0 ? 0 : 1;
  if (number != 0 && std::isfinite(number)) {
    const double fraction = std::frexp(std::abs(number), &exponent);
    magnitude = static_cast<std::uint64_t>(std::ldexp(fraction, digits));
    for (exponent -= digits; magnitude % 2 == 0; magnitude /= 2) ++exponent;
  }
  std::string word = {'\n', static_cast<char>(std::signbit(number)), static_cast<char>(exponent),
                      static_cast<char>(exponent >> 8)};
  for (int i = 0; i < 7; ++i) word += static_cast<char>(magnitude >> (8 * i));
  return word;
}

struct WordList {
  std::vector<std::int64_t> letters;
  std::vector<std::int64_t> first_letters = {0};
  std::vector<std::int64_t> meanings;
  std::size_t longest = word_for(0).size();

  void add(std::string_view word, std::uint32_t meaning = 0) {
    for (const std::uint8_t letter : bytes_of(word)) letters.push_back(letter);
    first_letters.push_back(std::ssize(letters));
    meanings.push_back(meaning);
    longest = std::max(longest, word.size());
  }

  void add_categories(const Model& model, std::uint32_t feature) {
    const std::uint32_t count = model.feature(feature).category_count;
    for (std::uint32_t code = 0; code < count; ++code) {
      const std::string_view name = model.category_name(feature, code);
      const std::optional<double> number = parse_number(name);
      add(number ? word_for(*number) : std::string(name), code);
    }
    // These come last, so that a category that is itself 0 or 1 is found first.
    for (std::uint32_t code = 0; code < count; ++code) {
      const std::string_view name = model.category_name(feature, code);
      if (name == "False" || name == "True") add(word_for(name == "True" ? 1 : 0), code);
    }
  }

  [[nodiscard]] std::int64_t size() const { return std::ssize(meanings); }
};

}  // namespace

std::size_t set_words(const Model& model, text::Templates& values) {
  WordList words;
  for (const std::string_view word : missing_words) words.add(word);
  values.set("FIRST_INFINITY", words.size());
  for (const char* word : {"inf", "+inf", "-inf", "infinity", "+infinity", "-infinity"})
    words.add(word);
  values.set("FIRST_TRUTH", words.size());
  words.add("False", 0);
  words.add("True", 1);

  std::vector<std::int64_t> first_categories = {words.size()};
  for (std::uint32_t f = 0; f < model.feature_count(); ++f) {
    words.add_categories(model, f);
    first_categories.push_back(words.size());
  }
  const std::size_t kept = words.longest + 1;  // so that a longer cell matches nothing
  values.set("WORD_BYTES", kept)
      .set("WORD_TYPE", words.letters.size() + kept <= 0xFFFF ? "unsigned" : "uint32_t")
      .set("WORD_ARRAYS",
           c_lookup("LETTER", words.letters) + c_lookup("FIRST_LETTER", words.first_letters) +
               c_lookup("MEANING", words.meanings) + c_lookup("FIRST_CATEGORY", first_categories));
  return kept;
}

}  // namespace polycirc::host
