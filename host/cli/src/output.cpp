#include "output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>

#include "model/heads.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"
#include "text/description.hpp"
#include "text/measures.hpp"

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

std::string bounds_text(const CodeCost& cost, Processor processor, bool learner,
                        bool probabilities) {
  return fmt::format("On {}, its C classifies a row in at most {} of flash, {} of RAM and {}.{}{}",
                     describe(processor), counted(cost.flash_bytes, "byte"),
                     with_commas(cost.ram_bytes), counted(cost.instructions, "instruction"),
                     learner ? " The flash and RAM include its learner." : "",
                     probabilities ? " All three include its probabilities." : "");
}

std::string luts_text(std::uint64_t luts, Fabric fabric) {
  return fmt::format("Its Verilog core takes at most {} on {}.", counted(luts, "LUT"),
                     describe(fabric));
}

void add_head_keys(const Model& model, Json& json) {
  json["task"] = text::task_name(model.task());
  if (model.task() == Task::classify)
    json["has_probabilities"] = head_of<ProbabilityHead>(model).has_value();
  if (const auto decision = head_of<DecisionHead>(model))
    json.update({{"least_score", decision->least_score}, {"least_lead", decision->least_lead}});
  if (const auto alarm = head_of<AlarmHead>(model)) json["threshold"] = alarm->state.threshold();
  if (const auto number = head_of<NumberHead>(model))
    json.update({{"value_offset", number->offset}, {"value_exponent", number->exponent}});
}

std::string head_text(const Model& model) {
  if (const auto alarm = head_of<AlarmHead>(model)) {
    if (alarm->state.threshold() >= model.highest_score())
      return "It raises no alarm until it has learnt more of what is normal.";
    return fmt::format("A row is an anomaly if it scores more than {}, of {}.",
                       with_commas(alarm->state.threshold()), with_commas(model.highest_score()));
  }
  if (const auto number = head_of<NumberHead>(model)) {
    return fmt::format("It gives {} from {:.6g} to {:.6g}, in steps of {:.3g}.",
                       in_quotes(model.label_name()), value_of(*number, 0),
                       value_of(*number, model.highest_score()), std::ldexp(1, -number->exponent));
  }
  const DecisionHead decision = head_of<DecisionHead>(model).value_or(DecisionHead{});
  std::string text;
  if (decision.least_score > 0)
    text = fmt::format("A row is {} unless a class scores {}.", text::declined_word(model),
                       decision.least_score);
  if (decision.least_lead == 1) return text;
  return fmt::format("{}{}{} needs a lead of {}.", text, text.empty() ? "" : " ",
                     in_quotes(model.class_name(1)), decision.least_lead);
}

void add_front_end_keys(const Model& model, Json& json) {
  const std::optional<FrontEnd> front_end = FrontEnd::of(model);
  if (!front_end) return;
  const Framing& framing = front_end->framing;
  json["channels"] = framing.channels;
  json[framing.is_windowed() ? "window" : "max_samples"] = framing.capacity;
  if (framing.is_windowed()) json["hop"] = framing.hop;
  if (const std::optional<double> rate = text::rate_hz(framing)) json["rate_hz"] = *rate;
  json["measures"] = front_end->measures.size();
}

Json bounds_json(const CodeCost& cost) {
  return {{"flash_bytes", cost.flash_bytes},
          {"ram_bytes", cost.ram_bytes},
          {"instructions_per_row", cost.instructions}};
}

}  // namespace polycirc::host::cli
