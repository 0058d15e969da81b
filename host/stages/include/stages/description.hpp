#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "polycirc/signal/front_end.hpp"
#include "text/description.hpp"
#include "text/templates.hpp"

namespace polycirc::host {

/// What a model's stages say of themselves.
struct Description {
  using Value = std::variant<bool, std::int64_t, double>;
  using Keys = std::vector<std::pair<std::string_view, Value>>;

  /// For JSON: the model's shape, what only `info` adds to that, and the numbers behind its
  /// answers.
  Keys keys = {};
  Keys details = {};
  Keys answer_keys = {};
  /// For `info`: a heading and its text.
  std::vector<std::vector<std::string>> lines = {};
  /// How scores become an answer, unless the highest simply wins.
  std::string answer = {};
  /// For the templates of pages, headers and top levels.
  text::Templates values = {};
};

Description describe(const Model& model);
/// Those values, with its name, its rows and classes as Markdown, and their C macros. A feature
/// that none of `bits` reads is marked.
text::Templates values_for(const Model& model, const std::string& name,
                           std::span<const EncodedBit> bits);

/// Adds those of its `ClassRule`, if it has one. They are only for a target that learns.
void describe_class_rule(const Model& model, text::Templates& values);

/// A code stands for `code * scale + offset`.
struct Unit {
  double scale = 1;
  double offset = 0;

  [[nodiscard]] double value_of(double code) const { return code * scale + offset; }
};

std::optional<double> rate_hz(const Framing& framing);
/// "windows of 128 samples of 6 channels at 50 Hz, one every 64"
std::string framing_text(const Framing& framing);
/// The same for a model that takes samples, which may be a detector and have no windows, or
/// for one that takes lines.
std::string input_text(const Model& model);

/// One of the numbers that the encoder reads: a feature, or what stages have made of some.
struct Code {
  std::string name;
  /// In the encoder's row.
  std::uint32_t position = 0;
  Feature coding = {};
  /// Of the value that the coding gives.
  Unit unit = {};
  /// The features that it comes from, with the chief one first.
  std::vector<std::uint32_t> features = {};
};

std::vector<Code> codes_of(const Model& model);
/// The one that a bit reads.
std::uint32_t code_read_by(const EncodedBit& bit, std::span<const Code> codes);
/// Whether any stage comes before the encoder.
inline bool makes_features(const Model& model) {
  return model.stage(0).place == Place::features;
}

}  // namespace polycirc::host
