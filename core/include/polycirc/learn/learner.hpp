#pragma once

#include <utility>

// A lens is a forward map, `get`, and a backward map, `put`. A learner is three of them in a row:
//
//     optimiser --parameters--> model --output--> loss
//               <---change-----       <--change--
//
// What travels between them is whatever the three agree on: spans of a semiring's values for a
// circuit, a sparse description for the table network. A lens owns no memory, and a view that it
// returns lasts until the same map is called again.

namespace polycirc {

/// What a model's `put` returns: the two parts of its reverse derivative.
template <class ParameterChange, class InputChange>
struct Changes {
  ParameterChange parameters;
  InputChange input;
};

/// A lens with a second input, its parameters. `put` may rely on the last `get` having been at the
/// same point.
template <class Model, class Parameters, class Input>
concept ModelLens = requires(Model model, Parameters parameters, Input input) {
  model.get(parameters, input);
};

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

template <OptimiserLens Optimiser, class Model, class Loss>
class Learner {
 public:
  using Parameters = decltype(std::declval<Optimiser&>().get());

  constexpr Learner(Optimiser optimiser, Model model, Loss loss)
      : optimiser_(std::move(optimiser)), model_(std::move(model)), loss_(std::move(loss)) {}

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
