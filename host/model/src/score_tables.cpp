#include "model/scorecard.hpp"

#include "stages/answers.hpp"
#include "support/text.hpp"

namespace polycirc::host {

std::vector<std::string> class_cells(const Confusion& confusion, std::size_t label) {
  const bool has_rows = confusion.rows_of(label) > 0;
  const bool was_answered = confusion.taken_for(label) > 0;
  return {with_commas(confusion.rows_of(label)),
          was_answered ? percent(confusion.precision_of(label)) : "-",
          has_rows ? percent(confusion.accuracy_of(label)) : "-",
          has_rows || was_answered ? fmt::format("{:.3f}", confusion.f1_of(label)) : "-"};
}

std::vector<std::vector<std::string>> threshold_cells(const Model& model, const Ranking& ranking) {
  const std::optional<Calibration> head = calibration_of(model);
  std::vector<std::vector<std::string>> lines = {
      {"least score", "precision", "recall", "F1", "false alarms"}};
  if (head) lines[0].insert(lines[0].begin() + 1, "probability");
  for (const Ranking::Point& point : ranking.landmarks()) {
    lines.push_back({std::to_string(point.least), percent(point.precision), percent(point.recall),
                     fmt::format("{:.3f}", point.f1()), percent(point.false_alarm_rate)});
    if (head) {
      lines.back().insert(lines.back().begin() + 1,
                          fmt::format("{:.4f}", probability_at(*head, point.least)));
    }
  }
  return lines;
}

}  // namespace polycirc::host
