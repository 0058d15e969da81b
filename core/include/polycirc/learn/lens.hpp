#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <span>
#include <type_traits>

#include "polycirc/algebra/semiring.hpp"
#include "polycirc/require.hpp"

// A lens is a forward map, `get`, and a backward map, `put`. A model is a lens with parameters:
//
//     output = model.get(parameters, input);
//     changes = model.put(parameters, input, output_change);
//
// `put` may rely on the last `get` having been at the same point, so nothing is computed twice.
// A view that either returns lasts until the same map is called again, and while the lens stays
// where it is. What the values are is up to the lens: a semiring's for a layer or a circuit, packed
// bits for `PseudoLinear`, a sparse description for the table network.

namespace polycirc {

/// What a model's `put` returns: the two parts of its reverse derivative.
template <class ParameterChange, class InputChange>
struct Changes {
  ParameterChange parameters;
  InputChange input;
};

/// The parameters of two lenses together, or a change to them.
template <class First, class Second>
struct Pair {
  First first;
  Second second;
};

template <class Model, class Parameters, class Input>
concept ModelLens = requires(Model model, Parameters parameters, Input input) {
  model.get(parameters, input);
};

/// The base of a lens on flat arrays whose sizes are known to the compiler. Such a lens holds its
/// own buffers, and mistakes in joining it to others are found at compile time.
template <Semiring S, std::size_t Parameters, std::size_t Inputs, std::size_t Outputs>
struct Shape {
  using Scalars = S;
  using Value = typename S::Value;
  using Values = std::span<const Value>;
  using Output = Values;

  static constexpr std::size_t parameter_count = Parameters;
  static constexpr std::size_t input_count = Inputs;
  static constexpr std::size_t output_count = Outputs;
};

template <class Lens>
concept Shaped = requires {
  typename Lens::Scalars;
  Lens::output_count + 0;
};

namespace detail {

template <class Value, std::size_t N>
constexpr std::array<Value, N> filled(Value value) {
  std::array<Value, N> values{};
  values.fill(value);
  return values;
}

template <std::size_t N, class Value>
constexpr std::span<const Value, N> exactly(std::span<const Value> values) {
  require(values.size() == N);
  return values.template first<N>();
}

template <class T>
inline constexpr bool is_pair = false;
template <class First, class Second>
inline constexpr bool is_pair<Pair<First, Second>> = true;

/// A change that is multiplied as it is read.
template <Semiring S, class Change>
struct Scaled {
  using Scalars = S;
  Change change;
  typename S::Value factor;
};

}  // namespace detail

/// Calls `visit(index, value)` on each value of a change to `count` parameters. A composite's
/// change is a tree of pairs whose leaves stay in each part's buffer, so that nothing is copied.
template <class Change, class Visit>
constexpr void for_each_change(const Change& change, std::size_t count, Visit visit) {
  std::size_t next = 0;
  const auto walk = [&](const auto& self, const auto& part, const auto& scale) -> void {
    if constexpr (detail::is_pair<std::remove_cvref_t<decltype(part)>>) {
      self(self, part.first, scale);
      self(self, part.second, scale);
    } else if constexpr (requires { part.factor; }) {
      using S = typename std::remove_cvref_t<decltype(part)>::Scalars;
      self(self, part.change,
           [scale, factor = part.factor](auto value) { return scale(S::multiply(factor, value)); });
    } else {
      require(part.size() <= count - next);
      for (std::size_t i = 0; i < part.size(); ++i) visit(next + i, scale(part[i]));
      next += part.size();
    }
  };
  walk(walk, change, [](auto value) { return value; });
  require(next == count);
}

/// Makes a lens of two kernels. `Derived` supplies them:
///
///     void forward(Parameters p, Inputs x, Results y) const;
///     void backward(const Point& at, const Slopes& change) const;
///
/// The second is the reverse derivative. What it is to write comes in as zeros.
template <class Derived, Semiring S, std::size_t P, std::size_t I, std::size_t O>
class Layer : public Shape<S, P, I, O> {
 public:
  using Value = typename S::Value;
  using Values = std::span<const Value>;
  using Parameters = std::span<const Value, P>;
  using Inputs = std::span<const Value, I>;
  using Results = std::span<Value, O>;

  struct Point {
    Parameters p;
    Inputs x;
    std::span<const Value, O> y;
  };
  /// `y` is given, and `p` and `x` are to be written.
  struct Slopes {
    std::span<Value, P> p;
    std::span<Value, I> x;
    std::span<const Value, O> y;
  };

  /// The arguments must have the layer's sizes.
  constexpr Values get(Values parameters, Values input) {
    output_.fill(S::zero());
    self().forward(detail::exactly<P>(parameters), detail::exactly<I>(input), Results(output_));
    return output_;
  }

  constexpr Changes<Values, Values> put(Values parameters, Values input, Values output_change) {
    parameter_change_.fill(S::zero());
    input_change_.fill(S::zero());
    self().backward(Point{detail::exactly<P>(parameters), detail::exactly<I>(input), output_},
                    Slopes{parameter_change_, input_change_, detail::exactly<O>(output_change)});
    return {parameter_change_, input_change_};
  }

 private:
  [[nodiscard]] constexpr const Derived& self() const { return static_cast<const Derived&>(*this); }

  std::array<Value, O> output_{};
  std::array<Value, P> parameter_change_{};
  std::array<Value, I> input_change_{};
};

}  // namespace polycirc
