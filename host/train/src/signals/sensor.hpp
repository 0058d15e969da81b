#pragma once

#include "data/recordings.hpp"
#include "model/vectors.hpp"
#include "train/train.hpp"

namespace polycirc::host {

/// What is known of the sensor behind some recordings.
struct Sensor {
  struct Channel {
    /// The code that another gain leaves where it is. That is a converter's bias, if it has one.
    std::int32_t pivot = 0;
    /// In codes: how far from that the true bias may be, since only the values can suggest it.
    std::int32_t doubt = 0;
    /// In codes: how far another mounting, gain or offset may move its level.
    std::int32_t tolerance = 0;
    bool is_axis = false;
  };

  /// The axes of each share one coding, whose code 0 is the vector's own zero.
  std::vector<Axes> vectors;
  std::vector<Feature> codings;
  std::vector<Channel> channels;
  /// How far a group's sensor usually points from the others', in the same class.
  double spread_degrees = 0;
};

/// Finds the vectors, and chooses the finest 16-bit scale that holds each channel. Values that are
/// already a converter's counts keep them.
Sensor fit_sensor(const Recordings& recordings, const SignalOptions& signal,
                  const TrainOptions& options);

/// The values of one channel, or of a vector's axes together, that their coding has to suit.
struct ChannelValues {
  /// A sample, in rising order, with no wild ones.
  std::vector<double> sorted;
  /// All but the ends of a long tail, which saturate rather than cost the rest their precision.
  ValueRange held;
};

ChannelValues values_of_channel(const Recordings& recordings, std::size_t channel);

/// `may_centre` lets values that lie far from zero have an offset. With `is_watched`, there is room
/// for a wild value to stand out.
Feature fit_scale(const Recordings& recordings, std::span<const std::uint32_t> channels,
                  const ChannelValues& values, bool may_centre, bool is_watched);

}  // namespace polycirc::host
