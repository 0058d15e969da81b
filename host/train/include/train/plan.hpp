#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "polycirc/limits.hpp"
#include "stages/budget.hpp"
#include "stages/footprint.hpp"
#include "support/range.hpp"
#include "support/team.hpp"
#include "train/fit.hpp"

namespace polycirc::host {

/// All that a sensor can give in one column, as --range states it.
struct DeclaredRange {
  std::string column;
  ValueRange values;
};

enum class FeatureKind : std::uint8_t { automatic, raw, filters, spectrum, speech, layers };

/// Reads the word of --features.
FeatureKind parse_feature_kind(std::string_view word);

/// What is absent is chosen by the budget.
struct LayerOptions {
  std::optional<unsigned> count = {};
  std::optional<unsigned> width = {};
  std::optional<unsigned> weight_bits = {};

  [[nodiscard]] bool any() const { return count || width || weight_bits; }
};

/// The flags of `polycirc train`. What is absent is chosen from the data's shape.
struct TrainOptions {
  std::uint64_t seed = 1;
  std::optional<std::uint32_t> epochs = {};
  /// At most this many in all.
  std::optional<std::uint32_t> tables = {};
  std::optional<unsigned> fan_in = {};
  /// Giving `weight_bits` implies it.
  bool wide = false;
  std::optional<unsigned> weight_bits = {};
  /// Thresholds for each feature.
  std::optional<unsigned> bits = {};
  /// Says that the rows are images.
  std::optional<ImageShape> shape = {};
  /// The most pixels by which an image is moved, each way.
  unsigned shift = 0;
  /// A mirror image has the same label.
  bool mirror = false;
  /// Every class counts alike, however few its rows.
  std::optional<bool> balanced = {};
  /// The result does not depend on it.
  std::optional<unsigned> threads = {};

  // These three are stored for later learning, and do not affect training.
  std::optional<unsigned> counter_bits = {};
  std::optional<std::uint32_t> margin = {};
  bool keep_counters = true;

  /// The board that the model has to fit.
  std::optional<Budget> budget = {};
  /// What the board and the limits have to cover, beside the answer.
  bool fit_learner = false;
  bool probabilities = false;
  /// Limits on its C and its Verilog. With any of them, the shape is chosen on validation rows.
  CodeLimits code_limits = {};
  std::optional<std::uint32_t> luts = {};
  /// A limit on the engine's clocks in a second.
  std::optional<std::uint32_t> clocks = {};

  /// Scores the settings on this share of the rows, or on so many folds of them.
  std::optional<double> validation_share = {};
  std::optional<unsigned> folds = {};
  /// A model whose row and classes to keep. The data has just its features.
  const Model* layout = nullptr;
  std::vector<DeclaredRange> ranges = {};

  Task task = Task::classify;
  /// To classify: the classes in this order, some perhaps with no rows yet.
  std::vector<std::string> classes = {};
  /// To classify: the share of ordinary rows to decline.
  std::optional<double> unknown_rate = {};
  /// For anomalies: the labels of normal rows, the share of those that may raise the alarm, and
  /// about how many of the latest a learner remembers.
  std::vector<std::string> normal = {};
  std::optional<double> false_alarm_rate = {};
  std::optional<std::uint32_t> memory_rows = {};
  /// To detect: `normal` has the background's labels. The threshold is for so many false alarms,
  /// and an event may be reported so long after its end.
  std::optional<double> false_alarms_per_hour = {};
  std::optional<double> within_seconds = {};

  /// The side of the block at which tables are applied. Zero keeps a search from trying any.
  std::optional<unsigned> slide = {};
  /// For images: whether they go through layers, and the shape of those.
  FeatureKind image_features = FeatureKind::automatic;
  LayerOptions image_layers = {};

