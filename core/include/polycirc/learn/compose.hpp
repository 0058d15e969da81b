#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <utility>

#include "polycirc/learn/learner.hpp"
#include "polycirc/learn/parameters.hpp"

// Lenses from lenses. Each runs the forward map of each of its parts once.

namespace polycirc {

/// A lens that can be followed by another: it names the type that its `get` returns.
template <class Lens>
concept Composable = requires {
  typename Lens::Output;
};

/// A lens whose `put` takes a desired output and hands back a desired input, and not changes.
template <class Lens>
concept PassesDesires = Lens::passes_desires;

namespace detail {

/// The parameters of two lenses: a `Pair` as it is, or one array cut in two.
template <class First, class Parameters>
constexpr decltype(auto) split(const Parameters& parameters) {
  if constexpr (is_pair<Parameters>) {
    return parameters;
  } else {
    const typename First::Values all = parameters;
    require(all.size() >= First::parameter_count);
    return Pair<decltype(all), decltype(all)>{all.first(First::parameter_count),
                                              all.subspan(First::parameter_count)};
  }
}

template <class Change, class Value, std::size_t N>
constexpr void gather(const Change& change, std::array<Value, N>& values) {
  for_each_change(change, N, [&](std::size_t i, Value value) { values[i] = value; });
}

/// What `Sequence` and `Parallel` share.
template <class F, class G>
class BothLenses {
 public:
  static_assert(PassesDesires<F> == PassesDesires<G>,
                "a functorial learner hands back a desired input, so it joins only with its like");
  static constexpr bool passes_desires = PassesDesires<F>;

  constexpr BothLenses(F first, G second) : first_(std::move(first)), second_(std::move(second)) {}

  template <class Value>
  constexpr void initialise(std::span<Value> parameters, Random& random) const {
    detail::initialise(first_, parameters.first(F::parameter_count), random);
    detail::initialise(second_, parameters.subspan(F::parameter_count), random);
  }

  [[nodiscard]] constexpr F& first() { return first_; }
  [[nodiscard]] constexpr G& second() { return second_; }

 private:
  F first_;
  G second_;
};

template <class F, class G>
struct SequenceShape {
  using Output = typename G::Output;
};

template <Shaped F, Shaped G>
struct SequenceShape<F, G> : Shape<typename F::Scalars, F::parameter_count + G::parameter_count,
                                   F::input_count, G::output_count> {};

}  // namespace detail

/// f, then g. Its parameters are a `Pair`, or if both are `Shaped` one array with f's first.
template <Composable F, Composable G>
class Sequence : public detail::SequenceShape<F, G>, public detail::BothLenses<F, G> {
 public:
  using detail::BothLenses<F, G>::BothLenses;

  template <class Parameters, class Input>
  constexpr typename G::Output get(const Parameters& parameters, const Input& input) {
    const auto& p = detail::split<F>(parameters);
    middle_ = this->first().get(p.first, input);
    return this->second().get(p.second, middle_);
  }

  template <class Parameters, class Input, class Change>
  constexpr auto put(const Parameters& parameters, const Input& input, const Change& change) {
    const auto& p = detail::split<F>(parameters);
    const auto of_g = this->second().put(p.second, middle_, change);
    const auto of_f = this->first().put(p.first, input, of_g.input);
    using Both = Pair<decltype(of_f.parameters), decltype(of_g.parameters)>;
    return Changes<Both, decltype(of_f.input)>{{of_f.parameters, of_g.parameters}, of_f.input};
  }

