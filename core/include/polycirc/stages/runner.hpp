#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/arena.hpp"
#include "polycirc/models/counter_optimiser.hpp"
#include "polycirc/stages/pipeline.hpp"

namespace polycirc {

struct Answer {
  /// `Task` says what it means.
  std::uint32_t class_index = 0;
  /// The model's `result_count` numbers. They are in the runner's memory, until its next row.
  Scores scores;
};

/// Runs any model, a row at a time and stage by stage. The model must outlive it. Nothing in its
/// memory is needed from one row to the next.
class Runner {
 public:
  [[nodiscard]] static std::size_t bytes_needed(const Pipeline& model);
  static Result<Runner> create(const Pipeline& model, Arena& arena);

  /// Fails only if the row has the wrong size.
  Result<Answer> run(Row row) { return run(row, model_->network()); }
  /// What the encoder gave for the last row: a byte for each bit, unless the tables slide.
  [[nodiscard]] std::span<const std::uint8_t> bits() const { return bits_; }

 private:
  friend class Pipeline;
  friend class LearningRunner;

  Runner(const Pipeline& model, Arena& arena);
  Runner(const Pipeline& model, std::span<std::uint32_t> scores, std::span<std::uint8_t> bits)
      : model_(&model), scores_(scores), bits_(bits) {}

  Result<Answer> run(Row row, const TableNetwork& tables);

  const Pipeline* model_;
  std::span<std::uint32_t> scores_;
  std::span<std::uint8_t> bits_;
  std::uint8_t* scratch_ = nullptr;
};

/// Runs a model that has a learning state, and goes on learning: a classifier by the rule of
/// `DeviceLearner`, and any other model by that of its head.
class LearningRunner {
 public:
  /// What has been learnt, as bytes: an alarm's state, or nothing, and the counters of the weights.
  using Learnt = std::array<std::span<const std::uint8_t>, 2>;

  /// For the counters, which last. It is zero if the model has no learning state.
  [[nodiscard]] static std::size_t bytes_needed(const Pipeline& model);
  /// It shares the runner's memory. `saved` is the parts of a `Learnt`, joined. Without that, it
  /// starts from the model's own.
  static Result<LearningRunner> create(const Runner& runner, Arena& arena,
                                       std::span<const std::uint8_t> saved = {});

  /// Answers by what has been learnt.
  Result<Answer> run(Row row);
  /// The same, and then learns that the row has this label, which is below `label_count`.
  Result<Answer> learn(Row row, std::uint32_t label);

  /// `index` must be less than the model's `counter_count`.
  [[nodiscard]] std::int8_t counter(std::size_t index) const;
  void set_counter(std::size_t index, std::int8_t value);
  [[nodiscard]] Learnt learnt() const { return {alarm_state_, optimiser_.counters()}; }
  [[nodiscard]] const TableNetwork& network() const { return optimiser_.get(); }

 private:
  LearningRunner(const Runner& runner, const CounterOptimiser& optimiser,
                 std::span<std::uint8_t> alarm_state)
      : runner_(runner), optimiser_(optimiser), alarm_state_(alarm_state) {}

  void learn_normal(std::uint32_t score);
  void learn_number(std::uint32_t score, std::uint32_t target);

  Runner runner_;
  CounterOptimiser optimiser_;
  std::span<std::uint8_t> alarm_state_;
};

}  // namespace polycirc
