#pragma once

#include <string>

#include "layer_pass.hpp"
#include "polycirc/stages/layer.hpp"
#include "train/plan.hpp"

namespace polycirc::host {

/// A layer that owns its arrays.
struct TrainedLayer {
  CodeLayer::Shape shape;
  std::vector<CodeLayer::Cut> cuts;
  std::vector<std::uint8_t> weights;

  [[nodiscard]] CodeLayer view() const { return {shape, cuts, weights}; }
};

/// What layers are trained on, and the loss of a linear head that they are trained under.
class Course {
 public:
  /// A batch is always cut in the same way, so the threads make no difference.
  static constexpr std::size_t shard_count = 4;
  static constexpr std::size_t shard_examples = 16;
  static constexpr std::size_t batch_examples = shard_count * shard_examples;

  /// The head has, for each of its scores, a weight for each of the last layer's codes and then a
  /// bias. A code counts as its share of `LayerRecipe::code_range`, and a score is in octaves of
  /// odds.
  struct Head {
    std::span<const std::int32_t> weights;
    /// The loss adds to the first, and writes the second, which is by each code's normalised sum.
    std::span<std::int32_t> by_weight;
    std::span<std::int32_t> by_code;
  };

  Course() = default;
  Course(const Course&) = delete;
  Course& operator=(const Course&) = delete;
  virtual ~Course() = default;

  [[nodiscard]] virtual std::size_t score_count() const = 0;
  virtual void draw_batch(Random& random) = 0;
  // Several threads call these two at once, each for other examples of the batch.
  virtual void write_frames(std::size_t example, Random& random,
                            std::vector<std::uint8_t>& codes) = 0;
  /// Takes the last layer's codes.
  virtual void reverse(std::size_t example, std::span<const std::int16_t> codes, Random& random,
                       const Head& head) = 0;
};

struct StackRun {
  std::span<const CodeLayer::Shape> layers;
  const TrainOptions& options;
  Kernel kernel;
  /// The examples that it meets, in all.
  std::uint64_t length = 0;
  std::string title;
  /// For the last layer, as in `LayerPass`.
  bool pulls_from_top = false;
};

struct TrainedStack {
  std::vector<TrainedLayer> layers;
  /// As in `Course::Head`.
  std::vector<std::int32_t> head;
};

TrainedStack train_stack(const StackRun& run, Course& course);

/// What the pool gives for an example's frames, as the stages would but many times faster.
class FastStack {
 public:
  /// `layers` must outlive it.
  FastStack(std::span<const TrainedLayer> layers, const TimePool& pool, Kernel kernel);
  [[nodiscard]] std::vector<std::uint8_t> pooled(std::vector<std::uint8_t> codes) const;

 private:
  std::span<const TrainedLayer> layers_;
  TimePool pool_;
  Vectors vectors_;
  std::vector<std::vector<std::int16_t>> weights_;
};

}  // namespace polycirc::host