 private:
  typename F::Output middle_{};
};

template <Composable F, Composable G>
constexpr Sequence<F, G> operator>>(F f, G g) {
  if constexpr (Shaped<F> && Shaped<G>) {
    detail::check_semirings_meet<typename F::Scalars, typename G::Scalars>();
    detail::check_sizes_meet<F::output_count, G::input_count>();
  }
  return {std::move(f), std::move(g)};
}

/// f beside g. Its parameters, inputs and outputs are f's and then g's.
template <Shaped F, Shaped G>
class Parallel : public Shape<typename F::Scalars, F::parameter_count + G::parameter_count,
                              F::input_count + G::input_count, F::output_count + G::output_count>,
                 public detail::BothLenses<F, G> {
 public:
  using Values = typename F::Values;
  using detail::BothLenses<F, G>::BothLenses;

  template <class Parameters>
  constexpr Values get(const Parameters& parameters, Values input) {
    const auto& p = detail::split<F>(parameters);
    require(input.size() == this->input_count);
    detail::gather(Pair<Values, Values>{this->first().get(p.first, input.first(F::input_count)),
                                        this->second().get(p.second, input.last(G::input_count))},
                   output_);
    return output_;
  }

  template <class Parameters>
  constexpr auto put(const Parameters& parameters, Values input, Values change) {
    const auto& p = detail::split<F>(parameters);
    require(input.size() == this->input_count && change.size() == this->output_count);
    const auto of_f =
        this->first().put(p.first, input.first(F::input_count), change.first(F::output_count));
    const auto of_g =
        this->second().put(p.second, input.last(G::input_count), change.last(G::output_count));
    detail::gather(Pair<Values, Values>{of_f.input, of_g.input}, input_change_);
    using Both = Pair<decltype(of_f.parameters), decltype(of_g.parameters)>;
    return Changes<Both, Values>{{of_f.parameters, of_g.parameters}, input_change_};
  }

 private:
  std::array<typename F::Value, F::output_count + G::output_count> output_{};
  std::array<typename F::Value, F::input_count + G::input_count> input_change_{};
};

template <Shaped F, Shaped G>
constexpr Parallel<F, G> beside(F f, G g) {
  detail::check_semirings_meet<typename F::Scalars, typename G::Scalars>();
  return {std::move(f), std::move(g)};
}

/// A model whose parameters are the output of `Map`, which has none of its own. The map's inputs
/// are the new parameters.
template <Shaped Model, Shaped Map>
class Reparametrised : public Shape<typename Model::Scalars, Map::input_count, Model::input_count,
                                    Model::output_count> {
 public:
  static_assert(!PassesDesires<Model>, "this takes a model, and not a functorial learner");
  using Values = typename Model::Values;

  constexpr Reparametrised(Model model, Map map) : model_(std::move(model)), map_(std::move(map)) {}

  constexpr Values get(Values parameters, Values input) {
    mapped_ = map_.get(Values(), parameters);
    return model_.get(mapped_, input);
  }

  constexpr Changes<Values, Values> put(Values parameters, Values input, Values change) {
    const auto changes = model_.put(mapped_, input, change);
    detail::gather(changes.parameters, mapped_change_);
    return {map_.put(Values(), parameters, Values(mapped_change_)).input, changes.input};
  }

  /// Shared parameters start as the first of their users would. Under any other map they are zero.
  constexpr void initialise(std::span<typename Model::Value> parameters,
                            Random& random) const requires Map::only_copies {
    ParametersOf<Model> all;
    detail::initialise(model_, all, random);
    std::copy_n(all.begin(), parameters.size(), parameters.begin());
  }

 private:
  Model model_;
  Map map_;
  Values mapped_;
  std::array<typename Model::Value, Model::parameter_count> mapped_change_{};
};

template <Shaped Model, Shaped Map>
constexpr Reparametrised<Model, Map> reparametrise(Model model, Map map) {
  static_assert(Map::parameter_count == 0, "the map must have no parameters of its own");
  detail::check_semirings_meet<typename Map::Scalars, typename Model::Scalars>();
  detail::check_sizes_meet<Map::output_count, Model::parameter_count>();
  return {std::move(model), std::move(map)};
}

/// N values, `Times` over. Going back, their changes add up.
template <Semiring S, std::size_t N, std::size_t Times = 2>
struct Copy : Layer<Copy<S, N, Times>, S, 0, N, N * Times> {
  static constexpr bool only_copies = true;

