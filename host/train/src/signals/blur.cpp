#include "blur.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "support/progress.hpp"

namespace polycirc::host {

Alterations without_blur(const Alterations& usual, const Contest& contest,
                         const AlterationTrial& trial_of) {
  struct Kind {
    std::string_view name;
    unsigned Alterations::*size;
  };
  std::vector<Kind> kinds = {{"strength", &Alterations::gain},
                             {"pace", &Alterations::pace},
                             {"colour", &Alterations::colour},
                             {"direction", &Alterations::turn_degrees}};
  if (usual.is_turn_given) kinds.pop_back();
  std::erase_if(kinds, [&](const Kind& kind) { return usual.*kind.size == 0; });
  Alterations kept = usual;
  for (const Kind& kind : kinds) kept.*kind.size = 0;

  const std::optional<Trial> altered = trial_of(usual);
  if (!altered || contest.errors(*altered) == 0) return usual;
  const Trial plain = trial_of(kept).value();
  // Copies mostly pay in the field, where validation cannot see it. So the harm has to be plain.
  const double errors = contest.errors(*altered);
  if (contest.errors(plain) > errors - std::max(errors / 3, 1.5 * std::sqrt(errors))) return usual;

  std::vector<std::string_view> cut;
  for (const auto& [name, size] : kinds) {
    for (const unsigned part : {1U, 4U, 16U}) {
      Alterations further = kept;
      further.*size = usual.*size / part;
      if (further == usual || contest.is_clearly_better(plain, trial_of(further).value())) continue;
      kept = further;
      break;
    }
    if (kept.*size < usual.*size) cut.push_back(name);
  }
  note(
      fmt::format("The classes differ finely in {0}, so the copies vary less in that. The model "
                  "will stand less change of {0}.",
                  fmt::join(cut, " and ")));
  return kept;
}

}  // namespace polycirc::host