  /// Whether the model is to have the stage that checks each code's range.
  [[nodiscard]] bool checks_ranges() const { return task == Task::anomaly || unknown_rate; }
  [[nodiscard]] double false_alarms() const { return false_alarm_rate.value_or(0.01); }
  [[nodiscard]] bool slides() const { return slide.value_or(0) > 0; }
  [[nodiscard]] bool is_wide() const { return wide || weight_bits || task == Task::regress; }
  /// Limits on its C let wide tables be tried unasked.
  [[nodiscard]] bool may_be_wide() const { return is_wide() || code_limits.any(); }
  [[nodiscard]] unsigned thread_count() const { return threads.value_or(available_threads()); }
  [[nodiscard]] bool searches() const { return code_limits.any() || luts; }
  /// Null unless the board is an FPGA.
  [[nodiscard]] const LogicBudget* fpga() const {
    return budget ? std::get_if<LogicBudget>(&budget->room) : nullptr;
  }
  [[nodiscard]] bool is_for_logic() const { return luts || fpga() != nullptr; }
  /// Null unless `aimed_at_engine` has made the board's budget that of its engine.
  [[nodiscard]] const EngineBudget* engine() const {
    return budget ? std::get_if<EngineBudget>(&budget->room) : nullptr;
  }
  [[nodiscard]] bool is_for_fpga() const { return is_for_logic() || engine() != nullptr; }
  /// The family that `luts` refers to.
  [[nodiscard]] Fabric fabric() const { return fpga() != nullptr ? fpga()->fabric : Fabric::xc7; }
};

/// What those may be.
namespace allowed {
inline constexpr Range seed{0, std::numeric_limits<std::uint64_t>::max()};
inline constexpr Range epochs{0, 1'000'000};
inline constexpr Range tables{2, limits::tables};
inline constexpr Range fan_in{limits::min_fan_in, limits::max_fan_in};
inline constexpr Range weight_bits{1, limits::max_weight_bits};
inline constexpr Range folds{2, 100};
inline constexpr Range bits{1, max_thresholds};
inline constexpr Range shift{0, 1000};
inline constexpr Range turn{0, 180};
inline constexpr Range layers{1, 16};
inline constexpr Range layer_width{8, 256};
inline constexpr Range layer_bits{1, 4};
inline constexpr Range slide{0, Slide::max_side};
inline constexpr Range threads{1, max_threads};
inline constexpr Range counter_bits{limits::min_counter_bits, limits::max_counter_bits};
inline constexpr Range margin{1, limits::tables};
inline constexpr Range memory_rows{64, 1U << 24};

/// Reads a rate of unknown rows or of false alarms.
double rate(std::string_view text, std::string_view setting);
/// Reads a rate such as 1/h.
double per_hour(std::string_view text, std::string_view setting);
/// Reads a time such as 2s or 250ms. A bare number is of seconds.
double seconds(std::string_view text, std::string_view setting);
}  // namespace allowed

struct DataShape {
  std::size_t rows = 0;
  std::size_t features = 0;
  std::size_t classes = 0;
  /// Zeros unless the rows are images.
  ImageShape image = {};
  Task task = Task::classify;
  /// One class has nearly all the rows, as normal running does beside faults.
  bool is_lopsided = false;
  /// The image has a line for each band, and tables slide only along those.
  bool is_spectrogram = false;
  /// Of fresh rows, about how many the ranges will refuse.
  double share_out_of_range = 0;

  [[nodiscard]] bool has_images() const { return image != ImageShape{}; }
};

/// What is done to each training example, at random.
struct Noise {
  /// The features that move to a neighbouring gap between thresholds.
  unsigned nudges_in_256 = 0;
  /// Half of all images move by up to this, and half lose a square of that side.
  unsigned shift_pixels = 0;
  unsigned blot_pixels = 0;
  /// Half of all images are mirrored.
  bool mirrors = false;
};

struct TrainingPlan : NetworkShape {
  unsigned counter_bits = 0;
  std::uint32_t epochs = 0;
  /// Of the loss that trains, in votes.
  std::uint32_t training_margin = 0;
  std::uint32_t temperature_tenths = 0;
  Noise noise = {};
  bool balanced = false;
  std::uint32_t batch_size = 0;
  /// As in `WiringOptimiser::Settings`.
  std::uint32_t max_candidates = 0;
  std::uint32_t review_period = 0;
  std::uint32_t move_lead = 0;
  /// The part of the run in which pins may move.
  unsigned wiring_percent = 0;
  bool seeks_promising_bits = false;
  /// Some examples are made-up strangers, for which every class is to score low.
  bool meets_strangers = false;
  unsigned threads = 1;
  /// Of the rule for devices, in votes.
  std::uint32_t device_margin = 0;
};

Slide plan_slide(const DataShape& shape, unsigned side);
/// For each channel.
unsigned plan_planes(const TrainOptions& options);
unsigned plan_thresholds(const DataShape& shape, const TrainOptions& options);
/// The tables that are worth having, or that the options ask for, before any budget.
std::uint32_t plan_tables_per_class(const DataShape& shape, bool wide, const TrainOptions& options);
unsigned plan_counter_bits(unsigned weight_bits, const TrainOptions& options);
/// Of wide tables, unless the options or a search say otherwise.
unsigned plan_weight_bits(const TrainOptions& options);
/// The shape that the options give when there is no search.
NetworkShape plan_network(const DataShape& shape, const FittedEncoder& encoder,
                          const TrainOptions& options);
TrainingPlan plan_training(const DataShape& shape, std::size_t input_bits,
                           const NetworkShape& network, const TrainOptions& options);

}  // namespace polycirc::host