  static constexpr void forward(auto /*p*/, auto x, auto y) {
    for (std::size_t i = 0; i < y.size(); ++i) y[i] = x[i % N];
  }
  static constexpr void backward(const auto& /*at*/, const auto& change) {
    for (std::size_t i = 0; i < change.y.size(); ++i) {
      change.x[i % N] = S::add(change.x[i % N], change.y[i]);
    }
  }
};

/// Weight sharing: the model's parameters are `Times` equal runs, and all of them are one.
template <std::size_t Times = 2, Shaped Model>
constexpr auto share_parameters(Model model) {
  static_assert(Model::parameter_count % Times == 0,
                "the parameters do not divide into equal runs");
  return reparametrise(std::move(model),
                       Copy<typename Model::Scalars, Model::parameter_count / Times, Times>());
}

/// A mini-batch: N copies of a model side by side, which share its parameters, so their changes
/// add up. It is `share_parameters` of a `Parallel`, without the copies of the parameters.
template <Shaped Model, std::size_t N>
class Batch : public Shape<typename Model::Scalars, Model::parameter_count, N * Model::input_count,
                           N * Model::output_count> {
 public:
  static_assert(!PassesDesires<Model>, "this takes a model, and not a functorial learner");
  using Value = typename Model::Value;
  using Values = typename Model::Values;

  constexpr explicit Batch(const Model& model)
      : models_([&]<std::size_t... Index>(std::index_sequence<Index...>) {
          return std::array<Model, N>{((void)Index, model)...};
        }(std::make_index_sequence<N>())) {}

  constexpr Values get(Values parameters, Values inputs) {
    auto next = output_.begin();
    for (std::size_t n = 0; n < N; ++n) {
      const Values output = models_[n].get(parameters, share_of(inputs, n));
      next = std::copy(output.begin(), output.end(), next);
    }
    return output_;
  }

  constexpr Changes<Values, Values> put(Values parameters, Values inputs, Values change) {
    using S = typename Model::Scalars;
    parameter_change_.fill(S::zero());
    auto next = input_change_.begin();
    for (std::size_t n = 0; n < N; ++n) {
      const auto changes = models_[n].put(parameters, share_of(inputs, n), share_of(change, n));
      for_each_change(changes.parameters, Model::parameter_count, [&](std::size_t i, Value value) {
        parameter_change_[i] = S::add(parameter_change_[i], value);
      });
      next = std::copy(changes.input.begin(), changes.input.end(), next);
    }
    return {parameter_change_, input_change_};
  }

  constexpr void initialise(std::span<Value> parameters, Random& random) const {
    detail::initialise(models_[0], parameters, random);
  }

 private:
  static constexpr Values share_of(Values all, std::size_t n) {
    require(all.size() % N == 0);
    return all.subspan(n * (all.size() / N), all.size() / N);
  }

  std::array<Model, N> models_;
  std::array<Value, N * Model::output_count> output_{};
  std::array<Value, Model::parameter_count> parameter_change_{};
  std::array<Value, N * Model::input_count> input_change_{};
};

template <std::size_t N, Shaped Model>
constexpr Batch<Model, N> batch(const Model& model) {
  return Batch<Model, N>(model);
}

/// A model with its parameters and its input exchanged. A learner around it "dreams": it holds the
/// weights still, and changes the input until the output is what was asked for.
template <Shaped Model>
class Dreaming : public Shape<typename Model::Scalars, Model::input_count, Model::parameter_count,
                              Model::output_count> {
 public:
  static_assert(!PassesDesires<Model>, "this takes a model, and not a functorial learner");
  using Values = typename Model::Values;

  constexpr explicit Dreaming(Model model) : model_(std::move(model)) {}

  constexpr Values get(Values dream, Values weights) { return model_.get(weights, dream); }
  constexpr Changes<Values, Values> put(Values dream, Values weights, Values change) {
    const auto changes = model_.put(weights, dream, change);
    detail::gather(changes.parameters, weight_change_);
    return {changes.input, weight_change_};
  }

 private:
  Model model_;
  std::array<typename Model::Value, Model::parameter_count> weight_change_{};
};

}  // namespace polycirc
