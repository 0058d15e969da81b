#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// What the names of columns, files and folders say. The words that are known are English.

namespace polycirc::host {

/// In lower case. "Time (ms)", "time_ms" and "timeMs" all give "time" and "ms".
std::vector<std::string> words_of_name(std::string_view name);
/// Its words without their digits, so that "hum_01" and "Hum2" both give "hum".
std::string without_numbers(std::string_view name);
bool has_digit(std::string_view name);
/// Whether one of its words, less any digits, is among `words`, which spaces part.
bool has_word(std::string_view name, std::string_view words);

/// Whether they all have numbers, and differ in nothing else.
bool are_numbered(std::span<const std::string> names);
/// As "subject", "id_00" and "take3" do: a person, a machine or a recording, and so no class.
bool names_an_origin(std::string_view name);
/// As "abnormal" and "worn_bearing" do.
bool names_a_fault(std::string_view name);
/// As "good" and "no_fault" do.
bool names_health(std::string_view name);

/// The first few, in quotes, for messages.
std::string some_names(std::span<const std::string> names);

}  // namespace polycirc::host
