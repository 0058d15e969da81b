#pragma once

#include <functional>

#include "measured.hpp"

namespace polycirc::host {

/// Which of the held-out examples a trial is scored on.
enum class Scoring : std::uint8_t {
  all,
  /// Those of as many splits as give a steady figure.
  enough,
  /// The same with their altered copies, which is a harder test.
  copies_too,
};

/// Scores ways of training, on windows that are held out.
class Contest {
 public:
  using Trial = std::function<Confusion(const Split& rows, unsigned threads)>;

  explicit Contest(const SignalJob& job);

  [[nodiscard]] std::span<const Split> splits() const { return splits_; }
  [[nodiscard]] unsigned threads() const { return threads_; }

  /// Sums a trial over the splits.
  [[nodiscard]] Confusion run(const Measured& measured, Scoring scoring, const std::string& title,
                              const Trial& trial) const;
  /// The accuracy, which is the balanced one if training is.
  [[nodiscard]] double merit(const Confusion& result) const;
  [[nodiscard]] double errors(const Confusion& result) const {
    return static_cast<double>(result.rows()) * (1 - merit(result));
  }

 private:
  const SignalJob& job_;
  std::vector<Split> splits_;
  unsigned threads_;
};

}  // namespace polycirc::host
