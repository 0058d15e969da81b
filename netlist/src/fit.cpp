#include "polycirc/netlist/fit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "judge.hpp"
#include "parameters.hpp"
#include "polycirc/algebra/reals.hpp"
#include "polycirc/learn/optimisers.hpp"
#include "polycirc/random.hpp"
#include "relaxation.hpp"

namespace polycirc::netlist {
namespace {

// Work is counted in gates, so that the result does not depend on the machine's speed.
constexpr double descent_work = 2e9;
constexpr double polishing_work = 1.5e9;
constexpr std::size_t lanes = RealLanes::count;
constexpr std::size_t batches_in_step = 2;

/// The end of a start. Each parameter is the logistic function of its weight.
struct Candidate {
  std::vector<float> weights;
  Bits values;
  Judge::Verdict verdict;

  [[nodiscard]] bool is_exact() const { return verdict.total().error == 0; }
  [[nodiscard]] bool beats(const Candidate& other) const {
    return std::pair(verdict.held_out.error, verdict.learnt.error) <
           std::pair(other.verdict.held_out.error, other.verdict.learnt.error);
  }
};

float logistic(float weight) {
  return 1 / (1 + std::exp(-weight));
}

class Fitter {
 public:
  /// The circuit's first buses are its parameters.
  Fitter(const Clocked& circuit, std::size_t buses, const Traces& examples,
         const AdamOptions& options)
      : options_(options),
        random_(options.seed),
        parameter_count_(total_width(circuit.inputs().first(buses))),
        numbers_(fields_of(circuit.inputs().first(buses), options.numbers)),
        judge_(circuit, buses, examples, options.numbers),
        relaxation_(circuit, parameter_count_, examples,
                    fields_of(circuit.outputs(), options.numbers)) {
    hold_out(examples.rows.inputs.size(), circuit.has_state());
  }

  Fit run() {
    const double epoch_work = relaxation_.batch_work() * static_cast<double>(batches_in_epoch());
    Fit fit;
    fit.epochs = options_.epochs.value_or(usual_epochs(epoch_work));
    const double affordable = descent_work / epoch_work / static_cast<double>(fit.epochs + 1);
    const unsigned most_starts =
        options_.starts.value_or(static_cast<unsigned>(std::clamp(affordable, 1.0, 64.0)));
    all_epochs_ = static_cast<double>(fit.epochs + 1) * (most_starts + 0.25);

    // Noisy examples are never met exactly, so a result that keeps coming back is taken as the
    // best.
    constexpr unsigned enough_ties = 16;
    Candidate best;
    unsigned ties = 0;
    do {
      Candidate found = polished(descend(first_weights(fit.starts), fit.epochs),
                                 polishing_work / 2 / std::max(most_starts, 1U));
      if (fit.starts++ == 0 || found.beats(best)) {
        best = std::move(found);
        ties = 0;
      } else if (!options_.starts && !best.beats(found)) {
        ++ties;
      }
    } while (fit.starts < most_starts && ties < enough_ties && !best.is_exact());

    if (!held_out_.empty()) {
      fit.validation = best.verdict.held_out;
      held_out_.clear();
      best = polished(best, polishing_work / 4);
      if (!best.is_exact()) {
        Candidate further =
            polished(descend(best.weights, (fit.epochs + 3) / 4), polishing_work / 4);
        if (further.beats(best)) best = std::move(further);
      }
    }
    fit.values = best.values;
    fit.score = best.verdict.total();
    return fit;
  }

 private:
  /// A trace's rows depend on those before them, so its last are taken.
  void hold_out(std::size_t rows, bool has_state) {
    const double share = options_.validation_share.value_or(rows < 50 ? 0 : 0.2);
    if (std::isnan(share) || share < 0 || share >= 1)
      throw Error("the share for validation must be from 0 to under 1.");
    const auto count = static_cast<std::size_t>(share * static_cast<double>(rows));
    if (count == 0) return;
    std::vector<std::size_t> order(rows);
    std::iota(order.begin(), order.end(), std::size_t{0});
    if (!has_state) random_.shuffle(std::span(order));
    held_out_.resize(rows);
    for (const std::size_t row : std::span(order).last(count)) held_out_[row] = true;
  }

  [[nodiscard]] std::vector<std::size_t> pieces_to_learn() const {
    std::vector<std::size_t> pieces;
    for (std::size_t i = 0; i < relaxation_.pieces().size(); ++i) {
      if (held_out_.empty() || !held_out_[relaxation_.pieces()[i].first]) pieces.push_back(i);
    }
    return pieces;
  }

  [[nodiscard]] std::size_t batches_in_epoch() const {
    return (pieces_to_learn().size() + lanes - 1) / lanes;
  }

  /// Enough for a small circuit to settle, and more for one with many parameters.
  [[nodiscard]] std::uint64_t usual_epochs(double epoch_work) const {
    const std::size_t steps = 400 + 8 * parameter_count_;
    const std::size_t steps_in_epoch = (batches_in_epoch() + batches_in_step - 1) / batches_in_step;
    const auto affordable = static_cast<std::uint64_t>(descent_work / epoch_work / 1.25);
    return std::max<std::uint64_t>(
        1, std::min<std::uint64_t>((steps - 1) / steps_in_epoch + 1, affordable));
  }

