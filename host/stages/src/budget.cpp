#include "stages/budget.hpp"

#include <fmt/ranges.h>

#include <array>

namespace polycirc::host {
namespace {

/// Nothing if it is zero or missing, since opening a model does not check these sections.
std::optional<std::uint32_t> word_of(std::span<const std::uint8_t> bytes, std::size_t index) {
  if (bytes.size() < 4 * index + 4) return std::nullopt;
  const std::int64_t value = read_feature(bytes, 4 * index, FeatureType::u32);
  return value == 0 ? std::nullopt : std::optional(static_cast<std::uint32_t>(value));
}

std::vector<std::uint8_t> section_of_words(const std::vector<std::uint32_t>& words) {
  std::vector<std::uint8_t> bytes(4 * words.size());
  for (std::size_t i = 0; i < words.size(); ++i)
    write_feature(bytes, 4 * i, FeatureType::u32, words[i]);
  return bytes;
}

}  // namespace

std::string_view describe(Fabric fabric) {
  constexpr std::array<std::string_view, 4> names = {"a Xilinx 7", "an iCE40", "an ECP5",
                                                     "a Gowin"};
  return names.at(static_cast<std::size_t>(fabric));
}

std::string_view describe(Processor processor) {
  constexpr std::array<std::string_view, 3> names = {"a Cortex-M4", "a Cortex-M0", "an RV32"};
  return names.at(static_cast<std::size_t>(processor));
}

std::vector<Cost> CodeLimits::judge(const CodeCost& cost) const {
  std::vector<Cost> costs;
  if (flash_bytes) costs.push_back({"--flash", cost.flash_bytes, *flash_bytes});
  if (ram_bytes) costs.push_back({"--ram", cost.ram_bytes, *ram_bytes});
  if (instructions && per_second) {
    if (cost.instructions_per_second == 0) {
      throw InputError(
          "--instructions N/s needs recordings with a rate. Give --rate when training, or leave "
          "out /s.");
    }
    costs.push_back({"--instructions", cost.instructions_per_second, *instructions, "/s"});
  } else if (instructions) {
    costs.push_back({"--instructions", cost.instructions, *instructions});
  }
  return costs;
}

void CodeLimits::set_instructions(std::string_view text, std::string_view name) {
  per_second = text.ends_with("/s");
  text.remove_suffix(per_second ? 2 : 0);
  instructions = static_cast<std::uint32_t>(allowed_limit.parse(text, name));
}

CodeLimits CodeLimits::of(const Model& model) {
  const std::span<const std::uint8_t> bytes = model.section(tag);
  const std::uint32_t kind = word_of(bytes, 0).value_or(0);
  if (kind > static_cast<std::uint32_t>(Processor::rv32)) return {};
  return {static_cast<Processor>(kind), word_of(bytes, 1), word_of(bytes, 2), word_of(bytes, 3),
          word_of(bytes, 4).has_value()};
}

std::vector<std::uint8_t> CodeLimits::section() const {
  std::vector words = {static_cast<std::uint32_t>(processor), flash_bytes.value_or(0),
                       ram_bytes.value_or(0), instructions.value_or(0)};
  if (per_second) words.push_back(1);
  return section_of_words(words);
}

std::optional<LogicLimit> LogicLimit::of(const Model& model) {
  const std::uint32_t kind = word_of(model.section(tag), 0).value_or(0);
  const std::optional<std::uint32_t> luts = word_of(model.section(tag), 1);
  if (!luts || kind > static_cast<std::uint32_t>(Fabric::gowin)) return std::nullopt;
  return LogicLimit{static_cast<Fabric>(kind), *luts};
}

std::vector<std::uint8_t> LogicLimit::section() const {
  return section_of_words({static_cast<std::uint32_t>(fabric), luts});
}

double strain(std::span<const Cost> costs) {
  double most = 0;
  for (const Cost& cost : costs)
    most = std::max(most, static_cast<double>(cost.needed) / static_cast<double>(cost.available));
  return most;
}

std::string needs_text(std::span<const Cost> costs) {
  std::vector<std::string> needs;
  for (const Cost& cost : costs) {
    if (!cost.fits())
      needs.push_back(fmt::format("{} {}{}", cost.resource, cost.needed, cost.unit));
  }
  return fmt::format("{}", fmt::join(needs, " and "));
}

}  // namespace polycirc::host
