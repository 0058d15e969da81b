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

template <Semiring S, std::size_t N>
class ParameterHolder : public Sized<N> {
 public:
  using Scalars = S;
  using Value = typename S::Value;

  constexpr explicit ParameterHolder(std::span<Value, N> parameters) : parameters_(parameters) {}
  [[nodiscard]] constexpr std::span<const Value> get() const { return parameters_; }

 protected:
  constexpr void move(std::size_t i, Value step) { parameters_[i] = S::add(parameters_[i], step); }

 private:
  std::span<Value, N> parameters_;
};

}  // namespace detail

/// The optimiser of reverse derivative ascent: it adds each change to the caller's parameters.
template <Semiring S, std::size_t N = std::dynamic_extent>
class Ascent : public detail::ParameterHolder<S, N> {
 public:
  using Value = typename S::Value;

  constexpr explicit Ascent(std::span<Value, N> parameters)
      : detail::ParameterHolder<S, N>(parameters) {}

  /// `change` must have one value for each parameter.
  template <class Change>
  constexpr void put(const Change& change) {
    for_each_change(change, this->get().size(),
                    [this](std::size_t i, Value value) { this->move(i, value); });
  }
};

template <Semiring S, std::size_t N>
constexpr Ascent<S, N> ascent(Vector<S, N>& parameters) {
  return Ascent<S, N>(parameters);
}

}  // namespace polycirc
