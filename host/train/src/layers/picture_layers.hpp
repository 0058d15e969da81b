#pragma once

#include "../choice.hpp"
#include "picture_examples.hpp"
#include "picture_plan.hpp"

namespace polycirc::host {

/// Layers over a job's pictures, as far as their validation. The job and the data must outlive it.
class PictureLayers {
 public:
  /// Null unless the options ask for layers, or a budget that they fit leaves the choice open.
  static std::unique_ptr<PictureLayers> validated(const Job& job, const Dataset& data);

  PictureLayers(const Job& job, const Dataset& data, const TrainOptions& wide, StackShape shape);

  /// Where pictures are plentiful, a search among tables is slow. It need not go on if its first
  /// round falls short of this.
  [[nodiscard]] std::optional<double> merit_to_rival() const;
  /// Whether they did clearly better than such tables do, on the same pictures.
  [[nodiscard]] bool beat(const Choice& tables) const;
  /// With its heads.
  Training finish();

 private:
  const Job& job_;
  const Dataset& data_;
  TrainOptions options_;
  std::vector<std::uint32_t> labels_;
  StackJob stack_job_;
  StackShape shape_;
  PictureExamples examples_;
  LayeredTrainer trainer_;
  std::vector<Split> splits_;
  /// Where pictures are plentiful, the model that was validated is the one to keep.
  std::optional<LayeredTrainer::Result> kept_;
  std::optional<Trial> trial_;
};

}  // namespace polycirc::host
