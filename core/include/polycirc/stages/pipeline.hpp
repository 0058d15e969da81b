#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "polycirc/learn/class_rule.hpp"
#include "polycirc/learn/counter_format.hpp"
#include "polycirc/learn/vote_losses.hpp"
#include "polycirc/models/encoder.hpp"
#include "polycirc/models/table_network.hpp"
#include "polycirc/status.hpp"

namespace polycirc {

/// What a model answers. polycirc/stages/heads.hpp has the stages that make each answer.
enum class Task : std::uint8_t {
  /// A class, or for a row that it declines, the number of classes.
  classify,
  /// 1 for an anomaly, and otherwise 0. The tables' one score is how strange a row is.
  anomaly,
  /// The score of the tables' one class, which stands for a number.
  regress,
  /// A kind of event, or at a step that reports none, the number of kinds. Those are its classes.
  detect,
};

/// What a model needs in order to go on learning.
struct LearningState {
  CounterFormat format;
  /// For `MarginLoss`, in votes.
  std::uint32_t margin = 1;
  /// As `CounterOptimiser::counters`. If empty, each is its `first_counter`.
  std::span<const std::uint8_t> counters;
  /// For `MarginLoss`: votes for each class in a balanced model, and otherwise empty.
  std::span<const std::uint32_t> head_starts = {};
  /// With none, a classifier learns by `loss()` alone.
  const ClassRule* rule = nullptr;

  [[nodiscard]] MarginLoss loss() const { return {margin, head_starts}; }
  /// The CRC-32 of the head starts, by which a device shows that it has the same ones.
  [[nodiscard]] std::uint32_t head_starts_id() const;
};

/// Stages run by their places, and within a place in the order of the file. Only those that make
/// features may repeat.
enum class Place : std::uint8_t { features, encoding, tables, head, check, last };

/// One of a model's stages.
struct Stage {
  std::span<const std::uint8_t> section;
  /// Its kind's number in this program. Files do not hold it.
  std::uint8_t kind = 0;
  Place place = Place::features;
  /// Its output is its inputs, one after another.
  bool only_gathers = false;
  /// It has to be the first stage, or has to come after one that makes frames.
  bool takes_samples = false;
  bool needs_frames = false;
  /// It is a gate, which holds back its blocks of samples while the signal is at rest.
  bool may_rest = false;
  /// It takes its samples in those blocks, and so comes second.
  bool takes_blocks = false;
  /// The steps with no input that it takes at the end of a recording.
  std::uint8_t tail = 0;
  /// Of a picture that it takes or gives a line at a time, and otherwise zero.
  std::uint16_t input_lines = 0;
  std::uint16_t output_lines = 0;
  /// Of one step. A bit takes a byte, and a score four.
  std::uint32_t input_bytes = 0;
  std::uint32_t output_bytes = 0;
  /// What it remembers from step to step.
  std::uint32_t state_bytes = 0;
  /// With state, it gives an output after `window` inputs, and then after every `hop`. If that is
  /// zero, it gives one at the end of a recording. A picture's first stage has its lines in both,
  /// and the later ones have 1.
  std::uint32_t window = 1;
  std::uint32_t hop = 1;
  /// Of frames: the samples of a whole recording that count, or zero if the stream has no end.
  std::uint32_t capacity = 0;

  /// Its kind's, such as "wide_tables".
  [[nodiscard]] std::string_view name() const;
};

/// The stages of a `.pcirc` file, from a row to an answer: all that a device needs of a `Model`. A
/// `Runner` runs them. Nothing is copied, so the bytes may stay in flash; they must outlive it and
/// everything taken from it.
class Pipeline {
 public:
  /// The bytes must start at a multiple of this.
  static constexpr std::size_t alignment = 4;

  /// Checks the checksum and every size and index. No bytes that pass can cause a wild read.
  static Result<Pipeline> open(std::span<const std::uint8_t> bytes);
  /// The length of the file that starts with these bytes, for a model in a larger region of flash.
  static Result<std::size_t> stored_size(std::span<const std::uint8_t> first_bytes);

  [[nodiscard]] std::span<const std::uint8_t> bytes() const { return bytes_; }
  /// The contents of the section with this tag of four letters, or nothing.
  [[nodiscard]] std::span<const std::uint8_t> section(std::string_view tag) const;
  /// A checksum of the stages but for their heads and what they learn. Stripping names leaves it
  /// unchanged too.
  [[nodiscard]] std::uint32_t structure_id() const;

