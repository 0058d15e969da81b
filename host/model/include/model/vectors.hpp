#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "stages/stored_model.hpp"

// Channels that are the three axes of one vector, and so turn together.

namespace polycirc::host {

/// Its channels, in the order x, y and z.
using Axes = std::array<std::uint32_t, 3>;

/// Those whose names differ only in an x, a y and a z, as `ax`, `ay` and `az` do.
std::vector<Axes> vectors_by_name(std::span<const std::string> channels);

/// Those that a model was trained with. If it does not say, its channels' names tell.
std::vector<Axes> vectors_of(const Model& model);
/// Whether it says. A vector's axes then share a coding, whose code 0 is no acceleration or field.
bool states_vectors(const Model& model);
StoredModel with_vectors(const Model& model, std::span<const Axes> vectors);

/// The value that code 0 stands for.
double zero_of(const Feature& coding);
/// Whether a channel with such values stays far from zero, as a converter's output does.
bool has_bias(double low, double high);

/// A matrix, a line at a time.
using Rotation = std::array<std::array<double, 3>, 3>;

/// `axis` may have any length but 0.
Rotation rotation_about(std::array<double, 3> axis, double degrees);

}  // namespace polycirc::host
