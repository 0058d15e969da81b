#pragma once

#include <utility>

#include "polycirc/learn/compose.hpp"

namespace polycirc {

/// The learner of Nakamura, Asada and Nakano. It is a lens in its turn, with no parameters outside
/// it: `put` learns from a desired output, and hands back a desired input. So learners join with
/// `>>` and `beside`, each with its own optimiser and loss.
///
/// `InputLoss` is run backwards, from the input's change to that desired input. Where it is the
/// loss of the learner before, the two cancel, and the pair learns as one learner of both models.
template <OptimiserLens Optimiser, Shaped Model, class Loss, class InputLoss>
class FunctorialLearner
    : public Shape<typename Model::Scalars, 0, Model::input_count, Model::output_count> {
 public:
  using Values = typename Model::Values;
  static constexpr bool passes_desires = true;

  constexpr FunctorialLearner(Optimiser optimiser, Model model, Loss loss, InputLoss input_loss)
      : parts_(std::move(optimiser), std::move(model), std::move(loss)),
        input_loss_(std::move(input_loss)) {
    static_assert(
        requires(Values x) { input_loss_.invert(x, x); }, "the input's loss must have an inverse");
    static_assert(UsesGradient<Loss> == UsesGradient<InputLoss>,
                  "both losses must give gradients, or neither");
    if constexpr (requires { InputLoss::size; })
      detail::check_sizes_meet<InputLoss::size, Model::input_count>();
  }

  constexpr Values get(Values /*parameters*/, Values input) {
    output_ = parts_.model().get(optimiser().get(), input);
    return parts_.loss().get(output_);
  }

  constexpr Changes<Values, Values> put(Values /*parameters*/, Values input,
                                        Values desired_output) {
    const auto changes =
        parts_.model().put(optimiser().get(), input, parts_.loss().put(output_, desired_output));
    optimiser().put(changes.parameters);
    return {{}, input_loss_.invert(input, changes.input)};
  }

  [[nodiscard]] constexpr Optimiser& optimiser() { return parts_.optimiser(); }

 private:
  Learner<Optimiser, Model, Loss> parts_;
  InputLoss input_loss_;
  Values output_;
};

/// What a functorial learner, or a composite of them, predicts.
template <PassesDesires Learners>
constexpr auto predict(Learners& learners, typename Learners::Values input) {
  return learners.get(typename Learners::Values(), input);
}

/// Takes one step, and returns the desired input.
template <PassesDesires Learners>
constexpr auto teach(Learners& learners, typename Learners::Values input,
                     typename Learners::Values desired_output) {
  predict(learners, input);
  return learners.put(typename Learners::Values(), input, desired_output).input;
}

}  // namespace polycirc