  [[nodiscard]] std::uint32_t stage_count() const { return stage_count_; }
  /// `index` must be less than that.
  [[nodiscard]] Stage stage(std::uint32_t index) const;

  /// Of the inputs that give one answer from a fresh start.
  [[nodiscard]] std::uint32_t row_bytes() const { return row_bytes_; }
  /// Of one input: a sample, a line of a picture, or for a model with no state, a row.
  [[nodiscard]] std::uint32_t step_bytes() const { return step_bytes_; }
  /// The steps from one answer to the next, or zero if it answers at the end of a recording.
  [[nodiscard]] std::uint32_t hop() const { return hop_; }
  /// What its stages remember from step to step.
  [[nodiscard]] std::uint32_t state_bytes() const { return state_bytes_; }

  /// Its rows are pictures, and its steps are their lines.
  [[nodiscard]] bool takes_lines() const { return detail::built_in("lines") && takes_lines_; }

  [[nodiscard]] std::uint32_t class_count() const { return network_.class_count(); }
  [[nodiscard]] std::uint32_t highest_score() const { return network_.highest_score(); }
  [[nodiscard]] Task task() const {
    using detail::built_in;
    return built_in("alarm") || built_in("number") || built_in("event") ? task_ : Task::classify;
  }
  /// Of the numbers that go with an answer: a score for each class, and then, if the model has that
  /// stage, a probability for each.
  [[nodiscard]] std::uint32_t result_count() const { return result_count_; }

  [[nodiscard]] const std::optional<LearningState>& learning_state() const { return learning_; }
  /// A label to learn is below this. It is a class, 0 for a normal row, or a score to aim at.
  [[nodiscard]] std::uint32_t label_count() const;
  /// What a learner of it changes besides the weights, as it lies in the file: the state of an
  /// alarm or of a `ClassRule`, and the extremes of its `Ranges`. Either may be empty.
  [[nodiscard]] std::array<std::span<const std::uint8_t>, 2> learnt_parts() const;
  /// How many counters a learner of it keeps: one for each weight, and then one for each byte of
  /// those parts.
  [[nodiscard]] std::uint32_t counter_count() const;

  /// The two stages that every model has.
  [[nodiscard]] const Encoder& encoder() const { return encoder_; }
  [[nodiscard]] const TableNetwork& network() const { return network_; }
  /// The name of a stage besides those, or nothing. Code that uses only those two must check this.
  [[nodiscard]] std::string_view other_stage() const;

  /// Returns the class of a row. `bits` is scratch for `encoder().bit_count()` bytes. If a stage
  /// needs more than that, it fails with `out_of_memory`, which a `Runner` never does.
  Result<std::uint32_t> classify(Row row, std::span<std::uint8_t> bits,
                                 std::span<std::uint32_t> scores) const;

 private:
  friend class Runner;

  Pipeline(std::span<const std::uint8_t> bytes, const Encoder& encoder, const TableNetwork& network)
      : bytes_(bytes), encoder_(encoder), network_(network) {}

  /// Out of line, so that its frame is gone when the stages are opened.
  [[gnu::noinline]] static Result<Pipeline> with_tables(std::span<const std::uint8_t> bytes);
  /// Checks that each stage fits the one before it, and works out what they come to together.
  Status join_stages();
  /// The share in that of a stage with state.
  Status add_pace(const Stage& stage);
  /// Checks that a stage comes where it may, after frames of that `capacity` if there are any.
  [[nodiscard]] bool may_follow(const Stage& stage, std::optional<std::uint32_t> capacity) const;

  std::span<const std::uint8_t> bytes_;
  Encoder encoder_;
  TableNetwork network_;
  std::optional<LearningState> learning_;
  std::uint32_t row_bytes_ = 0;
  std::uint32_t step_bytes_ = 0;
  std::uint32_t hop_ = 1;
  std::uint32_t state_bytes_ = 0;
  std::uint16_t result_count_ = 0;
  std::uint8_t stage_count_ = 0;
  std::uint8_t encoder_index_ = 0;
  Task task_ = Task::classify;
  /// A row is what the first stage would have gathered, and no other has state.
  bool row_skips_first_ = false;
  bool takes_lines_ = false;
  /// Of frames of whole recordings, and otherwise zero. Their pool is just before the encoder.
  std::uint8_t tail_ = 0;
};

}  // namespace polycirc
