#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include "polycirc/algebra/softmax.hpp"
#include "polycirc/learn/ascent.hpp"
#include "polycirc/learn/learner.hpp"

// Loss lenses on N outputs. One that can `invert` also goes back from a change to the label that
// would have given it. vote_losses.hpp has the table network's two.

namespace polycirc {
namespace detail {

/// A loss that compares each output with its own label, by `Rule::change`. With
/// `std::dynamic_extent` for N it works in the caller's buffer.
template <class Rule, Semiring S, std::size_t N>
class PointwiseLoss : public Sized<N> {
 public:
  using Scalars = S;
  using Value = typename S::Value;
  using Values = std::span<const Value>;

  constexpr PointwiseLoss() = default;
  /// `buffer` is room for one value an output.
  constexpr explicit PointwiseLoss(std::span<Value> buffer) : buffer_(buffer) {}

  [[nodiscard]] static constexpr Values get(Values output) { return output; }

  constexpr Values put(Values output, Values label) { return zip(output, label, Rule::change); }
  constexpr Values invert(Values output, Values change) { return zip(output, change, Rule::label); }

 private:
  constexpr Values zip(Values a, Values b, Value (*rule)(Value, Value)) {
    const std::span<Value, N> results = buffer_;
    require(a.size() == results.size() && b.size() == results.size());
    for (std::size_t i = 0; i < results.size(); ++i) results[i] = rule(a[i], b[i]);
    return results;
  }

  std::conditional_t<N == std::dynamic_extent, std::span<Value>,
                     std::array<Value, N == std::dynamic_extent ? 0 : N>>
      buffer_{};
};

}  // namespace detail

/// Wants y - ŷ: the loss of reverse derivative ascent, over any ring.
template <Ring S, std::size_t N = std::dynamic_extent>
struct DifferenceLoss : detail::PointwiseLoss<DifferenceLoss<S, N>, S, N> {
  using Value = typename S::Value;
  using detail::PointwiseLoss<DifferenceLoss, S, N>::PointwiseLoss;

  static constexpr Value change(Value output, Value label) { return subtract<S>(label, output); }
  static constexpr Value label(Value output, Value change) { return S::add(output, change); }
};

/// Over Z2, it asks for a change in each output that differs from its label.
template <std::size_t N = std::dynamic_extent>
using XorLoss = DifferenceLoss<Z2, N>;

/// Wants max(y - ŷ, 0), for `Sat` and `Naturals`. They have no negation, so it can only raise.
template <Semiring S, std::size_t N>
struct ClampedDifferenceLoss : detail::PointwiseLoss<ClampedDifferenceLoss<S, N>, S, N> {
  using Value = typename S::Value;

  static constexpr Value change(Value output, Value label) {
    return S::clamped_difference(label, output);
  }
  void invert() = delete;
};

/// The gradient of sum((ŷ - y)^2) / 2.
template <Ring S, std::size_t N>
struct QuadraticLoss : detail::PointwiseLoss<QuadraticLoss<S, N>, S, N> {
  using Value = typename S::Value;
  static constexpr bool uses_gradient = true;

  static constexpr Value change(Value output, Value label) { return subtract<S>(output, label); }
  static constexpr Value label(Value output, Value change) { return subtract<S>(output, change); }
};

/// The gradient of sum((ŷ - y)^2) / N.
template <Fractional S, std::size_t N>
struct MeanSquaredLoss : detail::PointwiseLoss<MeanSquaredLoss<S, N>, S, N> {
  using Value = typename S::Value;
  static constexpr bool uses_gradient = true;

  static constexpr Value change(Value output, Value label) {
    return S::multiply(S::ratio(2, std::int32_t{N}), subtract<S>(output, label));
  }
  static constexpr Value label(Value output, Value change) {
    return subtract<S>(output, S::multiply(S::ratio(std::int32_t{N}, 2), change));
  }
};

/// The gradient of -sum(y * log(ŷ)), for outputs that are already probabilities.
template <Fractional S, std::size_t N>
struct CrossEntropyLoss : detail::PointwiseLoss<CrossEntropyLoss<S, N>, S, N> {
  using Value = typename S::Value;
  static constexpr bool uses_gradient = true;

  static constexpr Value change(Value output, Value label) {
    return label == S::zero() ? label : S::negate(S::divide(label, output));
  }
  static constexpr Value label(Value output, Value change) {
    return S::negate(S::multiply(change, output));
  }
};

/// Softmax and then cross-entropy, so it predicts probabilities. It has no inverse.
template <Fractional S, std::size_t N>
class SoftmaxCrossEntropyLoss : public detail::Sized<N> {
 public:
  using Scalars = S;
  using Values = std::span<const typename S::Value>;
  static constexpr bool uses_gradient = true;

