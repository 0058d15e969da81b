#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/dataset.hpp"
#include "model/rows.hpp"
#include "stages/footprint.hpp"

namespace polycirc::host {

struct TrainOptions;

/// How the pixels of an image are coded. They all share one scale and one set of thresholds.
struct PixelCoding {
  Feature coding = {};
  /// In rising order.
  std::vector<std::uint8_t> thresholds = {};
  /// Those thresholds, all moved a little up or down: the image as if darker or brighter.
  std::vector<std::vector<std::uint8_t>> threshold_variants = {};
  /// The commonest code.
  std::uint8_t background = 0;
};

/// Says that the rows are images, as --shape does.
void set_image_shape(Dataset& data, ImageShape shape);

/// For images. It chooses a scale unless it is given one.
PixelCoding fit_pixels(const Dataset& data, unsigned threshold_count,
                       const std::optional<Feature>& coding = {});

inline constexpr unsigned max_thresholds = 255;
inline constexpr unsigned max_categories = 1024;

/// How to judge a change in a feature.
struct Yardstick {
  /// It is a strength, so what counts is the ratio. Its `place` is then a logarithm.
  bool is_ratio = false;
  /// How far its place moves by chance.
  double noise = 1;
  /// Its share of the thresholds and the pins. That is large if it follows the machine's state
  /// closely, and 1 if it is all noise.
  unsigned attention = 1;

  [[nodiscard]] double place(double code) const { return is_ratio ? std::log1p(code) : code; }
  [[nodiscard]] double code_at(double place) const { return is_ratio ? std::expm1(place) : place; }
};

struct FittedEncoder {
  std::vector<NamedFeature> features = {};
  /// Every bit that a table may choose: a feature at a time, or for images a threshold at a time.
  std::vector<EncodedBit> bits = {};
  /// As in `Model`.
  std::vector<std::uint32_t> dropped_columns = {};
  std::vector<std::string> dropped_names = {};
  /// For images.
  std::optional<PixelCoding> pixels = {};
  /// The stages that make the features, if any do.
  Intake before = {};
  /// Its thresholds also lie where the rows are sparse, and beyond them, as anomalies may.
  bool looks_outward = false;
  /// For an anomaly model of recordings, one for each feature.
  std::vector<Yardstick> yardsticks = {};
  /// The features that are to have a range, in their order.
  std::vector<Watch> watches = {};
  /// The numbers, rising, of those that are there only for that, and get no bits.
  std::vector<std::uint32_t> unread = {};
  /// For sliding tables, in place of `bits`.
  ImageShape image = {};
  std::vector<BitPlane> planes = {};

  /// It refers to `planes`.
  [[nodiscard]] std::optional<PlaneEncoder> plane_encoder() const;
  [[nodiscard]] std::uint32_t bit_count() const;
  [[nodiscard]] std::uint32_t row_bytes() const;
  [[nodiscard]] Footprint footprint(std::size_t classes) const;
};

/// Chooses how to code each column. Those that can tell nothing are removed from `data`, with a
/// note, except that images, arrays and columns with a chosen type keep their places.
/// An anomaly model keeps a constant one too.
FittedEncoder fit_encoder(Dataset& data, unsigned thresholds_per_feature,
                          const TrainOptions& options);

/// Keeps the row of `layout`, whose features `data` has, and chooses only the bits.
FittedEncoder refit_encoder(FittedEncoder layout, const Dataset& data,
                            unsigned thresholds_per_feature);
/// The same for sliding tables, with up to so many planes for each channel.
FittedEncoder fit_planes(FittedEncoder layout, const Dataset& data, unsigned planes_per_channel);
/// The row of a model, with no bits. It warns of columns that have outgrown their codes.
FittedEncoder layout_of(const Model& model, const Dataset& data);

}  // namespace polycirc::host
