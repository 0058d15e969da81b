#pragma once

#include <string>
#include <string_view>

#include "emit/report.hpp"

// The parts of the report, each as HTML.

namespace polycirc::host {

/// Safe between tags and inside a quoted attribute. Names from the data only get there through
/// this.
std::string html_text(std::string_view text);

/// Its first line is the headings.
std::string table_of(const std::vector<std::vector<std::string>>& lines);

std::string event_curve_section(const EventCard& card);
std::string curve_section(const ReportFacts& facts);
std::string trade_off_section(std::span<const TradeOff> trade_offs);
std::string confusion_section(const Model& model, const Confusion& confusion);
std::string ranking_section(const Model& model, const Ranking& ranking);
std::string stress_section(const Scorecard& unchanged, std::span<const Stressed> stressed);
std::string feature_section(const Model& model);
std::string specimen_section(const Model& model, std::span<const std::vector<std::uint8_t>> rows);
std::string wrong_picture_section(std::span<const WrongPicture> pictures);
std::string cost_section(std::span<const BoardCosts> boards);

}  // namespace polycirc::host
