#pragma once

#include "../job.hpp"
#include "bank.hpp"
#include "stages/front_end.hpp"
#include "train/splits.hpp"

namespace polycirc::host {

/// What stays the same while recordings are trained on.
struct SignalJob {
  const Corpus& corpus;
  const TrainOptions& options;
  Kernel kernel;
  std::vector<std::string> classes;
  /// The class of each window.
  std::vector<std::uint32_t> labels;
};

/// A bank, and its codes for some variants of the windows.
struct Measured {
  /// Takes up to `most_rows`: an even sample of the windows, or all of them with their copies.
  Measured(const SignalJob& job, Bank drawn, std::size_t most_rows);

  /// The rows of those windows. The copies of those that are held out are on neither side, by
  /// default.
  [[nodiscard]] Split rows_of(const Split& windows, bool holds_copies = false) const;
  [[nodiscard]] std::vector<std::uint32_t> all_rows() const { return numbers_below(labels.size()); }

  Bank bank;
  std::vector<Variant> variants;
  /// For each row.
  std::vector<std::uint32_t> labels;
  CodeMatrix codes;
};

/// For the run that makes the model.
void note_if_sampled(const SignalJob& job, const Measured& measured);

/// The job of training on these rows of codes, and a row of labels for each.
Job job_for_codes(const SignalJob& job, const Bank& bank, std::size_t rows);
Labels labels_for_codes(const SignalJob& job, const Measured& measured,
                        std::span<const std::uint32_t> rows);

/// Puts before a model of the bank's codes just the measures that it reads.
StoredModel with_front_end(const SignalJob& job, const Bank& bank, const Model& tables);

// A small model reads a few measures, chosen for what they tell against what they cost.

bool fits_any_measure(const SignalJob& job, const Bank& bank);

/// Measures of the bank, in rising order, chosen on these rows. Under a budget they leave room for
/// tables to read them, and if not even one does, it refuses with the least that would do.
std::vector<std::uint32_t> choose_measures(const SignalJob& job, const Measured& measured,
                                           std::span<const std::uint32_t> rows, std::size_t most);

}  // namespace polycirc::host
