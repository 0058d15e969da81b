#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "stages/budget.hpp"
#include "stages/description.hpp"

namespace polycirc::host::cli {

using Json = nlohmann::ordered_json;

/// Unwinds the stack when the reader of standard output has gone, as `head` does.
struct OutputClosed {};

/// To standard output. A write that fails is a failure of the command.
void write_output(std::string_view text);
void flush_output();

template <class... Args>
void print_line(fmt::format_string<Args...> format, Args&&... args) {
  write_output(fmt::format(format, std::forward<Args>(args)...) + '\n');
}

/// What every command's options start from.
struct CommonOptions {
  bool json = false;

  /// Prints a line, unless the result is wanted as JSON.
  template <class... Args>
  void say(fmt::format_string<Args...> format, Args&&... args) const {
    if (!json) print_line(format, std::forward<Args>(args)...);
  }
};

void print_json(const Json& object);

/// In aligned columns. The first `text_columns` are aligned left and the rest right.
void print_columns(const std::vector<std::vector<std::string>>& rows, std::size_t text_columns);

/// Each cell of a line of answers, after the name of its column.
using AnswerCells = std::vector<std::pair<std::string, std::string>>;

/// As a line of a spreadsheet, under a header if it `is_first`, or else between tabs.
void print_answer(const AnswerCells& cells, bool as_csv, bool is_first);

/// "On a Cortex-M4, its C classifies a row in at most ..."
std::string bounds_text(const CodeCost& cost, Processor processor, bool learner,
                        bool probabilities);
/// "Its Verilog core takes at most ... on an iCE40."
std::string luts_text(std::uint64_t luts, Fabric fabric);
Json bounds_json(const CodeCost& cost);

void add_keys(const Description::Keys& keys, Json& json);
/// The model's task, and the numbers behind its answers.
Json answer_json(const Model& model);
/// All that `train` and `info` both say of it.
Json model_json(const Model& model);

}  // namespace polycirc::host::cli
