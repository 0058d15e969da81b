#pragma once

#include "model/strengths.hpp"
#include "ranges.hpp"
#include "search/trials.hpp"
#include "signals/sensor.hpp"

// The steps of `train` that rows and recordings share.

namespace polycirc::host {

bool can_slide_over(ImageShape image);
/// Refuses options that cannot go together, or with data of this shape.
void check_options(const DataShape& shape, const TrainOptions& options);
void check_detector_options(const SignalOptions& signal, const TrainOptions& options);
/// Whether the flags insist on them.
bool asks_for_layers(FeatureKind features, const LayerOptions& layers);
/// Labels for so many normal rows, in place of any that they had.
Labels all_normal(const std::optional<Labels>& labels, std::size_t rows);
/// Those of `data`. Those of a layout, and then of the options, keep their numbers. A model that
/// does not classify has just one.
std::vector<std::string> plan_classes(const Dataset& data, const TrainOptions& options);

struct Choice {
  Candidate candidate;
  /// If there was a search.
  std::vector<TradeOff> trade_offs = {};
  /// The search stopped after its first round, since no shape reached the merit that was asked.
  bool is_outclassed = false;
};

/// Finds the most accurate shape within the options' limits, on the rows that `splits` hold out.
/// If there is none, it refuses with the least limits that would do.
Choice search_within_budget(const Job& job, const Dataset& data, std::span<const Split> splits,
                            std::optional<double> least_merit = {});
/// That, or with no limits the options' own.
Choice choose_shape(const Job& job, const Dataset& data, std::span<const Split> splits,
                    std::optional<double> least_merit = {});
/// Trains on all of `data`. An anomaly model's threshold comes from what `splits` hold out.
Training train_as_chosen(const Job& job, Dataset data, const Choice& choice,
                         std::span<const Split> splits);
/// Adds what the model has to remember of the options, the heads that come from a `trial`, and its
/// ranges.
void conclude(Training& training, const std::optional<Trial>& trial, FittedRanges ranges,
              const TrainOptions& options);
/// Each row's class. Where there is one score, that is 0.
std::vector<std::uint32_t> classes_of_rows(const Dataset& data,
                                           std::span<const std::string> classes,
                                           const TrainOptions& options);
/// Adds what later data is checked against. `units` are those of the features, and then the
/// label's.
void describe_data(Training& training, std::vector<std::string> units, const Strengths& strengths,
                   const TrainOptions& options);
/// And for recordings, their vectors and their clock.
void describe_sensor(Training& training, const Sensor& sensor, const RecordingLayout& layout);

}  // namespace polycirc::host
