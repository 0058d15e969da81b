#pragma once

// For the line STAGE(kind, TAG) of core's list, this library defines
//
//     void add_kind_to_c(CSource&);
//
// which adds the stage's code, or throws an InputError that says why C cannot have it.

#include "emit/c_export.hpp"
#include "text/templates.hpp"

namespace polycirc::host {

/// A model's C, as its stages write it in turn.
struct CSource {
  const Model& model;
  const CExportOptions& options;
  Footprint footprint;
  CodePlan plan;
  text::Templates values;

  /// Each stage's arrays and functions.
  std::string definitions = {};
  /// Statements before the encoder, which point `row` at what it is to read.
  std::string before_encoder = {};
  /// Statements after the tables, which may read `scores` and change `answer`.
  std::string after_tables = {};
};

void add_stages(CSource& source);
void add_wide_tables(CSource& source);
void add_planes(CSource& source, const PlaneEncoder& image);
void add_sliding_tables(CSource& source);
/// A feature's code above its type's lowest, from byte `first` of the array `bytes`.
std::string code_expression(FeatureType type, std::string_view bytes = "at",
                            std::uint32_t first = 0);

struct KindLoops {
  std::string arrays;
  std::string loops;
};
/// A loop for each run of bits that have the same type and comparison. They append each bit or, if
/// it `gathers`, store each code that is to be compared with thresholds, and each equality.
KindLoops loop_over_kinds(std::span<const EncodedBit> bits, bool gathers);

/// Sets the values for a classifier's probabilities, if it has any.
void set_probabilities(const Model& model, text::Templates& values);
/// Sets the values of the learner's templates. Returns the bytes of its state.
std::size_t set_learner(const Model& model, text::Templates& values);

}  // namespace polycirc::host
