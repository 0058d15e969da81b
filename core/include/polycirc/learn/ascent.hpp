#pragma once

#include <cstddef>
#include <span>

#include "polycirc/learn/parameters.hpp"

namespace polycirc {

namespace detail {

/// Gives a lens a `size`, if that is known to the compiler.
template <std::size_t N>
struct Sized {
  static constexpr std::size_t size = N;
};
template <>
struct Sized<std::dynamic_extent> {};

}  // namespace detail

/// The optimiser of reverse derivative ascent: it adds each change to the caller's parameters.
template <Semiring S, std::size_t N = std::dynamic_extent>
class Ascent : public detail::Sized<N> {
 public:
  using Scalars = S;
  using Value = typename S::Value;

  constexpr explicit Ascent(std::span<Value, N> parameters) : parameters_(parameters) {}

  [[nodiscard]] constexpr std::span<const Value> get() const { return parameters_; }

  /// `change` must have one value for each parameter.
  template <class Change>
  constexpr void put(const Change& change) {
    for_each_change(change, parameters_.size(), [this](std::size_t i, Value value) {
      parameters_[i] = S::add(parameters_[i], value);
    });
  }

 private:
  std::span<Value, N> parameters_;
};

template <Semiring S, std::size_t N>
constexpr Ascent<S, N> ascent(Vector<S, N>& parameters) {
  return Ascent<S, N>(parameters);
}

}  // namespace polycirc
