#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include "polycirc/learn/ascent.hpp"
#include "polycirc/learn/counter_format.hpp"
#include "polycirc/learn/learner.hpp"
#include "polycirc/require.hpp"

// Optimiser lenses. Like `Ascent`, each works on the caller's parameters, which must outlive it,
// and its `put` takes g, the change that is wanted. `descend` makes g of a gradient.

namespace polycirc {

/// An optimiser behind a learning rate: it is given -rate times each gradient.
template <OptimiserLens Optimiser>
class Descent : public Optimiser {
  using S = typename Optimiser::Scalars;

 public:
  static constexpr bool uses_gradient = true;

  constexpr Descent(Optimiser optimiser, typename S::Value rate)
      : Optimiser(std::move(optimiser)), rate_(rate) {}

  template <class Change>
  constexpr void put(const Change& gradient) {
    Optimiser::put(detail::Scaled<S, const Change&>{gradient, S::negate(rate_)});
  }

 private:
  typename S::Value rate_;
};

/// Adagrad, Adam and Nadam divide any rate out again, so for them leave it at one and set `step`.
template <OptimiserLens Optimiser, Ring S = typename Optimiser::Scalars>
constexpr Descent<Optimiser> descend(Optimiser optimiser, typename S::Value rate = S::one()) {
  return {std::move(optimiser), rate};
}

template <Ring S, std::size_t N>
constexpr auto gradient_descent(Vector<S, N>& parameters, typename S::Value rate) {
  return descend(ascent(parameters), rate);
}

namespace detail {

/// 10^-8, or the least power of ten that a mean of squares would not round to zero.
template <Fractional S>
constexpr typename S::Value small_divisor() {
  std::int32_t inverse = 100'000'000;
  const auto vanishes = [](auto x) {
    return S::multiply(S::multiply(x, x), S::ratio(1, 1000)) == S::zero();
  };
  while (inverse > 1 && vanishes(S::ratio(1, inverse))) inverse /= 10;
  return S::ratio(1, inverse);
}

}  // namespace detail

/// s' = decay * s + g, and p' = p + s'.
template <Semiring S, std::size_t N>
class Momentum : public detail::ParameterHolder<S, N> {
 public:
  using Value = typename S::Value;

  constexpr Momentum(Vector<S, N>& parameters, typename S::Value decay)
      : detail::ParameterHolder<S, N>(parameters), decay_(decay) {}

  template <class Change>
  constexpr void put(const Change& change) {
    for_each_change(change, N, [this](std::size_t i, Value g) {
      velocity_[i] = S::add(coasting(i), g);
      this->move(i, velocity_[i]);
    });
  }

 protected:
  [[nodiscard]] constexpr Value coasting(std::size_t i) const {
    return S::multiply(decay_, velocity_[i]);
  }

 private:
  Value decay_;
  Vector<S, N> velocity_;
};

/// Momentum whose `get` looks ahead, to p + decay * s.
template <Semiring S, std::size_t N>
class Nesterov : public Momentum<S, N> {
 public:
  constexpr Nesterov(Vector<S, N>& parameters, typename S::Value decay)
      : Momentum<S, N>(parameters, decay) {}

  constexpr std::span<const typename S::Value> get() {
    const auto present = Momentum<S, N>::get();
    for (std::size_t i = 0; i < N; ++i) ahead_[i] = S::add(present[i], this->coasting(i));
    return ahead_;
  }

 private:
  Vector<S, N> ahead_;
};

/// s' = s + g^2, and p' = p + step * g / (epsilon + sqrt(s')). The step comes after the division.
template <Fractional S, std::size_t N>
class Adagrad : public detail::ParameterHolder<S, N> {
 public:
  using Value = typename S::Value;

  constexpr Adagrad(Vector<S, N>& parameters, typename S::Value step,
                    typename S::Value epsilon = detail::small_divisor<S>())
      : detail::ParameterHolder<S, N>(parameters), step_(step), epsilon_(epsilon) {}

