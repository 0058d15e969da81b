#include "model/event_card.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

std::vector<std::string> figure_cells(std::string heading, const EventTally& tally,
                                      std::uint32_t threshold) {
  const std::optional<double> rate = tally.detection_rate(threshold);
  return {std::move(heading), rate ? percent(*rate) : "-",
          with_commas(tally.at.at(threshold).false_alarms),
          fmt::format("{:.2f}", tally.false_alarms_per_hour(threshold))};
}

}  // namespace

std::vector<std::vector<std::string>> curve_cells(const EventCard& card) {
  std::vector<std::vector<std::string>> lines = {{"score", "found", "false alarms", "an hour"}};
  // The keenest for each doubling of the false alarms.
  std::uint64_t most = 20 * (card.false_alarms() + 5);
  bool is_past_all = false;
  for (const std::uint32_t threshold : card.curve()) {
    const std::uint64_t false_alarms = card.tally.at.at(threshold).false_alarms;
    if (threshold != card.threshold && (false_alarms > most || is_past_all)) continue;
    lines.push_back(
        figure_cells(fmt::format("{}{}", threshold, threshold == card.threshold ? " (now)" : ""),
                     card.tally, threshold));
    most = false_alarms / 2;
    is_past_all = false_alarms == 0;
  }
  return lines;
}

std::vector<std::vector<std::string>> error_cells(const Model& model, const EventCard& card) {
  std::vector<std::vector<std::string>> lines = {{"error", "label", "file", "seconds", "score"}};
  for (const EventOutcome& outcome : card.outcomes) {
    if (outcome.verdict == EventOutcome::Verdict::found) continue;
    lines.push_back({outcome.verdict == EventOutcome::Verdict::missed ? "miss" : "false alarm",
                     printable(model.class_name(outcome.kind)), printable(outcome.moment.file),
                     fmt::format("{:.2f}", outcome.moment.seconds), std::to_string(outcome.score)});
  }
  return lines;
}

std::vector<std::vector<std::string>> stress_cells(std::span<const StressedEvents> results) {
  std::vector<std::vector<std::string>> lines = {{"change", "found", "false alarms", "an hour"}};
  for (const auto& [change, card] : results)
    lines.push_back(figure_cells(change, card.tally, card.threshold));
  return lines;
}

}  // namespace polycirc::host
