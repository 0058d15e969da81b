#pragma once

#include <functional>

#include "../trials.hpp"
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
  using Entry = std::function<Trial(const Split& rows, unsigned threads)>;

  explicit Contest(const SignalJob& job);

  [[nodiscard]] std::span<const Split> splits() const { return splits_; }
  [[nodiscard]] unsigned threads() const { return threads_; }

  /// Sums a trial over the splits.
  [[nodiscard]] Trial run(const Measured& measured, Scoring scoring, const std::string& title,
                          const Entry& entry) const;
  /// As `Scorecard::merit`.
  [[nodiscard]] double merit(const Trial& result) const;
  /// Whether one is ahead of the other by more than chance would put it.
  [[nodiscard]] bool is_clearly_better(const Trial& one, const Trial& other) const;

 private:
  const SignalJob& job_;
  std::vector<Split> splits_;
  unsigned threads_;
};

}  // namespace polycirc::host
