#include "model/vectors.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "support/text.hpp"
#include "text/description.hpp"

namespace polycirc::host {
namespace {

constexpr std::string_view vectors_tag = "vect";

}  // namespace

std::vector<Axes> vectors_by_name(std::span<const std::string> channels) {
  std::map<std::string, std::uint32_t> free;
  for (std::uint32_t c = 0; c < channels.size(); ++c) free.emplace(lower_case(channels[c]), c);
  std::vector<Axes> vectors;
  for (const std::string& channel : channels) {
    const std::string x = lower_case(channel);
    for (std::size_t at = x.find('x'); at != std::string::npos && free.contains(x);
         at = x.find('x', at + 1)) {
      std::string y = x;
      std::string z = x;
      y[at] = 'y';
      z[at] = 'z';
      if (free.contains(y) && free.contains(z))
        vectors.push_back(
            {free.extract(x).mapped(), free.extract(y).mapped(), free.extract(z).mapped()});
    }
  }
  return vectors;
}

bool states_vectors(const Model& model) {
  return !model.section(vectors_tag).empty();
}

std::vector<Axes> vectors_of(const Model& model) {
  if (!states_vectors(model)) return vectors_by_name(text::feature_names(model));
  const std::span<const std::uint8_t> section = model.section(vectors_tag);
  std::vector<Axes> vectors;
  // The count comes first only so that a list of none is not an absent section.
  for (std::size_t at = 4; at + sizeof(Axes) <= section.size();) {
    Axes axes = {};
    for (std::uint32_t& axis : axes)
      axis = static_cast<std::uint32_t>(
          read_feature(section, std::exchange(at, at + 4), FeatureType::u32));
    if (std::ranges::max(axes) < model.feature_count()) vectors.push_back(axes);
  }
  return vectors;
}

StoredModel with_vectors(const Model& model, std::span<const Axes> vectors) {
  std::vector<std::uint8_t> section(4 + vectors.size_bytes());
  write_feature(section, 0, FeatureType::u32, std::ssize(vectors));
  for (std::size_t i = 0; i < 3 * vectors.size(); ++i)
    write_feature(section, 4 + 4 * i, FeatureType::u32, vectors[i / 3].at(i % 3));
  return with_section(model, {vectors_tag, section});
}

double zero_of(const Feature& coding) {
  return std::ldexp(static_cast<double>(coding.offset), -coding.exponent);
}

bool has_bias(double low, double high) {
  return std::max(low, -high) > high - low;
}

Rotation rotation_about(std::array<double, 3> axis, double degrees) {
  const double length = std::sqrt(axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2]);
  for (double& part : axis) part /= length;
  const double sine = std::sin(degrees * std::numbers::pi / 180);
  const double cosine = std::cos(degrees * std::numbers::pi / 180);
  // Rodrigues's formula.
  Rotation rotation = {};
  for (std::size_t i = 0; i < 3; ++i) {
    const std::size_t next = (i + 1) % 3;
    const std::size_t last = (i + 2) % 3;
    for (std::size_t j = 0; j < 3; ++j)
      rotation.at(i).at(j) = (1 - cosine) * axis.at(i) * axis.at(j);
    rotation.at(i).at(i) += cosine;
    rotation.at(i).at(next) -= sine * axis.at(last);
    rotation.at(i).at(last) += sine * axis.at(next);
  }
  return rotation;
}

}  // namespace polycirc::host
