#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "polycirc/learn/lens.hpp"

// A learner is three lenses in a row:
//
//     optimiser --parameters--> model --output--> loss
//               <---change-----       <--change--

namespace polycirc {

/// `get` turns an output into a prediction; `put` compares an output with a label.
template <class Loss, class Output, class Label>
concept LossLens = requires(Loss loss, Output output, Label label) {
  loss.get(output);
  loss.put(output, label);
};

/// A lens out of its own state: `get` reads the parameters, and `put` takes in a change to them.
template <class Optimiser>
concept OptimiserLens = requires(Optimiser optimiser) {
  optimiser.get();
};

/// A loss whose `put` gives a gradient, to be stepped against, or an optimiser that takes one.
/// The others give or take the change that is wanted, to be added.
template <class Lens>
concept UsesGradient = Lens::uses_gradient;

namespace detail {

// Each check is a template of its own, so that the compiler's message starts with the two sizes.

template <std::size_t Given, std::size_t Taken>
constexpr void check_sizes_meet() {
  static_assert(Given == Taken,
                "shapes differ: one part gives a number of values, and the next takes another");
}

template <class Giver, class Taker>
constexpr void check_semirings_meet() {
  // An `Extended` semiring has the arithmetic of its base.
  static_assert(std::is_base_of_v<Giver, Taker> || std::is_base_of_v<Taker, Giver>,
                "the two parts are over different semirings");
}

template <bool LossGivesGradient, bool OptimiserTakesGradient>
constexpr void check_signs_meet() {
  static_assert(
      !LossGivesGradient || OptimiserTakesGradient,
      "this loss gives a gradient: use descend(optimiser, rate) or with_rate(loss, rate)");
  static_assert(LossGivesGradient || !OptimiserTakesGradient,
                "this loss gives the change that it wants: use the optimiser without descend()");
}

template <class Optimiser, class Model, class Loss>
constexpr void check_learner() {
  check_signs_meet<UsesGradient<Loss>, UsesGradient<Optimiser>>();
  if constexpr (Shaped<Model>) {
    if constexpr (requires { typename Optimiser::Scalars; })
      check_semirings_meet<typename Optimiser::Scalars, typename Model::Scalars>();
    if constexpr (requires { typename Loss::Scalars; })
      check_semirings_meet<typename Model::Scalars, typename Loss::Scalars>();
    if constexpr (requires { Optimiser::size; })
      check_sizes_meet<Optimiser::size, Model::parameter_count>();
    if constexpr (requires { Loss::size; }) check_sizes_meet<Model::output_count, Loss::size>();
  }
}

}  // namespace detail

/// The construction of Cruttwell and others: a change flows from the loss back to the optimiser.
template <OptimiserLens Optimiser, class Model, class Loss>
class Learner {
 public:
  using Parameters = decltype(std::declval<Optimiser&>().get());

  constexpr Learner(Optimiser optimiser, Model model, Loss loss)
      : optimiser_(std::move(optimiser)), model_(std::move(model)), loss_(std::move(loss)) {
    detail::check_learner<Optimiser, Model, Loss>();
  }

  template <class Input>
  requires ModelLens<Model, Parameters, Input>
  [[nodiscard]] constexpr auto predict(const Input& input) {
    return loss_.get(model_.get(optimiser_.get(), input));
  }

  /// Learns from one example. Returns the prediction that it made beforehand.
  template <class Input, class Label>
  requires ModelLens<Model, Parameters, Input>
  constexpr auto step(const Input& input, const Label& label) {
    const auto& parameters = optimiser_.get();
    const auto output = model_.get(parameters, input);
    static_assert(LossLens<Loss, decltype(output), Label>,
                  "the loss does not take this model's output with this label");
    const auto prediction = loss_.get(output);
    optimiser_.put(model_.put(parameters, input, loss_.put(output, label)).parameters);
    return prediction;
  }

  [[nodiscard]] constexpr Optimiser& optimiser() { return optimiser_; }
  [[nodiscard]] constexpr const Optimiser& optimiser() const { return optimiser_; }
  [[nodiscard]] constexpr Model& model() { return model_; }
  [[nodiscard]] constexpr Loss& loss() { return loss_; }

 private:
  Optimiser optimiser_;
  Model model_;
  Loss loss_;
};

}  // namespace polycirc
