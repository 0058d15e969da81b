#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/learn/lens.hpp"
#include "polycirc/random.hpp"

namespace polycirc {

/// An array that knows its semiring, so that an optimiser can take both from it.
template <Semiring S, std::size_t N>
struct Vector : std::array<typename S::Value, N> {
  using Array = std::array<typename S::Value, N>;

  constexpr Vector() : Array(detail::filled<typename S::Value, N>(S::zero())) {}
  constexpr explicit Vector(const Array& values) : Array(values) {}
};

/// Parameters for a model, all zero.
template <Shaped Model>
using ParametersOf = Vector<typename Model::Scalars, Model::parameter_count>;

/// Uniform between -1 and 1. It is made from integers, so every machine draws the same.
template <Fractional S>
constexpr typename S::Value random_uniform(Random& random) {
  constexpr std::int32_t steps = 1 << 20;
  return S::ratio(static_cast<std::int32_t>(random.below(2 * steps + 1)) - steps, steps);
}

/// Very nearly normal with deviation 1, as the sum of twelve uniform numbers.
template <Fractional S>
constexpr typename S::Value random_normal(Random& random) {
  constexpr std::int32_t steps = 1 << 20;
  std::int32_t sum = -6 * steps;
  for (int i = 0; i < 12; ++i) sum += static_cast<std::int32_t>(random.below(steps + 1));
  return S::ratio(sum, steps);
}

namespace detail {

/// A lens with no `initialise` of its own leaves its parameters as they are.
template <Shaped Model>
constexpr void initialise(const Model& model, std::span<typename Model::Value> parameters,
                          Random& random) {
  if constexpr (requires { model.initialise(parameters, random); }) {
    model.initialise(parameters, random);
  }
}

}  // namespace detail

/// Each layer's own start: weights are drawn at random, and biases are zero.
template <Shaped Model>
requires Fractional<typename Model::Scalars>
constexpr ParametersOf<Model> random_parameters(const Model& model, Random& random) {
  ParametersOf<Model> parameters;
  detail::initialise(model, parameters, random);
  return parameters;
}

}  // namespace polycirc
