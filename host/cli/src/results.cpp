#include "results.hpp"

#include "model/scorecard.hpp"
#include "stages/answers.hpp"
#include "support/text.hpp"

namespace polycirc::host::cli {
namespace {

Json or_null(bool is_known, const auto& figure) {
  return is_known ? Json(figure()) : Json();
}

Json recall_json(const Confusion& confusion, std::size_t label) {
  return or_null(confusion.rows_of(label) > 0, [&] { return confusion.accuracy_of(label); });
}

double share_of(std::uint64_t part, std::uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

Json ranking_json(const Model& model, const Ranking& ranking) {
  const std::optional<Calibration> head = calibration_of(model);
  Json curve = Json::array();
  for (const Ranking::Point& point : ranking.curve) {
    Json& entry = curve.emplace_back(Json{{"score", point.least},
                                          {"precision", point.precision},
                                          {"recall", point.recall},
                                          {"false_alarm_rate", point.false_alarm_rate}});
    if (head) entry["probability"] = probability_at(*head, point.least);
  }
  return {{"positive_class", answer_names(model).at(ranking.positive)},
          {"roc_auc", ranking.roc_auc},
          {"average_precision", ranking.average_precision},
          {"precision_recall_curve", curve}};
}

void print_confusion(const Confusion& confusion, std::span<const std::string> names) {
  constexpr std::size_t widest_matrix = 30;
  const std::size_t classes = confusion.counts().size();
  const bool with_matrix = classes <= widest_matrix;
  std::vector<std::vector<std::string>> lines = {{"label", "rows", "precision", "recall", "F1"}};
  for (std::size_t c = 0; c < classes; ++c) {
    std::vector<std::string> row = class_cells(confusion, c);
    row.insert(row.begin(), printable(names[c]));
    if (with_matrix) {
      lines[0].push_back((c == 0 ? "  taken for " : "") + printable(names[c]));
      for (const std::uint64_t count : confusion.counts()[c])
        row.push_back(count == 0 ? "." : std::to_string(count));
    }
    lines.push_back(row);
  }
  print_line("");
  print_columns(lines, 1);
  if (!with_matrix) print_line("\nThe confusion matrix is in the output of --json.");
}

}  // namespace

Json prediction_of(const Model& model, std::span<const std::string> names, std::uint32_t answer) {
  if (const auto number = scale_of(model)) return number->value_of(answer);
  if (model.task() == Task::classify && answer == model.class_count()) return nullptr;
  return names[answer];
}

std::string prediction_text(const Json& prediction, std::span<const std::string> names) {
  if (prediction.is_number()) return fmt::format("{}", prediction.get<double>());
  return prediction.is_null() ? names.back() : prediction.get<std::string>();
}

Json headline_json(const Scorecard& card, const std::string& prefix) {
  const Confusion& confusion = card.confusion();
  Json json = {{prefix + "rows", card.rows()}};
  if (card.task() == Task::regress) {
    const Errors errors = card.errors();
    json[prefix + "rmse"] = errors.rmse;
    json[prefix + "mae"] = errors.mae;
    json[prefix + "r2"] = errors.r2 ? Json(*errors.r2) : Json();
    return json;
  }
  json[prefix + "accuracy"] = confusion.accuracy();
  json[prefix + "balanced_accuracy"] = confusion.balanced_accuracy();
  if (card.task() == Task::classify) return json;
  json[prefix + "false_alarm_rate"] = or_null(confusion.rows_of(0) > 0, [&] {
    return share_of(confusion.counts()[0][1], confusion.rows_of(0));
  });
  json[prefix + "detection_rate"] = recall_json(confusion, 1);
  const std::optional<Ranking> ranking = card.ranking();
  json[prefix + "roc_auc"] = ranking ? Json(ranking->roc_auc) : Json();
  json[prefix + "average_precision"] = ranking ? Json(ranking->average_precision) : Json();
  return json;
}

std::string headline_text(const Scorecard& card) {
  const Confusion& confusion = card.confusion();
  if (card.task() == Task::regress) {
    const Errors errors = card.errors();
    return fmt::format("error {:.4g} (root mean square, of {}); mean absolute error {:.4g}{}",
                       errors.rmse, counted(card.rows(), "row"), errors.mae,
                       errors.r2 ? fmt::format("; R² {:.4f}", *errors.r2) : "");
  }
  if (card.task() == Task::classify) {
    return fmt::format("accuracy {} ({} of {}); balanced over the classes, {}",
                       percent(confusion.accuracy()), with_commas(confusion.right()),
                       counted(confusion.rows(), "row"), percent(confusion.balanced_accuracy()));
  }
  const auto alarms = [&](std::size_t label, std::string_view noun) {
    const std::uint64_t raised = confusion.counts()[label][1];
    const std::uint64_t rows = confusion.rows_of(label);
    return fmt::format("{} of {}{}", with_commas(raised), counted(rows, noun),
                       rows == 0 ? "" : fmt::format(" ({})", percent(share_of(raised, rows))));
  };
  return fmt::format("alarms on {} and on {}", alarms(1, "anomalous row"), alarms(0, "normal row"));
}

Json results_json(const Model& model, const Scorecard& card) {
  Json json = headline_json(card);
  if (card.task() == Task::regress) return json;
  const Confusion& confusion = card.confusion();
  const std::vector<std::string> names = answer_names(model);
  for (std::size_t c = 0; c < confusion.counts().size(); ++c) {
    json["per_class"].push_back({{"label", names[c]},
                                 {"rows", confusion.rows_of(c)},
                                 {"accuracy", recall_json(confusion, c)},
                                 {"precision", or_null(confusion.taken_for(c) > 0,
                                                       [&] { return confusion.precision_of(c); })},
                                 {"recall", recall_json(confusion, c)},
                                 {"f1", or_null(confusion.rows_of(c) + confusion.taken_for(c) > 0,
                                                [&] { return confusion.f1_of(c); })}});
  }
  json["confusion"] = confusion.counts();
  json["macro_f1"] = confusion.macro_f1();
  if (names.size() > confusion.counts().size())
    json["unknown_rate"] = share_of(confusion.declined(), card.rows());
  if (const std::optional<double> loss = card.log_loss()) {
    json["log_loss"] = *loss;
    json["calibration_error"] = card.calibration_error().value();
  }
  if (const std::optional<Ranking> ranking = card.ranking())
    json.update(ranking_json(model, *ranking));
  return json;
}

void print_results(const Model& model, const Scorecard& card) {
  if (card.task() == Task::regress) return;
  const Confusion& confusion = card.confusion();
  const std::vector<std::string> names = answer_names(model);
  if (names.size() > confusion.counts().size()) {
    print_line("Declined{}: {} ({}), which count as wrong.",
               names.back() == "unknown" ? " as unknown" : "", counted(confusion.declined(), "row"),
               percent(share_of(confusion.declined(), card.rows())));
  }
  const std::optional<double> loss = card.log_loss();
  print_line("Mean F1 {:.3f}{}.", confusion.macro_f1(),
             loss ? fmt::format("; log loss {:.3f}; calibration error {:.3f}", *loss,
                                card.calibration_error().value())
                  : "");
  print_confusion(confusion, names);

  const std::optional<Ranking> ranking = card.ranking();
  if (!ranking) return;
  print_line("\nFinding {}: ROC AUC {:.4f}; average precision {:.4f}. With another threshold:\n",
             in_quotes(names[ranking->positive]), ranking->roc_auc, ranking->average_precision);
  print_columns(threshold_cells(model, *ranking), 0);
  print_line("\n`polycirc threshold` puts one into the model, and --json gives the whole curve.");
}

}  // namespace polycirc::host::cli
