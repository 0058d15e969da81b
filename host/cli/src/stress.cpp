#include "stress.hpp"

#include <cmath>
#include <numeric>

#include "model/signals.hpp"
#include "model/vectors.hpp"
#include "polycirc/random.hpp"
#include "results.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host::cli {
namespace {

/// It works on the values themselves, and shares nothing with the copies that training makes. So it
/// can show where those fall short.
class Stresser {
 public:
  Stresser(const Model& model, const Input& input)
      : model_(model),
        input_(input),
        channels_(input.recordings.channels.size()),
        vectors_(vectors_of(model)) {
    for (std::size_t c = 0; c < channels_; ++c) zeros_.push_back(bias_of(c));
    for (const Axes& axes : vectors_) {
      for (const std::uint32_t axis : axes)
        zeros_[axis] = states_vectors(model) ? zero_of(model.feature(axis)) : 0;
    }
  }

  [[nodiscard]] bool can_turn() const { return !vectors_.empty(); }

  /// About each axis in turn, so it scores three times the examples. Every other recording goes the
  /// other way.
  [[nodiscard]] Scorecard turned(double degrees) const {
    Scorecard card(model_);
    for (const std::array<double, 3>& axis :
         {std::array{1.0, 0.0, 0.0}, {0.0, 1.0, 0.0}, {0.0, 0.0, 1.0}}) {
      card += scored([&](Recording& recording) {
        degrees = -degrees;
        turn(rotation_about(axis, degrees), recording);
      });
    }
    return card;
  }

  [[nodiscard]] Scorecard amplified(double gain) const {
    return scored([&](Recording& recording) {
      for (std::size_t i = 0; i < recording.values.size(); ++i) {
        const double zero = zeros_[i % channels_];
        recording.values.as_doubles()[i] = zero + gain * (recording.values[i] - zero);
      }
    });
  }

  [[nodiscard]] Scorecard paced(double pace) const {
    const Framing& framing = input_.framing;
    return scored([&](Recording& recording) {
      const bool had_window =
          framing.is_windowed() && recording.values.size() >= channels_ * framing.capacity;
      recording.rate_hz = pace;
      resample(recording, channels_, 1);
      // One that was just a window long would be lost, so it goes on by running back.
      for (std::size_t back = recording.values.size();
           had_window && recording.values.size() < channels_ * framing.capacity;) {
        back = std::max(back, 2 * channels_) - channels_;
        for (std::size_t c = 0; c < channels_; ++c)
          recording.values.as_doubles().push_back(recording.values[back - channels_ + c]);
        if (!recording.targets.empty())
          recording.targets.push_back(double{recording.targets.back()});
      }
    });
  }

  /// The noise's deviation is that share of the channel's own, in the same recording.
  [[nodiscard]] Scorecard noisier(double share) const {
    Random random(1);
    return scored([&](Recording& recording) {
      for (std::size_t c = 0; c < channels_; ++c) {
        // Even noise has a deviation of its half width over the root of 3.
        const double reach = std::sqrt(3.0) * share * deviation_of(recording, c);
        for (std::size_t i = c; i < recording.values.size(); i += channels_)
          recording.values.as_doubles()[i] += reach * (random.below(2001) / 1000.0 - 1);
      }
    });
  }

 private:
  /// The middle of a channel that stays far from zero, as a converter's does, and otherwise 0.
  [[nodiscard]] double bias_of(std::size_t channel) const {
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    for (const Recording& recording : input_.recordings.all) {
      for (std::size_t i = channel; i < recording.values.size(); i += channels_) {
        low = std::min(low, recording.values[i]);
        high = std::max(high, recording.values[i]);
      }
    }
    return has_bias(low, high) ? low / 2 + high / 2 : 0;
  }

  [[nodiscard]] double deviation_of(const Recording& recording, std::size_t channel) const {
    const SampleValues& values = recording.values;
    const double count = static_cast<double>(values.size()) / static_cast<double>(channels_);
    double mean = 0;
    double squares = 0;
    for (std::size_t i = channel; i < values.size(); i += channels_) mean += values[i] / count;
    for (std::size_t i = channel; i < values.size(); i += channels_)
      squares += (values[i] - mean) * (values[i] - mean);
    return std::isfinite(squares) ? std::sqrt(squares / count) : 0;
  }

  void turn(const Rotation& rotation, Recording& recording) const {
    for (std::size_t at = 0; at < recording.values.size(); at += channels_) {
      const std::span sample = std::span(recording.values.as_doubles()).subspan(at, channels_);
      for (const Axes& axes : vectors_) {
        const double zero = zeros_[axes[0]];
        const std::array old = {sample[axes[0]] - zero, sample[axes[1]] - zero,
                                sample[axes[2]] - zero};
        for (std::size_t i = 0; i < 3; ++i)
          sample[axes.at(i)] =
              std::inner_product(old.begin(), old.end(), rotation.at(i).begin(), zero);
      }
    }
  }

  Scorecard scored(const std::function<void(Recording&)>& change) const {
    // The recordings as they were have had their warnings.
    const Quiet quiet;
    Recordings changed = input_.recordings;
    std::ranges::for_each(changed.all, change);
    const std::vector<Window> windows = windows_of(input_.framing, changed, input_.most_windows);
    return score_on_host(model_, code_examples(model_, changed, windows, LabelUse::score));
  }

  const Model& model_;
  const Input& input_;
  std::size_t channels_;
  std::vector<Axes> vectors_;
  /// The value of each channel that another gain or a turn leaves where it is.
  std::vector<double> zeros_;
};

}  // namespace

std::vector<Stressed> stress(const Model& model, const Input& input) {
  const Stresser stresser(model, input);
  std::vector<Stressed> results;
  Progress progress("stressing", stresser.can_turn() ? 13 : 10);
  const auto add = [&](std::string change, Scorecard card) {
    results.push_back({std::move(change), std::move(card)});
    progress.update(results.size());
  };
  for (const int degrees : {3, 20, 90}) {
    if (stresser.can_turn())
      add(fmt::format("turned by {} degrees", degrees), stresser.turned(degrees));
  }
  for (const int part : {2, 20})
    add(fmt::format("{} % stronger", part), stresser.amplified(1 + part / 100.0));
  for (const int part : {2, 20})
    add(fmt::format("{} % weaker", part), stresser.amplified(1 - part / 100.0));
  for (const int part : {2, 10})
    add(fmt::format("{} % faster", part), stresser.paced(1 + part / 100.0));
  for (const int part : {2, 10})
    add(fmt::format("{} % slower", part), stresser.paced(1 - part / 100.0));
  for (const int part : {10, 30})
    add(fmt::format("noisier by {} %", part), stresser.noisier(part / 100.0));
  return results;
}

Json stress_json(std::span<const Stressed> results) {
  Json all = Json::array();
  for (const auto& [change, card] : results)
    all.emplace_back(Json{{"change", change}}).update(headline_json(card));
  return all;
}

void print_stress(std::span<const Stressed> results) {
  std::vector<std::vector<std::string>> lines = {{"change"}};
  for (const Figure& figure : results.front().card.main_figures())
    lines[0].emplace_back(figure.name);
  for (const auto& [change, card] : results) {
    std::vector<std::string>& line = lines.emplace_back(1, change);
    for (const Figure& figure : card.main_figures()) line.push_back(percent(figure.share));
  }
  print_line("\nThe same recordings, changed:\n");
  print_columns(lines, 1);
}

}  // namespace polycirc::host::cli
