#include "output.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "data/column.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace polycirc::host::cli {
namespace {

[[noreturn]] void output_failed() {
  throw_if_interrupted();
  if (errno == EPIPE) throw OutputClosed{};
  throw Failure("cannot write to standard output: {}", last_error());
}

/// In characters, not bytes of UTF-8.
std::size_t width_of(std::string_view text) {
  return static_cast<std::size_t>(std::count_if(
      text.begin(), text.end(), [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; }));
}

/// In quotes, and after an apostrophe if a spreadsheet would take it for a formula.
std::string spreadsheet_cell(const std::string& text) {
  if (parse_number(text) && text.find_first_of("iI") == std::string::npos) return text;
  std::string cell = trimmed(text).find_first_of("=+-@") == 0 ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace

void write_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) output_failed();
}

void flush_output() {
  if (std::fflush(stdout) != 0) output_failed();
}

void print_json(const Json& object) {
  const auto dumped = [&](bool as_ascii) {
    return object.dump(-1, ' ', as_ascii, Json::error_handler_t::replace);
  };
  const std::string text = dumped(false);
  write_output((printable(text) == text ? text : dumped(true)) + '\n');
}

void print_columns(const std::vector<std::vector<std::string>>& rows, std::size_t text_columns) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t c = 0; c < row.size(); ++c) widths[c] = std::max(widths[c], width_of(row[c]));
  }
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t c = 0; c < row.size(); ++c) {
      const std::string padding(widths[c] - width_of(row[c]), ' ');
      line += (c < text_columns ? row[c] + padding : padding + row[c]) + "  ";
    }
    print_line("{}", line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

void print_answer(const AnswerCells& cells, bool as_csv, bool is_first) {
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (const auto& [name, value] : cells) {
    if (as_csv && is_first) names.push_back(spreadsheet_cell(printable(name)));
    values.push_back(as_csv ? spreadsheet_cell(printable(value)) : printable(value));
  }
  if (!names.empty()) print_line("{}", fmt::join(names, ","));
  print_line("{}", fmt::join(values, as_csv ? "," : "\t"));
}

std::string bounds_text(const CodeCost& cost, Processor processor, bool learner,
                        bool probabilities) {
  if (cost.instructions_per_call > 0) {
    return fmt::format(
        "On {}, its C takes at most {} of flash, {} of RAM and {} a second, or {} at rest.",
        describe(processor), counted(cost.flash_bytes, "byte"), with_commas(cost.ram_bytes),
        counted(cost.instructions_per_second, "instruction"),
        with_commas(cost.instructions_per_second_at_rest));
  }
  return fmt::format(
      "On {}, its C classifies a row in at most {} of flash, {} of RAM and {}.{}{}{}",
      describe(processor), counted(cost.flash_bytes, "byte"), with_commas(cost.ram_bytes),
      counted(cost.instructions, "instruction"),
      learner ? " The flash and RAM include its learner." : "",
      probabilities ? " All three include its probabilities." : "",
      cost.instructions_per_second > 0
          ? fmt::format(" A second of samples takes at most {}.",
                        counted(cost.instructions_per_second, "instruction"))
          : "");
}

std::string luts_text(std::uint64_t luts, Fabric fabric) {
  return fmt::format("Its Verilog core takes at most {} on {}.", counted(luts, "LUT"),
                     describe(fabric));
}

void add_keys(const Description::Keys& keys, Json& json) {
  for (const auto& key : keys)
    std::visit([&](auto value) { json[std::string(key.first)] = value; }, key.second);
}

Json answer_json(const Model& model) {
  Json json = {{"task", text::task_name(model.task())}};
  add_keys(describe(model).answer_keys, json);
  return json;
}

Json model_json(const Model& model) {
  Json json = {{"features", model.feature_count()}, {"classes", model.class_count()}};
  add_keys(describe(model).keys, json);
  json.update({{"label", model.label_name()},
               {"class_names", text::class_names(model)},
               {"model_bytes", model.bytes().size()}});
  json.update(answer_json(model));
  return json;
}

Json bounds_json(const CodeCost& cost) {
  Json json = {{"flash_bytes", cost.flash_bytes},
               {"ram_bytes", cost.ram_bytes},
               {"instructions_per_row", cost.instructions}};
  if (cost.instructions_per_second > 0)
    json["instructions_per_second"] = cost.instructions_per_second;
  if (cost.instructions_per_second_at_rest > 0)
    json["instructions_per_second_at_rest"] = cost.instructions_per_second_at_rest;
  if (cost.instructions_per_call > 0) json["instructions_per_call"] = cost.instructions_per_call;
  return json;
}

}  // namespace polycirc::host::cli
