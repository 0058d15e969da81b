#include "model/trade_off.hpp"

namespace polycirc::host {

std::vector<std::vector<std::string>> trade_off_cells(std::span<const TradeOff> trade_offs) {
  std::vector<std::vector<std::string>> lines(1);
  for (const TradeOff& tried : trade_offs) {
    lines.emplace_back();
    const auto add = [&](const char* heading, std::string cell) {
      if (lines.size() == 2) lines[0].emplace_back(heading);
      lines.back().push_back(std::move(cell));
    };
    add("", tried.chosen ? "chosen" : tried.share_of_budget > 1 ? "over budget" : "");
    add("kind", tried.shape.kind_text());
    add("tables", with_commas(tried.tables));
    add("fan-in", with_commas(tried.shape.fan_in));
    add("bits", with_commas(tried.thresholds));
    if (const std::optional<CodeCost>& code = tried.bounds.code) {
      add("flash", with_commas(code->flash_bytes));
      add("RAM", with_commas(code->ram_bytes));
      add("instructions", with_commas(code->instructions));
    }
    if (tried.bounds.luts) add("LUTs", with_commas(*tried.bounds.luts));
    add("validation", percent(tried.accuracy));
  }
  return lines;
}

}  // namespace polycirc::host
