#include "changes.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "data/recording_files.hpp"
#include "model/vectors.hpp"
#include "polycirc/random.hpp"

namespace polycirc::host::cli {
namespace {

using SampleChange = std::function<void(std::vector<double>&)>;

template <class Visit>
void for_each_value(const Recording& recording, std::size_t channels, Visit visit) {
  recording.values.read(channels, [&](std::span<const double> some) {
    for (std::size_t at = 0; at < some.size(); at += channels) {
      for (std::size_t c = 0; c < channels; ++c) visit(c, some[at + c]);
    }
    return true;
  });
}

/// The value of each channel that another gain or a turn leaves where it is. That is the middle of
/// one that stays far from zero, as a converter's does, and otherwise 0.
std::vector<double> zeros_of(const Model& model, const Recordings& recordings) {
  std::vector<double> lows(recordings.channels.size(), HUGE_VAL);
  std::vector<double> highs(lows.size(), -HUGE_VAL);
  for (const Recording& recording : recordings.all) {
    for_each_value(recording, lows.size(), [&](std::size_t c, double value) {
      lows[c] = std::min(lows[c], value);
      highs[c] = std::max(highs[c], value);
    });
  }
  std::vector<double> zeros(lows.size());
  for (std::size_t c = 0; c < zeros.size(); ++c)
    zeros[c] = has_bias(lows[c], highs[c]) ? lows[c] / 2 + highs[c] / 2 : 0;
  for (const Axes& axes : vectors_of(model)) {
    for (const std::uint32_t axis : axes)
      zeros[axis] = states_vectors(model) ? zero_of(model.feature(axis)) : 0;
  }
  return zeros;
}

SampleChange turning(const Rotation& rotation, const std::vector<Axes>& vectors,
                     const std::vector<double>& zeros) {
  return [=](std::vector<double>& values) {
    for (std::size_t at = 0; at < values.size(); at += zeros.size()) {
      const std::span sample = std::span(values).subspan(at, zeros.size());
      for (const Axes& axes : vectors) {
        const double zero = zeros[axes[0]];
        const std::array old = {sample[axes[0]] - zero, sample[axes[1]] - zero,
                                sample[axes[2]] - zero};
        for (std::size_t i = 0; i < 3; ++i)
          sample[axes.at(i)] =
              std::inner_product(old.begin(), old.end(), rotation.at(i).begin(), zero);
      }
    }
  };
}

SampleChange amplifying(double gain, const std::vector<double>& zeros) {
  return [=](std::vector<double>& values) {
    for (std::size_t at = 0; at < values.size(); at += zeros.size()) {
      for (std::size_t c = 0; c < zeros.size(); ++c)
        values[at + c] = zeros[c] + gain * (values[at + c] - zeros[c]);
    }
  };
}

/// The noise's deviation is that share of each channel's own, in the same recording.
SampleChange adding_noise(double share, const Recording& recording, std::size_t channels,
                          std::uint64_t seed) {
  const double count = static_cast<double>(recording.values.size()) / static_cast<double>(channels);
  std::vector<double> means(channels);
  std::vector<double> reaches(channels);
  for_each_value(recording, channels,
                 [&](std::size_t c, double value) { means[c] += value / count; });
  for_each_value(recording, channels, [&](std::size_t c, double value) {
    reaches[c] += (value - means[c]) * (value - means[c]);
  });
  // Even noise has a deviation of its half width over the root of 3.
  for (double& reach : reaches)
    reach = std::isfinite(reach) ? share * std::sqrt(3 * reach / count) : 0;
  return [reaches, random = Random(seed)](std::vector<double>& values) mutable {
    for (std::size_t at = 0; at < values.size(); at += reaches.size()) {
      for (std::size_t c = 0; c < reaches.size(); ++c)
        values[at + c] += reaches[c] * (random.below(2001) / 1000.0 - 1);
    }
  };
}

/// `change_for` takes a recording and its number.
std::function<Recordings()> each_sample(
    const Recordings& recordings,
    std::function<SampleChange(const Recording&, std::size_t)> change_for) {
  return [&recordings, change_for = std::move(change_for)] {
    Recordings changed = recordings;
    for (std::size_t r = 0; r < changed.all.size(); ++r) {
      SampleValues& values = changed.all[r].values;
      const std::size_t size = values.size();
      values = std::move(values).changed(changed.channels.size(), size,
                                         change_for(recordings.all[r], r));
    }
    return changed;
  };
}

std::function<Recordings()> paced(const Recordings& recordings, double pace) {
  return [&recordings, pace] {
    Recordings changed = recordings;
    for (Recording& recording : changed.all) {
      recording.rate_hz = pace;
      resample(recording, changed.channels.size(), 1);
    }
    return changed;
  };
}

}  // namespace

std::vector<Change> stress_changes(const Model& model, const Recordings& recordings) {
  const std::vector<Axes> vectors = vectors_of(model);
  const std::vector<double> zeros = zeros_of(model, recordings);
  std::vector<Change> changes;
  for (const int degrees : {3, 20, 90}) {
    if (vectors.empty()) break;
    Change& change = changes.emplace_back(Change{fmt::format("turned by {} degrees", degrees), {}});
    for (const std::array<double, 3>& axis :
         {std::array{1.0, 0.0, 0.0}, {0.0, 1.0, 0.0}, {0.0, 0.0, 1.0}}) {
      // Every other recording goes the other way.
      const std::size_t before = change.variants.size() * recordings.all.size();
      change.variants.push_back(each_sample(recordings, [=](const Recording&, std::size_t r) {
        return turning(rotation_about(axis, (before + r) % 2 == 0 ? -degrees : degrees), vectors,
                       zeros);
      }));
    }
  }
  for (const int part : {2, 20, -2, -20}) {
    changes.push_back({fmt::format("{} % {}", std::abs(part), part > 0 ? "stronger" : "weaker"),
                       {each_sample(recordings, [=](const Recording&, std::size_t) {
                         return amplifying(1 + part / 100.0, zeros);
                       })}});
  }
  for (const int part : {2, 10, -2, -10})
    changes.push_back({fmt::format("{} % {}", std::abs(part), part > 0 ? "faster" : "slower"),
                       {paced(recordings, 1 + part / 100.0)}});
  for (const int part : {10, 30}) {
    changes.push_back({fmt::format("noisier by {} %", part),
                       {each_sample(recordings, [part, channels = zeros.size()](
                                                    const Recording& recording, std::size_t r) {
                         return adding_noise(part / 100.0, recording, channels, Random(r).next());
                       })}});
  }
  return changes;
}

}  // namespace polycirc::host::cli
