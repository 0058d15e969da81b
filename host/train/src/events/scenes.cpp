#include "scenes.hpp"

#include <cmath>

#include "../draws.hpp"
#include "../layers/frame_changes.hpp"

namespace polycirc::host {
namespace {

std::int64_t any_below(std::int64_t bound, Random& random) {
  return static_cast<std::int64_t>(random.next() % static_cast<std::uint64_t>(bound));
}

}  // namespace

Scenes::Scenes(const EventJob& job, const DetectorPlan& plan, const PieceMaker& maker,
               std::optional<std::uint32_t> held_out)
    : job_(job),
      plan_(plan),
      maker_(maker),
      reach_(std::llround(plan.timing.reach / job.seconds(plan.frames.hop))),
      first_cues_{0},
      frames_before_{0},
      cues_by_kind_(job.kinds.size()) {
  const auto frames_of = [&](Period period) {
    return FrameRun{maker.frame_at(period.first), maker.frame_at(period.end) + 1};
  };
  for (std::uint32_t t = 0; t < job.takes.size(); ++t) {
    const Take& take = job.takes[t];
    const bool is_used = (!held_out || take.fold != held_out) && maker.frames_in(t) > 0;
    std::int64_t latest = take.is_clip() ? std::numeric_limits<std::int64_t>::max() : 0;
    for (const LabelledEvent& event :
         is_used ? std::span(take.events) : std::span<const LabelledEvent>()) {
      const Cue cue = plan.timing.cue_for(event);
      FrameRun heard = frames_of(cue.heard);
      heard.first = std::clamp<std::int64_t>(heard.first, 0, whole(t).end - 1);
      heard.end = std::clamp(heard.end, heard.first + 1, whole(t).end);
      latest = std::max(latest, frames_of(cue.excused).end);
      cues_by_kind_[event.kind].push_back(cues_.size());
      cues_.push_back(
          {t, event.kind, heard, frames_of(cue.aim), frames_of(cue.excused), cue.is_long, latest});
    }
    first_cues_.push_back(cues_.size());
    const bool has_places = is_used && !take.is_clip();
    frames_before_.push_back(frames_before_.back() + (has_places ? maker.frames_in(t) : 0));
    takes_by_source_.resize(std::max<std::size_t>(takes_by_source_.size(), take.source + 1));
    if (has_places) takes_by_source_[take.source].push_back(t);
  }
  std::erase_if(cues_by_kind_, std::ranges::empty);
  std::erase_if(takes_by_source_, std::ranges::empty);
}

std::size_t Scenes::draw_cue(Random& random) const {
  return one_of(one_of(cues_by_kind_, random), random);
}

std::optional<Spot> Scenes::draw_place(Random& random) const {
  if (takes_by_source_.empty()) return std::nullopt;
  if (once_in(4, random)) {
    const std::uint32_t take = one_of(one_of(takes_by_source_, random), random);
    return Spot{take, any_below(whole(take).end, random)};
  }
  const std::int64_t frame = any_below(frames_before_.back(), random);
  const auto found = std::ranges::upper_bound(frames_before_, frame) - 1;
  return Spot{static_cast<std::uint32_t>(found - frames_before_.begin()), frame - *found};
}

void Scenes::move_cue(std::size_t index, std::int64_t frames) {
  PlacedCue& cue = cues_[index];
  const FrameRun heard = cue.heard.moved(frames).within(whole(cue.take));
  if (heard.length() <= 0) return;
  cue.heard = heard;
  cue.aim = cue.aim.moved(frames);
  cue.excused = cue.excused.moved(frames);
}

std::span<const PlacedCue> Scenes::cues_from(Spot place) const {
  const std::span own =
      std::span(cues_).first(first_cues_[place.take + 1]).subspan(first_cues_[place.take]);
  return {std::ranges::upper_bound(own, place.frame, {}, &PlacedCue::latest), own.end()};
}

std::optional<Segment> Scenes::draw_background(std::int64_t frames, Random& random) const {
  for (int tries = 0; tries < 4; ++tries) {
    const std::optional<Spot> place = draw_place(random);
    if (!place) break;
    const std::int64_t first =
        std::max<std::int64_t>(std::min(place->frame, whole(place->take).end - frames), 0);
    FrameRun run = FrameRun{first, first + frames}.within(whole(place->take));
    if (const std::span later = cues_from({place->take, first}); !later.empty())
      run.end = std::min(run.end, later[0].heard.first - plan_.stride());
    if (run.length() >= std::min<std::int64_t>(frames, plan_.stride() + 1))
      return Segment{place->take, run};
  }
  return std::nullopt;
}

Piece Scenes::begin(const PlacedCue* audible, Random& random) const {
  Piece piece{.pace = draw_pace(job_.alterations, random),
              .noise = draw_background(3 * reach_, random)};
  if (audible != nullptr) piece.audible = {audible->take, audible->heard};
  return piece;
}

void Scenes::fill(std::int64_t frames, Random& random, Piece& piece) const {
  const bool is_silent = once_in(job_.is_sound ? 2 : 8, random);
  while (frames > 0) {
    const std::optional<Segment> some = is_silent ? std::nullopt : draw_background(frames, random);
    frames -= piece.segments.emplace_back(some.value_or(Segment{std::nullopt, {0, frames}}))
                  .frames.length();
  }
}

void Scenes::add(Segment real, FrameRun wanted, Random& random, Piece& piece) const {
  real.frames = real.frames.within(wanted).within(whole(real.take.value()));
  // A stream has to work from its very start too.
  if (!piece.segments.empty() || !once_in(4, random))
    fill(real.frames.first - wanted.first, random, piece);
  if (real.frames.length() > 0) piece.segments.push_back(real);
  fill(wanted.end - real.frames.end, random, piece);
}

FrameRun Scenes::with_context(FrameRun run, Random& random) const {
  const std::int64_t least = std::int64_t{plan_.stride()} * (plan_.timing.smoothing + 1);
  return {run.first - least - from_to(reach_ / 2, reach_, random),
          run.end + plan_.stride() + from_to(0, reach_ / 2, random)};
}

Piece Scenes::event(std::size_t index, Random& random) const {
  const PlacedCue& cue = cues_[index];
  Piece piece = begin(&cue, random);
  FrameRun wanted = with_context(cue.aim, random);
  wanted.first = std::min(wanted.first, cue.heard.first);
  wanted.end = std::max(wanted.end, cue.heard.end);
  FrameRun real = whole(cue.take);
  if (once_in(3, random)) {
    // Other things come right up to it, and another event may do so too.
    const std::int64_t moment = maker_.frame_at(0.3) - maker_.frame_at(0) + 1;
    real = {cue.heard.first - from_to(moment / 4, moment, random),
            cue.heard.end + from_to(moment / 2, 2 * moment, random)};
    const PlacedCue& other = cues_[draw_cue(random)];
    if (once_in(2, random) && other.heard.length() < 4 * moment && !other.is_long) {
      const std::int64_t end = other.heard.end + from_to(moment / 2, moment, random);
      add({other.take, whole(other.take)}, {other.heard.first - reach_ / 2, end}, random, piece);
      wanted.first = real.first;
    }
  }
  add({cue.take, real}, wanted, random, piece);
  return piece;
}

Piece Scenes::whole_clip(std::size_t index, Random& random) const {
  const FrameRun all = whole(cues_[index].take);
  Piece piece = begin(nullptr, random);
  piece.noise.reset();
  add({cues_[index].take, all}, {-reach_ / 2, all.end + reach_ / 2}, random, piece);
  return piece;
}

Piece Scenes::decoy(std::size_t index, Random& random) const {
  const PlacedCue& cue = cues_[index];
  Piece piece = begin(&cue, random);
  Segment spoilt{cue.take,
                 {cue.heard.first - reach_ / 8, cue.heard.end + reach_ / 8},
                 /*is_decoy=*/true,
                 once_in(2, random)};
  const std::int64_t middle = cue.heard.first + cue.heard.length() / 2;
  if (!spoilt.is_backward) (once_in(2, random) ? spoilt.frames.first : spoilt.frames.end) = middle;
  add(spoilt, with_context(cue.aim, random), random, piece);
  return piece;
}

Piece Scenes::around(Spot place, Random& random) const {
  // The noise is as loud as it is behind events, or it would tell of them.
  Piece piece = begin(once_in(2, random) ? &cues_[draw_cue(random)] : nullptr, random);
  const FrameRun wanted = with_context({place.frame - reach_ / 4, place.frame + 1}, random);
  FrameRun real = whole(place.take);
  // So are the joins.
  if (once_in(3, random)) {
    real.first = place.frame - from_to(0, reach_, random);
    real.end = place.frame + from_to(1, reach_ / 2 + 1, random);
  }
  add({place.take, real}, wanted, random, piece);
  return piece;
}

std::vector<Goal> Scenes::goals_of(const Piece& piece) const {
  std::vector<Goal> goals;
  std::int64_t start = 0;
  for (const Segment& segment : piece.segments) {
    const FrameRun own{start, start + piece.length_of(segment)};
    start = own.end;
    if (!segment.take || segment.is_decoy) continue;
    const auto in_piece = [&](FrameRun run) {
      return FrameRun{piece.paced(run.first - segment.frames.first),
                      piece.paced(run.end - segment.frames.first)}
          .moved(own.first);
    };
    for (const PlacedCue& cue : cues_from({*segment.take, segment.frames.first})) {
      if (cue.heard.first >= segment.frames.end) break;
      if (segment.frames.holds(cue.heard)) {
        goals.push_back({cue.kind, in_piece(cue.aim), in_piece(cue.excused)});
      } else {
        const FrameRun any{std::min(cue.heard.first, cue.excused.first), cue.excused.end};
        goals.push_back(
            {cue.kind, std::nullopt, in_piece(any).within({own.first, own.end + reach_})});
      }
    }
  }
  return goals;
}

std::optional<Spot> Scenes::origin_of(const Piece& piece, std::int64_t frame) {
  for (const Segment& segment : piece.segments) {
    if (frame < piece.length_of(segment)) {
      if (!segment.take || segment.is_decoy) break;
      return Spot{*segment.take, std::min(segment.frames.first + frame * piece.pace / 256,
                                          segment.frames.end - 1)};
    }
    frame -= piece.length_of(segment);
  }
  return std::nullopt;
}

}  // namespace polycirc::host
