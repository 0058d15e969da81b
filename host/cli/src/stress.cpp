#include "stress.hpp"

#include "changes.hpp"
#include "model/picture_change.hpp"
#include "model/signals.hpp"
#include "results.hpp"
#include "stages/answers.hpp"
#include "stages/events.hpp"
#include "support/progress.hpp"
#include "support/team.hpp"
#include "support/text.hpp"
#include "text/description.hpp"

namespace polycirc::host::cli {
namespace {

/// One that was just a window long would be lost when it is faster, so it goes on by running back.
void lengthen_to_window(const Framing& framing, Recording& recording) {
  const std::size_t channels = framing.channels;
  std::vector<double>& values = recording.values.as_doubles();
  for (std::size_t back = values.size(); values.size() < channels * framing.capacity;) {
    back = std::max(back, 2 * channels) - channels;
    for (std::size_t c = 0; c < channels; ++c)
      values.push_back(double{values[back - channels + c]});
    if (!recording.targets.empty()) recording.targets.push_back(double{recording.targets.back()});
  }
}

/// `score` takes a variant's recordings. Its results are added to a copy of `blank`.
template <class Result, class Card, class Score>
std::vector<Result> score_changes(const Model& model, const Recordings& recordings,
                                  const Card& blank, Score score) {
  const std::vector<Change> changes = stress_changes(model, recordings);
  std::vector<Result> results;
  Progress progress("stressing", changes.size());
  for (const auto& [name, variants] : changes) {
    progress.update(results.size());
    // The recordings as they were have had their warnings.
    const Quiet quiet;
    Card& card = results.emplace_back(Result{name, blank}).card;
    for (const auto& variant : variants) card += score(variant());
  }
  return results;
}

std::vector<Stressed> stress_pictures(const Model& model, const Examples& examples) {
  const ImageShape shape = model.image_shape();
  const int step = static_cast<int>(std::max(std::min(shape.width, shape.height) / 16, 1U));
  const std::vector<std::pair<std::string, std::vector<PictureChange>>> changes = {
      {"moved by " + counted(static_cast<std::size_t>(step), "pixel"),
       {{.right = step}, {.right = -step}, {.down = step}, {.down = -step}}},
      {"mirrored", {{.is_mirrored = true}}},
      {"30 % darker", {{.gain_percent = 70}}},
      {"30 % brighter", {{.gain_percent = 130}}},
      {"30 % less contrast", {{.contrast_percent = 70}}},
      {"30 % more contrast", {{.contrast_percent = 130}}}};
  std::vector<Stressed> results;
  Examples changed = examples;
  const RowSpan rows = examples.rows.view();
  Progress progress("stressing", changes.size());
  for (const auto& [name, variants] : changes) {
    progress.update(results.size());
    // The pictures take the variants in turn.
    for (std::size_t r = 0; r < rows.size(); ++r) {
      variants[r % variants.size()].apply(
          shape, rows[r],
          std::span(changed.rows.bytes).subspan(r * rows.row_bytes, rows.row_bytes));
    }
    results.push_back({name, score_on_host(model, changed)});
  }
  return results;
}

}  // namespace

bool can_be_stressed(const Model& model) {
  return framing_of(model) || takes_byte_pictures(model);
}

std::vector<Stressed> stress(const Model& model, const Input& input) {
  if (!framing_of(model)) return stress_pictures(model, input);
  const Framing& framing = input.framing;
  return score_changes<Stressed>(
      model, input.recordings, Scorecard(model), [&](Recordings changed) {
        for (std::size_t r = 0; r < changed.all.size(); ++r) {
          changed.all[r].values.as_doubles();
          if (framing.is_windowed() && input.recordings.length_of(r) >= framing.capacity)
            lengthen_to_window(framing, changed.all[r]);
        }
        const std::vector<Window> windows = windows_of(framing, changed, input.most_windows);
        return score_on_host(model, code_examples(model, changed, windows, LabelUse::score));
      });
}

std::vector<StressedEvents> stress_events(const Model& model, const Recordings& recordings,
                                          double within_seconds) {
  const EventCard blank{event_head_of(model).shape.threshold};
  return score_changes<StressedEvents>(model, recordings, blank, [&](const Recordings& changed) {
    const EventLists lists = events_of(changed, text::class_names(model), normal_labels(model));
    return judge_events(model, changed, lists, within_seconds, available_threads());
  });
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
  print_line("\nThe same data, changed:\n");
  print_columns(lines, 1);
}

}  // namespace polycirc::host::cli
