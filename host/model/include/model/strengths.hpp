#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "data/recordings.hpp"

namespace polycirc::host {

/// How strong some examples are. A model keeps this of its training data, so that data in other
/// units or at another gain is noticed.
///
/// A window's strength is each channel's standard deviation, an image's is that of its pixels, and
/// a row's is the size of each feature. A strength of zero says nothing of scale, and is passed
/// over.
class Strengths {
 public:
  static constexpr std::string_view tag = "levl";

  /// `classes` is empty, or has the class of each example. One of `unknown_class` is passed over.
  Strengths(const Dataset& data, bool are_images, std::span<const std::uint32_t> classes);
  Strengths(const Recordings& recordings, std::span<const Window> windows,
            std::span<const std::uint32_t> classes);

  /// The usual range of each class in each channel.
  [[nodiscard]] std::vector<std::uint8_t> section() const;
  /// Warns if many of these examples lie far outside the ranges that the model keeps.
  void compare_with(const Model& model, const std::string& source) const;

 private:
  struct Example {
    std::uint32_t label = 0;
    std::vector<float> channels = {};
  };

  /// Up to a few hundred of each class, evenly spaced. It returns their places.
  std::vector<std::size_t> choose(std::size_t count, std::span<const std::uint32_t> classes);

  std::vector<std::string> names_;
  std::vector<Example> examples_;
  bool are_rows_ = false;
  bool have_classes_ = false;
};

}  // namespace polycirc::host
