#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/rows.hpp"
#include "polycirc/bits/kernel.hpp"
#include "polycirc/random.hpp"
#include "stages/stored_model.hpp"

namespace polycirc::test {

/// The last two need `class_sizes` of one class. A decision declines about half the rows, and a
/// model with probabilities has one too.
enum class RandomHead : std::uint8_t { none, decision, probabilities, alarm, number };

/// A random model that is as awkward as a model may be. Thresholds reach the ends of their types,
/// some tables have a pin twice, and counters start anywhere in their range.
struct ModelRecipe {
  std::vector<FeatureType> features = {FeatureType::u8,  FeatureType::i32, FeatureType::i8,
                                       FeatureType::u16, FeatureType::u32, FeatureType::i16};
  std::uint32_t bits = 33;
  std::vector<std::uint32_t> class_sizes = {7, 5, 9};
  unsigned fan_in = 6;
  /// Makes them wide, and as many as the first class's size.
  unsigned weight_bits = 0;
  unsigned counter_bits = 4;
  std::uint32_t margin = 2;
  std::vector<std::uint32_t> head_starts = {};
  /// Every weight is the highest.
  bool unanimous = false;
  /// For the first features and the first classes.
  std::vector<std::string> names = {};
  /// No bit is an equality.
  bool only_thresholds = false;
  std::uint64_t seed = 1;
  RandomHead head = RandomHead::none;
  /// With these, the rows are images of the first of `features`' type, and `bits` counts planes.
  Slide slide = {};
  std::uint32_t channels = 1;
  /// It has a `ClassRule`.
  bool is_wary = false;
  /// Every feature has a range, of every sort in turn. It needs a decision or an alarm.
  bool has_ranges = false;
};

host::StoredModel random_model(const ModelRecipe& recipe = {});
/// Small models, with every head among them.
std::vector<ModelRecipe> heads_to_test();

/// Sliding models of awkward shapes: grey and colour, narrow and flat, and with every fan-in.
std::vector<ModelRecipe> slides_to_test();

/// Rows at, and one to each side of, the model's thresholds.
host::Rows probing_rows(const Model& model, std::size_t count);
std::vector<std::uint32_t> random_labels(const Model& model, std::size_t count);
/// One byte, 0 or 1, for each bit.
std::vector<std::uint8_t> random_bits(std::size_t count, Random& random);

/// This processor's, and last that of AVX-512 through SIMDe, which any processor can run.
std::vector<Kernel> all_kernels();

/// Names that have broken other generators.
extern const std::vector<std::string> awkward_names;

}  // namespace polycirc::test
