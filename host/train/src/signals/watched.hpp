#pragma once

#include "measured.hpp"

// What a model of recordings checks the ranges of.

namespace polycirc::host {

/// Adds the `guards_of` each channel, which an anomaly model keeps whatever they cost.
void add_guards(Bank& bank);
bool is_guard(const Bank& bank, const Measure& measure);

/// Whether an anomaly model's tables may read it. The level of an axis tells only how the sensor is
/// mounted, and one extreme sample is mostly chance, so those are left to the ranges.
bool suits_tables(const Bank& bank, const Measure& measure, const Sensor& sensor);

/// For each measure. Its noise is the median step between two examples that follow without overlap.
std::vector<Yardstick> yardsticks_of(const Measured& measured);

/// One for each measure.
std::vector<Watch> watches_of_measures(const Bank& bank, const Sensor& sensor);

}  // namespace polycirc::host
