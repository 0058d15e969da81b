#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "polycirc/image/model.hpp"
#include "polycirc/signal/front_end.hpp"

namespace polycirc {

struct ModelSection {
  /// Four letters.
  std::string_view tag;
  std::span<const std::uint8_t> contents;
};

/// Everything that goes into a model file.
struct ModelContents {
  std::uint32_t row_bytes = 0;
  /// In order of type, then comparison. That lets a device encode without a branch on either.
  std::span<const EncodedBit> bits;
  TableNetwork network;
  std::optional<LearningState> learning_state = {};

  // Each of the rest may be empty.

  std::span<const Feature> features = {};
  ImageShape image_shape = {};
  /// The name of each feature, then the names of each feature's categories in turn.
  std::span<const std::string_view> column_names = {};
  std::string_view label_name = {};
  std::span<const std::string_view> class_names = {};
  /// As in `Model`.
  std::span<const std::uint32_t> dropped_columns = {};
  /// With one, `row_bytes` and `bits` refer to its codes, and the features are its channels.
  std::optional<FrontEnd> front_end = {};
  /// Any more, such as a head's.
  std::span<const ModelSection> others = {};
  /// For sliding tables, in place of `row_bytes` and `bits`.
  std::optional<PlaneEncoder> planes = {};
};

/// The size of the file.
Result<std::size_t> model_bytes(const ModelContents& contents);

/// Fills `out`, which has that size and `Model::alignment`, and opens it. The same contents always
/// give the same bytes.
Result<Model> write_model(const ModelContents& contents, std::span<std::uint8_t> out);

/// Changes to make while copying a model.
struct ModelEdit {
  /// New entries for the tables, laid out as in `TableNetwork::Parts`; empty keeps the old ones.
  std::span<const std::uint8_t> entries = {};
  /// The learning state of the copy, which has none if this is absent.
  std::optional<LearningState> learning_state = {};
  /// Leaves out names, scales and unknown sections, which a device has no use for.
  bool strip = false;
  /// Sections to add at the end, such as those of another stage. Each takes the place of any that
  /// has its tag, and one with no contents only removes that.
  std::span<const ModelSection> added = {};
};

Result<std::size_t> model_bytes(const Model& model, const ModelEdit& edit);

/// As above, for an edited copy. Optional sections are kept, unless it strips them.
Result<Model> write_model(const Model& model, const ModelEdit& edit, std::span<std::uint8_t> out);

}  // namespace polycirc
