#include "data/names.hpp"

#include <algorithm>
#include <cctype>

#include "support/text.hpp"

namespace polycirc::host {
namespace {

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool has_word_for_fault(std::string_view name) {
  return has_word(name,
                  "abnormal anomaly anomalies anomalous bad broken crack cracked damage damaged "
                  "defect defects defective fail failed failing failure failures fault faults "
                  "faulty imbalance imbalanced leak leaking loose misaligned misalignment ng nok "
                  "outlier outliers reject rejected rejects unbalance unbalanced unhealthy worn");
}

bool has_word_for_health(std::string_view name) {
  return has_word(name, "baseline good healthy intact nominal normal ok okay pass");
}

bool is_negated(std::string_view name) {
  return has_word(name, "no non not free without");
}

}  // namespace

std::vector<std::string> words_of_name(std::string_view name) {
  std::vector<std::string> words(1);
  std::uint8_t before = 0;
  for (const std::uint8_t c : bytes_of(name)) {
    const bool is_part = c >= 0x80 || std::isalnum(c) != 0;
    if (!is_part || (std::isupper(c) != 0 && std::islower(before) != 0)) words.emplace_back();
    if (is_part) words.back() += static_cast<char>(std::tolower(c));
    before = c;
  }
  std::erase(words, "");
  return words;
}

std::string without_numbers(std::string_view name) {
  std::string rest;
  for (std::string& word : words_of_name(name)) {
    std::erase_if(word, is_digit);
    if (!word.empty()) rest += (rest.empty() ? "" : " ") + word;
  }
  return rest;
}

bool has_digit(std::string_view name) {
  return std::ranges::any_of(name, is_digit);
}

bool has_word(std::string_view name, std::string_view words) {
  const std::vector<std::string> own = words_of_name(without_numbers(name));
  const std::vector<std::string> wanted = words_of_name(words);
  return std::ranges::find_first_of(own, wanted) != own.end();
}

bool are_numbered(std::span<const std::string> names) {
  return std::ranges::all_of(names, [&](const std::string& name) {
    return has_digit(name) && without_numbers(name) == without_numbers(names[0]);
  });
}

bool names_an_origin(std::string_view name) {
  // Every word must be one of them, since "machine state" and "class id" are labels.
  const std::vector<std::string> words = words_of_name(without_numbers(name));
  return !words.empty() && std::ranges::all_of(words, [](const std::string& word) {
    return has_word(word,
                    "audio capture clip data day device experiment file id image img log machine "
                    "name no number participant patient person rec record recording sample session "
                    "speaker subj subject take trial unit user volunteer");
  });
}

bool names_a_fault(std::string_view name) {
  return is_negated(name) ? !has_word_for_fault(name) && has_word_for_health(name)
                          : has_word_for_fault(name);
}

bool names_health(std::string_view name) {
  return !names_a_fault(name) && (has_word_for_health(name) || has_word_for_fault(name));
}

std::string some_names(std::span<const std::string> names) {
  constexpr std::size_t shown = 8;
  std::string list;
  for (std::size_t c = 0; c < std::min(shown, names.size()); ++c) {
    list += (c == 0 ? "" : ", ") + in_quotes(names[c]);
  }
  return names.size() > shown ? list + ", ..." : list;
}

}  // namespace polycirc::host