  constexpr Values get(Values output) {
    softmax<S>(detail::exactly<N>(output), prediction_);
    return prediction_;
  }

  constexpr Values put(Values output, Values label) {
    softmax<S>(detail::exactly<N>(output), change_);
    auto total = S::zero();
    for (const auto value : detail::exactly<N>(label)) total = S::add(total, value);
    for (std::size_t i = 0; i < N; ++i)
      change_[i] = subtract<S>(S::multiply(change_[i], total), label[i]);
    return change_;
  }

 private:
  Vector<S, N> prediction_;
  Vector<S, N> change_;
};

/// The loss lens of any error function: a model with one output, whose parameters are the label and
/// whose input is the prediction. Its gradient is that model's reverse derivative.
template <Shaped Error>
class ErrorLoss : public detail::Sized<Error::input_count> {
 public:
  using Scalars = typename Error::Scalars;
  using Values = typename Error::Values;
  static constexpr bool uses_gradient = true;

  constexpr explicit ErrorLoss(Error error) : error_(std::move(error)) {
    detail::check_sizes_meet<Error::output_count, 1>();
  }

  [[nodiscard]] static constexpr Values get(Values output) { return output; }
  constexpr Values put(Values output, Values label) {
    error_.get(label, output);
    const std::array<typename Error::Value, 1> unit = {Scalars::one()};
    return error_.put(label, output, Values(unit)).input;
  }

 private:
  Error error_;
};

/// A loss that ends in the learning-rate lens of Cruttwell and others. That lens sends back -rate
/// whatever the error is, so what reaches the model is the change that is wanted.
template <UsesGradient Loss>
class RatedLoss : public detail::Sized<Loss::size> {
  using S = typename Loss::Scalars;

 public:
  using Scalars = S;
  using Values = typename Loss::Values;

  constexpr RatedLoss(Loss loss, typename S::Value rate) : loss_(std::move(loss)), rate_(rate) {}

  constexpr Values get(Values output) { return loss_.get(output); }
  constexpr Values put(Values output, Values label) {
    const Values gradient = loss_.put(output, label);
    for (std::size_t i = 0; i < change_.size(); ++i)
      change_[i] = S::multiply(S::negate(rate_), gradient[i]);
    return change_;
  }

 private:
  Loss loss_;
  typename S::Value rate_;
  Vector<S, Loss::size> change_;
};

template <UsesGradient Loss>
constexpr RatedLoss<Loss> with_rate(Loss loss, typename Loss::Scalars::Value rate) {
  return {std::move(loss), rate};
}

/// A loss for a `batch` of N, applied to each example. One softmax over them all would be wrong.
template <class Loss, std::size_t N>
class BatchLoss : public detail::Sized<N * Loss::size> {
 public:
  using Scalars = typename Loss::Scalars;
  using Values = typename Loss::Values;
  static constexpr bool uses_gradient = UsesGradient<Loss>;

  constexpr explicit BatchLoss(Loss loss) : loss_(std::move(loss)) {}

  constexpr Values get(Values outputs) {
    return each(prediction_, [&](std::size_t n) { return loss_.get(share_of(outputs, n)); });
  }
  constexpr Values put(Values outputs, Values labels) {
    return each(change_, [&](std::size_t n) {
      return loss_.put(share_of(outputs, n), share_of(labels, n));
    });
  }

 private:
  using All = Vector<Scalars, N * Loss::size>;

  static constexpr Values share_of(Values all, std::size_t n) {
    return detail::exactly<N * Loss::size>(all).subspan(n * Loss::size, Loss::size);
  }

  template <class Compute>
  static constexpr Values each(All& results, Compute compute) {
    for (std::size_t n = 0; n < N; ++n)
      std::copy_n(compute(n).begin(), Loss::size, &results[n * Loss::size]);
    return results;
  }

  Loss loss_;
  All prediction_;
  All change_;
};

template <std::size_t N, class Loss>
constexpr BatchLoss<Loss, N> batch_loss(Loss loss) {
  return BatchLoss<Loss, N>(std::move(loss));
}

/// The label that is 1 for one class and 0 for the others.
template <Semiring S, std::size_t N>
constexpr Vector<S, N> one_hot(std::size_t index) {
  require(index < N);
  Vector<S, N> label;
  label[index] = S::one();
  return label;
}

}  // namespace polycirc