  template <class Change>
  constexpr void put(const Change& change) {
    for_each_change(change, N, [this](std::size_t i, Value g) {
      squares_[i] = S::add(squares_[i], S::multiply(g, g));
      this->move(i, S::multiply(step_, S::divide(g, S::add(epsilon_, S::sqrt(squares_[i])))));
    });
  }

 private:
  Value step_;
  Value epsilon_;
  Vector<S, N> squares_;
};

template <Fractional S>
struct AdamSettings {
  typename S::Value step = S::ratio(1, 1000);
  /// The decay of the mean, and of the mean square.
  typename S::Value beta1 = S::ratio(9, 10);
  typename S::Value beta2 = S::ratio(999, 1000);
  typename S::Value epsilon = detail::small_divisor<S>();
};

namespace detail {

/// An optimiser's own array or, if its size is not known to the compiler, the caller's.
template <class Own, std::size_t N>
using StateArray =
    std::conditional_t<N == std::dynamic_extent, std::span<typename Own::value_type>, Own>;

template <std::size_t N>
inline constexpr std::size_t size_if_known = N == std::dynamic_extent ? 1 : N;

template <Fractional S, std::size_t N, bool LooksAhead>
class MomentEstimator : public ParameterHolder<S, N> {
 public:
  using Value = typename S::Value;

  constexpr MomentEstimator(std::span<Value, N> parameters, const AdamSettings<S>& settings)
      : ParameterHolder<S, N>(parameters), settings_(settings) {
    // In a coarse fixed-point format they may round so, and nothing would be learnt.
    require(settings.step != S::zero() && settings.beta2 != S::one());
  }

  constexpr MomentEstimator(std::span<Value> parameters, std::span<Value> moments,
                            const AdamSettings<S>& settings) requires(N == std::dynamic_extent)
      : ParameterHolder<S, N>(parameters), settings_(settings) {
    require(settings.step != S::zero() && settings.beta2 != S::one() &&
            moments.size() == 2 * parameters.size());
    std::ranges::fill(moments, S::zero());
    means_ = moments.first(parameters.size());
    squares_ = moments.last(parameters.size());
  }

  template <class Change>
  constexpr void put(const Change& change) {
    // The weight that each mean has gathered, 1 - beta^t, corrects for its starting at zero.
    mean_weight_ = blend(settings_.beta1, mean_weight_, S::one());
    square_weight_ = blend(settings_.beta2, square_weight_, S::one());
    const Value next_mean_weight = blend(settings_.beta1, mean_weight_, S::one());

    for_each_change(change, means_.size(), [&](std::size_t i, Value g) {
      means_[i] = blend(settings_.beta1, means_[i], g);
      squares_[i] = blend(settings_.beta2, squares_[i], S::multiply(g, g));
      const Value mean = LooksAhead ? blend(settings_.beta1, S::divide(means_[i], next_mean_weight),
                                            S::divide(g, mean_weight_))
                                    : S::divide(means_[i], mean_weight_);
      const Value spread =
          S::add(settings_.epsilon, S::sqrt(S::divide(squares_[i], square_weight_)));
      this->move(i, S::multiply(settings_.step, S::divide(mean, spread)));
    });
  }

 private:
  static constexpr Value blend(Value beta, Value old, Value fresh) {
    return S::add(S::multiply(beta, old), S::multiply(subtract<S>(S::one(), beta), fresh));
  }

