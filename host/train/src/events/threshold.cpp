#include <cmath>
#include <cstring>

#include "event_job.hpp"
#include "support/progress.hpp"
#include "train/detector.hpp"

namespace polycirc::host {
namespace {

/// No threshold from there up has more than so many false alarms.
std::uint32_t lowest_with(const EventTally& tally, double false_alarms) {
  std::uint32_t threshold = EventHead::top_score;
  while (threshold > 1 &&
         static_cast<double>(tally.at.at(threshold - 1).false_alarms) <= false_alarms)
    --threshold;
  return threshold;
}

/// The highest that misses up to so many more events than the best from `lowest` up.
std::uint32_t highest_losing(const EventTally& tally, std::uint32_t lowest, std::uint64_t events) {
  const std::uint64_t most =
      std::ranges::max(std::span(tally.at).subspan(lowest), {}, &EventTally::Point::found).found;
  std::uint32_t threshold = EventHead::top_score;
  while (tally.at.at(threshold).found + events < most) --threshold;
  return threshold;
}

}  // namespace

std::uint64_t merit_of(const EventTally& tally) {
  std::uint64_t merit = 0;
  for (const double false_alarms : {0, 1, 3, 10})
    merit += tally.at.at(highest_losing(tally, lowest_with(tally, false_alarms), 0)).found;
  return merit;
}

std::uint32_t choose_threshold(const EventTally& tally, double false_alarms_per_hour) {
  const double expected = false_alarms_per_hour * tally.hours;
  if (expected >= hours_to_vouch) {
    // A deviation fewer than that rate would give. If events and background lie far apart, it need
    // not be keener than even odds.
    const std::uint32_t lowest = lowest_with(tally, expected - std::sqrt(expected));
    return std::max(lowest, std::min((lowest + highest_losing(tally, lowest, 0)) / 2, even_score));
  }
  warn(fmt::format(
      "there is too little background to vouch for {:g}/h of false alarms. That needs {:.3g} "
      "hours, and these {:.2g} can vouch only for {:.3g}/h. So the threshold errs toward fewer "
      "alarms. Add recordings in which nothing happens.",
      false_alarms_per_hour, hours_to_vouch / false_alarms_per_hour, tally.hours,
      hours_to_vouch / tally.hours));
  // The odds that it asks for grow by the share of hours that is lacking, while that loses few
  // events.
  const std::uint32_t lowest = lowest_with(tally, 0);
  const auto rise =
      static_cast<std::uint32_t>(std::ilogb(hours_to_vouch / expected) + 1) * scores_per_octave;
  return std::max((lowest + highest_losing(tally, lowest, 0)) / 2,
                  std::min(lowest + rise, highest_losing(tally, lowest, tally.events / 100)));
}

std::optional<EventTally> tally_of(const Model& model) {
  const std::span<const std::uint8_t> section = model.section(EventTally::tag);
  EventTally tally;
  if (section.size() != sizeof tally) return std::nullopt;
  std::memcpy(&tally, section.data(), sizeof tally);
  const bool is_sound =
      tally.hours > 0 &&
      std::ranges::all_of(tally.at,
                          [&](EventTally::Point point) { return point.found <= tally.events; }) &&
      tally.events < 1ULL << 62 && tally.at.back().found == 0;
  return is_sound ? std::optional(tally) : std::nullopt;
}

}  // namespace polycirc::host