  /// Small weights suit a shallow circuit, and a deep one needs larger to pass any signal.
  std::vector<float> first_weights(unsigned start) {
    const float reach = start % 2 == 0 ? 1 : 3;
    std::vector<float> weights(parameter_count_);
    for (std::size_t i = 0; i < weights.size(); ++i) {
      weights[i] = reach * (static_cast<float>(random_.below(2001)) / 1000 - 1);
      if (start == 0 && !options_.first_values.empty())
        weights[i] = options_.first_values[i] != 0 ? 2 : -2;
    }
    return weights;
  }

  /// Returns the best of the roundings that it tried on the way.
  Candidate descend(std::vector<float> weights, std::uint64_t epochs) {
    std::vector<float> moments(2 * weights.size());
    auto optimiser = polycirc::descend(DynamicAdam<Reals<float>>(
        weights, moments, {.step = 0.1F, .beta2 = 0.99F, .epsilon = 1e-12F}));
    std::vector<std::size_t> order = pieces_to_learn();
    relaxation_.forget_states();
    Candidate best = rounded(weights);
    for (std::uint64_t epoch = 1; epoch <= epochs && !best.is_exact(); ++epoch, ++epochs_done_) {
      random_.shuffle(std::span(order));
      for (std::size_t first = 0; first < order.size(); first += batches_in_step * lanes) {
        report_progress();
        const std::vector<float> gradient = gradient_at(
            weights, std::span(order).subspan(
                         first, std::min(batches_in_step * lanes, order.size() - first)));
        optimiser.put(std::span<const float>(gradient));
        // Further out, a parameter that is wrong could never come back.
        for (float& weight : weights) weight = std::clamp(weight, -6.0F, 6.0F);
      }
      constexpr std::uint64_t checks = 16;
      if (epoch * checks / epochs == (epoch - 1) * checks / epochs) continue;
      if (Candidate now = rounded(weights); !best.beats(now)) best = std::move(now);
    }
    return best;
  }

  std::vector<float> gradient_at(std::span<const float> weights,
                                 std::span<const std::size_t> pieces) {
    std::vector<float> parameters(weights.size());
    std::ranges::transform(weights, parameters.begin(), logistic);
    std::vector<float> gradient(weights.size());
    for (std::size_t first = 0; first < pieces.size(); first += lanes) {
      relaxation_.add_gradient(parameters,
                               pieces.subspan(first, std::min(lanes, pieces.size() - first)),
                               held_out_, gradient);
    }
    for (std::size_t i = 0; i < gradient.size(); ++i) {
      // Through many clocks a change can overflow. Adam squares it, and would never recover.
      constexpr float largest = 1e9F;
      gradient[i] *= parameters[i] * (1 - parameters[i]);
      gradient[i] = std::isnan(gradient[i]) ? 0 : std::clamp(gradient[i], -largest, largest);
    }
    return gradient;
  }

  [[nodiscard]] Candidate rounded(const std::vector<float>& weights) const {
    Bits values(weights.size());
    std::ranges::transform(weights, values.begin(), [](float weight) { return weight > 0; });
    const Judge::Verdict verdict = judge_(values, held_out_);
    return {weights, std::move(values), verdict};
  }

  [[nodiscard]] Candidate polished(Candidate candidate, double work) const {
    std::vector<std::size_t> order(parameter_count_);
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::stable_sort(order, {},
                             [&](std::size_t i) { return std::abs(candidate.weights[i]); });
    const auto error_of = [this](const Bits& values) {
      report_progress();
      return judge_(values, held_out_).learnt.error;
    };
    candidate.values = polish(candidate.values, order, numbers_, error_of,
                              static_cast<std::size_t>(work / judge_.work()));
    candidate.verdict = judge_(candidate.values, held_out_);
    return candidate;
  }

  void report_progress() const {
    if (options_.on_progress) options_.on_progress(static_cast<double>(epochs_done_) / all_epochs_);
  }

  const AdamOptions& options_;
  Random random_;
  std::size_t parameter_count_;
  /// Among the parameters.
  std::vector<Field> numbers_;
  Judge judge_;
  Relaxation relaxation_;
  /// For each row, or empty.
  std::vector<bool> held_out_;
  std::uint64_t epochs_done_ = 0;
  double all_epochs_ = 1;
};

}  // namespace

Fit fit_by_adam(const Clocked& circuit, std::span<const std::string> parameters,
                const Traces& examples, const AdamOptions& options) {
  const std::set<std::string> names(parameters.begin(), parameters.end());
  const Clocked model = circuit.with_step(with_parameters_first(circuit, names));
  const std::span<const Bus> learnt = model.inputs().first(names.size());
  const Buses possible = joined(learnt, model.outputs());
  for (const Number& number : options.numbers) {
    if (std::ranges::find(possible, number.bus, &Bus::name) != possible.end()) continue;
    throw Error(fmt::format("the number {} is no parameter or output. Name whole buses from: {}",
                            in_quotes(number.bus), format_buses(possible, buses_in_a_message)));
  }
  if (!options.first_values.empty()) check_width(options.first_values, learnt, "the first values");
  return Fitter(model, names.size(), examples, options).run();
}

}  // namespace polycirc::netlist
