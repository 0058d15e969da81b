#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/arena.hpp"
#include "polycirc/limits.hpp"
#include "polycirc/models/counter_optimiser.hpp"
#include "polycirc/stages/pipeline.hpp"
#include "polycirc/stages/ranges.hpp"

namespace polycirc {

namespace detail {
struct OpenStage;
struct Signals;
}  // namespace detail

class LearningRunner;

struct Answer {
  /// `Task` says what it means.
  std::uint32_t class_index = 0;
  /// The model's `result_count` numbers. They are in the runner's memory, until its next call. A
  /// detector's are its smoothed scores, but the kind that it reports has that event's own.
  Scores scores;
};

/// Runs any model, stage by stage. The model must outlive it. Its memory holds the opened stages
/// and their work. What they remember is apart from that, so one runner can serve many streams.
class Runner {
 public:
  /// A stream's `Pipeline::state_bytes`, from a multiple of 4. Zeros are a fresh start.
  using State = std::span<std::uint8_t>;

  [[nodiscard]] static std::size_t bytes_needed(const Pipeline& model);
  static Result<Runner> create(const Pipeline& model, Arena& arena) {
    return create(model, arena, arena);
  }
  /// The same, with `scratch` for what is not needed from one call to the next. Arenas with no
  /// memory measure the two parts.
  static Result<Runner> create(const Pipeline& model, Arena& lasting, Arena& scratch);

  /// Answers a row from a fresh start. It fails only if the row has the wrong size.
  Result<Answer> run(Row row) { return advance(row, nullptr, nullptr); }
  /// Takes a stream's next input, of `step_bytes`. With no answer, its status is `not_yet`.
  Result<Answer> step(State state, Row input) { return advance(input, &state, nullptr); }
  /// Ends a recording, and starts afresh. Only a model of whole recordings answers then.
  Result<Answer> finish(State state) { return step(state, {}); }

  /// Takes a row only as far as the encoder, and returns what that would read.
  Result<Row> codes_of(Row row);
  /// What the encoder last gave: a byte for each bit, unless the tables slide.
  [[nodiscard]] std::span<const std::uint8_t> bits() const {
    return {bits_, model_->encoder().bit_count()};
  }

 private:
  friend class Pipeline;
  friend class LearningRunner;

  Runner(const Pipeline& model, std::uint32_t* scores) : model_(&model), scores_(scores) {}

  /// Returns the bytes that they work in.
  std::uint32_t open_stages(Arena& lasting, Arena& scratch);
  /// With no `stream`, the input is a row. One function does both, to spare a device's stack.
  Result<Answer> advance(Row input, const State* stream, LearningRunner* learner);
  /// Steps the stages before `end` through a row's inputs, or one of a stream's.
  bool step_through(const State* stream, Row inputs, std::uint32_t end,
                    detail::Signals& signals) const;

  /// Ends a whole recording's frames: their tail goes through the layers, and the pool answers.
  bool end_frames(std::uint8_t* state, std::uint32_t end, detail::Signals& signals) const;

  /// Steps through some of a picture's lines, and after its last through the layers' margins.
  bool step_picture(std::uint8_t* state, Row lines, std::uint32_t end,
                    detail::Signals& signals) const;

  const Pipeline* model_;
  std::uint32_t* scores_;
  std::uint8_t* bits_ = nullptr;
  const detail::OpenStage* stages_ = nullptr;
  /// That of the row that is being answered, if it needs any.
  std::uint8_t* row_state_ = nullptr;
};

/// Runs a model that has a learning state, and goes on learning: a classifier by the rule of
/// `DeviceLearner` and its `ClassRule`, and any other model by that of its head.
class LearningRunner {
 public:
  /// What has been learnt, as bytes: the model's `learnt_parts`, and the counters of the weights.
  using Learnt = std::array<std::span<const std::uint8_t>, 2>;

  /// For the counters, which last. It is zero if the model has no learning state.
  [[nodiscard]] static std::size_t bytes_needed(const Pipeline& model);
  /// It shares the runner's memory. `saved` is the parts of a `Learnt`, joined. Without that, it
  /// starts from the model's own.
  static Result<LearningRunner> create(const Runner& runner, Arena& arena,
                                       std::span<const std::uint8_t> saved = {});

  /// These answer by what has been learnt.
  Result<Answer> run(Row row) { return runner_.advance(row, nullptr, this); }
  Result<Answer> step(Runner::State state, Row input) {
    return runner_.advance(input, &state, this);
  }
  Result<Answer> finish(Runner::State state) { return step(state, {}); }
  /// Answers a row, and then learns that it has this label, which is below `label_count`.
  Result<Answer> learn(Row row, std::uint32_t label);

  /// `index` must be less than the model's `counter_count`.
  [[nodiscard]] std::int8_t counter(std::size_t index) const;
  void set_counter(std::size_t index, std::int8_t value);
  [[nodiscard]] Learnt learnt() const { return {parts_, optimiser_.counters()}; }
  [[nodiscard]] const TableNetwork& network() const { return optimiser_.get(); }
  /// Each of the `learnt_parts`, as it now is.
  [[nodiscard]] std::span<const std::uint8_t> rule_state() const {
    return parts_.first(rule_bytes_);
  }
  [[nodiscard]] std::span<const Extremes> extremes() const { return own_extremes(); }

 private:
  friend class Runner;

  LearningRunner(const Runner& runner, const CounterOptimiser& optimiser,
                 std::span<std::uint8_t> parts, std::size_t rule_bytes, const std::uint8_t* head)
      : runner_(runner),
        optimiser_(optimiser),
        parts_(parts),
        rule_bytes_(rule_bytes),
        head_(head) {}

  [[nodiscard]] std::span<Extremes> own_extremes() const {
    return {reinterpret_cast<Extremes*>(parts_.subspan(rule_bytes_).data()),
            (parts_.size() - rule_bytes_) / sizeof(Extremes)};
  }

  void learn_class(Scores scores, std::uint32_t label);
  void learn_normal(std::uint32_t score);
  void learn_number(std::uint32_t score, std::uint32_t target);
  void widen_ranges();

  Runner runner_;
  CounterOptimiser optimiser_;
  /// From a multiple of 4.
  std::span<std::uint8_t> parts_;
  std::size_t rule_bytes_;
  /// The section of the head that has the rule, if the model does not classify.
  const std::uint8_t* head_;
  /// What the encoder read for the last answer.
  const std::uint8_t* codes_ = nullptr;
};

}  // namespace polycirc
