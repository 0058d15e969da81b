#pragma once

#include "data/recordings.hpp"
#include "train/train.hpp"

namespace polycirc::host {

enum class FeatureKind : std::uint8_t { automatic, raw, filters, spectrum, speech };

/// Reads the word of --features.
FeatureKind parse_feature_kind(std::string_view word);

struct SignalOptions {
  /// Without one, each recording is an example.
  std::optional<Extent> window = {};
  /// The default is a window.
  std::optional<Extent> hop = {};
  FeatureKind features = FeatureKind::automatic;
  std::optional<std::size_t> max_examples = {};
};

/// Chooses a front end, and trains tables on its codes. The result depends only on the arguments.
Training train(Recordings recordings, const SignalOptions& signal, const TrainOptions& options,
               Kernel kernel = Kernel::best());

}  // namespace polycirc::host
