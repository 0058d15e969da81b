#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/confusion.hpp"
#include "model/examples.hpp"
#include "model/target.hpp"

namespace polycirc::host {

/// How well a score puts the rows of one class, the positive one, before those of the other.
struct Ranking {
  /// What happens if every row that scores `least` or more is taken as positive.
  struct Point {
    std::int64_t least = 0;
    double precision = 0;
    double recall = 0;
    double false_alarm_rate = 0;

    [[nodiscard]] double f1() const {
      return recall == 0 ? 0 : 2 * precision * recall / (precision + recall);
    }
  };

  /// The anomalies, or the rarer of two classes, whose score is then its lead.
  std::uint32_t positive = 1;
  /// One for each score that some row had, from the highest.
  std::vector<Point> curve;
  double roc_auc = 0;
  double average_precision = 0;

  /// Those at the best F1 and at a few steps of recall, in the same order.
  [[nodiscard]] std::vector<Point> landmarks() const;
};

/// A regression's errors, in the user's units.
struct Errors {
  double rmse = 0;
  double mae = 0;
  /// The share of the targets' variance that is explained. It is absent if they have none.
  std::optional<double> r2;
};

struct Figure {
  std::string_view name;
  double share = 0;
  /// Less is better.
  bool is_fault = false;
};

/// How well a model answered some labelled rows.
class Scorecard {
 public:
  Scorecard(Task task, std::size_t classes);
  explicit Scorecard(const Model& model) : Scorecard(model.task(), model.class_count()) {}

  /// Takes the answers to the examples from `first_row` on.
  void add(const Model& model, const Examples& examples, std::size_t first_row,
           const Answers& answers);
  Scorecard& operator+=(const Scorecard& more);

  [[nodiscard]] Task task() const { return task_; }
  [[nodiscard]] std::uint64_t rows() const { return confusion_.rows() + targets_.size(); }
  /// Of the classes, or of normal rows and anomalies.
  [[nodiscard]] const Confusion& confusion() const { return confusion_; }
  /// If there are two classes, and both have rows.
  [[nodiscard]] std::optional<Ranking> ranking() const;
  /// These two need probabilities. The second is over ten equal bins of the top probability.
  [[nodiscard]] std::optional<double> log_loss() const;
  [[nodiscard]] std::optional<double> calibration_error() const;
  [[nodiscard]] Errors errors() const;
  /// What training tries to raise: the accuracy, the `balanced` one, or the variance explained.
  [[nodiscard]] double merit(bool balanced) const;
  /// The accuracy, or the share of variance explained, or those of an alarm's two rates that it has
  /// rows for.
  [[nodiscard]] std::vector<Figure> main_figures() const;

 private:
  Task task_;
  Confusion confusion_;
  /// For each score or lead of class 1, the rows of either class that had it.
  std::map<std::int64_t, std::array<std::uint64_t, 2>> by_score_;
  std::uint64_t rated_rows_ = 0;
  double log_loss_sum_ = 0;
  /// For each bin, the sum of the top probabilities less the rows that were right.
  std::array<double, 10> overconfidence_ = {};
  std::vector<double> targets_;
  std::vector<double> misses_;
};

Scorecard score_on_host(const Model& model, const Examples& examples);

// The cells that a terminal and the report both show.

/// A class's rows, precision, recall and F1.
std::vector<std::string> class_cells(const Confusion& confusion, std::size_t label);
/// A line of headings, and a line for each of the ranking's landmarks.
std::vector<std::vector<std::string>> threshold_cells(const Model& model, const Ranking& ranking);

/// How a model did on recordings that were changed.
struct Stressed {
  /// Such as "turned by 20 degrees".
  std::string change;
  Scorecard card;
};

}  // namespace polycirc::host
