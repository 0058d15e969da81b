#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "model/classes.hpp"

namespace polycirc::host {

/// How often each class was taken for each other.
class Confusion {
 public:
  explicit Confusion(std::size_t classes)
      : counts_(classes, std::vector<std::uint64_t>(classes)),
        rows_by_class_(classes),
        answers_(classes + 1) {}

  /// A label or an answer that is no class counts as wrong.
  void add(std::span<const std::uint32_t> labels, std::span<const std::uint32_t> answers) {
    for (std::size_t row = 0; row < answers.size(); ++row, ++rows_) {
      ++answers_[std::min<std::size_t>(answers[row], counts_.size())];
      if (labels[row] == unknown_class) continue;
      ++rows_by_class_[labels[row]];
      if (answers[row] < counts_.size()) ++counts_[labels[row]][answers[row]];
      if (answers[row] == labels[row]) ++right_;
    }
  }

  Confusion& operator+=(const Confusion& more) {
    for (std::size_t label = 0; label < counts_.size(); ++label) {
      for (std::size_t c = 0; c < counts_.size(); ++c) counts_[label][c] += more.counts_[label][c];
      rows_by_class_[label] += more.rows_by_class_[label];
    }
    for (std::size_t c = 0; c < answers_.size(); ++c) answers_[c] += more.answers_[c];
    rows_ += more.rows_;
    right_ += more.right_;
    return *this;
  }

  [[nodiscard]] std::uint64_t rows() const { return rows_; }
  [[nodiscard]] std::uint64_t right() const { return right_; }
  [[nodiscard]] double accuracy() const { return fraction(right_, rows_); }

  [[nodiscard]] std::uint64_t rows_of(std::size_t label) const { return rows_by_class_[label]; }
  /// The class must have rows.
  [[nodiscard]] double accuracy_of(std::size_t label) const {
    return fraction(counts_[label][label], rows_of(label));
  }
  /// The mean of those, over the classes that have rows.
  [[nodiscard]] double balanced_accuracy() const {
    double sum = 0;
    double classes = 0;
    for (std::size_t label = 0; label < counts_.size(); ++label) {
      if (rows_of(label) == 0) continue;
      sum += accuracy_of(label);
      ++classes;
    }
    return classes == 0 ? 0 : sum / classes;
  }
  /// The share of the rows taken for a class that have its label, or 0 if none was.
  [[nodiscard]] double precision_of(std::size_t label) const {
    return taken_for(label) == 0 ? 0 : fraction(counts_[label][label], taken_for(label));
  }
  /// The class must have rows, or have been an answer.
  [[nodiscard]] double f1_of(std::size_t label) const {
    return fraction(2 * counts_[label][label], rows_of(label) + taken_for(label));
  }
  /// The mean of those.
  [[nodiscard]] double macro_f1() const {
    double sum = 0;
    double classes = 0;
    for (std::size_t label = 0; label < counts_.size(); ++label) {
      if (rows_of(label) + taken_for(label) == 0) continue;
      sum += f1_of(label);
      ++classes;
    }
    return classes == 0 ? 0 : sum / classes;
  }
  [[nodiscard]] std::uint64_t taken_for(std::size_t label) const { return answers_[label]; }
  /// The rows whose answer was no class.
  [[nodiscard]] std::uint64_t declined() const { return answers_.back(); }
  /// By label, then by answer.
  [[nodiscard]] const std::vector<std::vector<std::uint64_t>>& counts() const { return counts_; }

 private:
  static double fraction(std::uint64_t part, std::uint64_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  }

  std::vector<std::vector<std::uint64_t>> counts_;
  std::vector<std::uint64_t> rows_by_class_;
  std::vector<std::uint64_t> answers_;
  std::uint64_t rows_ = 0;
  std::uint64_t right_ = 0;
};

/// A point on the curve of a training run.
struct CurvePoint {
  /// The examples so far.
  std::uint64_t examples = 0;
  /// Of those since the last point, with their noise, each before it was learnt. For a
  /// regression it is the share of their variance that was explained.
  double accuracy = 0;
};

}  // namespace polycirc::host
