#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/event_card.hpp"
#include "model/scorecard.hpp"
#include "model/trade_off.hpp"
#include "polycirc/image/model.hpp"
#include "stages/budget.hpp"

namespace polycirc::host {

struct BoardCosts {
  std::string board;
  std::string description;
  std::vector<Cost> to_classify;
  std::vector<Cost> to_learn;
};

struct WrongPicture {
  /// The bytes of a file.
  std::string png;
  std::string label;
  std::string answer;
  /// Its file, or its row.
  std::string place;
};

struct ReportFacts {
  const Model& model;
  /// The training data, and its rows.
  std::string source;
  std::size_t rows = 0;
  std::span<const CurvePoint> curve;
  /// An anomaly model may have had no labelled rows.
  const std::optional<Scorecard>& card;
  /// Its rows: "test", "validation" or "training".
  std::string_view scored_on;
  std::vector<BoardCosts> costs;
  std::span<const TradeOff> trade_offs = {};
  /// For a model that takes samples, a row of each class, or nothing in its place.
  std::span<const std::vector<std::uint8_t>> specimens = {};
  /// The recordings or pictures of `card`, changed.
  std::span<const Stressed> stressed = {};
  /// Of the test, or else of training.
  std::span<const WrongPicture> wrong_pictures = {};
};

/// One page of HTML that has no script, and loads nothing.
std::string report_page(const ReportFacts& facts);

struct EventReportFacts {
  const Model& model;
  std::string source;
  const EventCard& card;
  /// Its recordings: "test" or "held-out".
  std::string_view scored_on;
  std::vector<BoardCosts> costs;
  std::span<const StressedEvents> stressed = {};
};

/// The same for a detector.
std::string report_page(const EventReportFacts& facts);

}  // namespace polycirc::host