  AdamSettings<S> settings_;
  Value mean_weight_ = S::zero();
  Value square_weight_ = S::zero();
  StateArray<Vector<S, size_if_known<N>>, N> means_;
  StateArray<Vector<S, size_if_known<N>>, N> squares_;
};

}  // namespace detail

/// Kingma and Ba's Adam.
template <Fractional S, std::size_t N>
struct Adam : detail::MomentEstimator<S, N, false> {
  constexpr explicit Adam(Vector<S, N>& parameters,
                          const std::type_identity_t<AdamSettings<S>>& settings = {})
      : detail::MomentEstimator<S, N, false>(parameters, settings) {}
};

/// The same, sized at run time. `moments` has room for twice the parameters, and outlives it.
template <Fractional S>
struct DynamicAdam : detail::MomentEstimator<S, std::dynamic_extent, false> {
  constexpr DynamicAdam(std::span<typename S::Value> parameters,
                        std::span<typename S::Value> moments, const AdamSettings<S>& settings = {})
      : detail::MomentEstimator<S, std::dynamic_extent, false>(parameters, moments, settings) {}
};

/// Dozat's Nadam, which is Adam with Nesterov's look ahead, at a constant beta1.
template <Fractional S, std::size_t N>
struct Nadam : detail::MomentEstimator<S, N, true> {
  constexpr explicit Nadam(Vector<S, N>& parameters,
                           const std::type_identity_t<AdamSettings<S>>& settings = {})
      : detail::MomentEstimator<S, N, true>(parameters, settings) {}
};

/// Parameters of 0 or 1 in a model over the integers. Each is 1 while a saturating counter of its
/// changes is not negative. `CounterOptimiser` is this for the table network's sparse changes.
template <std::size_t N = std::dynamic_extent>
class SaturatingCounters : public detail::Sized<N> {
 public:
  using Scalars = Integers;

  /// Each counter starts as weak as it can be on the side of its parameter.
  constexpr SaturatingCounters(Vector<Integers, N>& parameters, CounterFormat format)
      : parameters_(parameters), format_(format) {
    restart();
  }

  /// Sized at run time. The counters are kept in `bytes`, as `format` lays them out.
  constexpr SaturatingCounters(std::span<Integers::Value> parameters, std::span<std::uint8_t> bytes,
                               CounterFormat format) requires(N == std::dynamic_extent)
      : parameters_(parameters), format_(format), counters_(bytes) {
    require(bytes.size() == format.bytes_for(parameters.size()));
    restart();
  }

  /// Starts afresh from the parameters as they now are.
  constexpr void restart() {
    require(format_.valid());
    for (std::size_t i = 0; i < parameters_.size(); ++i) store(i, parameters_[i] != 0 ? 0 : -1);
  }

  [[nodiscard]] constexpr std::span<const Integers::Value> get() const { return parameters_; }
  [[nodiscard]] constexpr int counter(std::size_t index) const {
    return format_.read(counters_, index);
  }

  template <class Change>
  constexpr void put(const Change& change) {
    for_each_change(change, parameters_.size(), [this](std::size_t i, Integers::Value g) {
      constexpr Integers::Value beyond_any_counter = 1 << limits::max_counter_bits;
      store(i,
            counter(i) + static_cast<int>(std::clamp(g, -beyond_any_counter, beyond_any_counter)));
    });
  }

 private:
  constexpr void store(std::size_t index, int value) {
    format_.write(counters_, index, value);
    parameters_[index] = value >= 0 ? 1 : 0;
  }

  std::span<Integers::Value, N> parameters_;
  CounterFormat format_;
  detail::StateArray<std::array<std::uint8_t, detail::size_if_known<N>>, N> counters_{};
};

namespace detail {

template <class First, class Second>
constexpr std::size_t joint_size() {
  if constexpr (requires { First::size + Second::size; }) return First::size + Second::size;
  return std::dynamic_extent;
}

}  // namespace detail

/// Two optimisers side by side, for the two parts of `f >> g` or `beside(f, g)`.
template <OptimiserLens First, OptimiserLens Second>
struct OptimiserPair : detail::Sized<detail::joint_size<First, Second>()> {
  static_assert(UsesGradient<First> == UsesGradient<Second>, "use descend() on both or on neither");
  static constexpr bool uses_gradient = UsesGradient<First>;

  constexpr OptimiserPair(First for_first, Second for_second)
      : first(std::move(for_first)), second(std::move(for_second)) {}

  constexpr auto get() {
    return Pair<decltype(first.get()), decltype(second.get())>{first.get(), second.get()};
  }

  template <class Change>
  constexpr void put(const Change& change) {
    first.put(change.first);
    second.put(change.second);
  }

  First first;
  Second second;
};

}  // namespace polycirc
