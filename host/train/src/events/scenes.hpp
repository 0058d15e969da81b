#pragma once

#include "pieces.hpp"

namespace polycirc::host {

/// A `Cue` in frames of its take.
struct PlacedCue {
  std::uint32_t take = 0;
  std::uint32_t kind = 0;
  FrameRun heard;
  FrameRun aim;
  FrameRun excused;
  bool is_long = false;
  /// No cue of the take, up to this one, is excused beyond it.
  std::int64_t latest = 0;
};

struct Spot {
  std::uint32_t take = 0;
  std::int64_t frame = 0;
};

/// What a piece's scores of one kind should do around one event. Runs are in the piece's frames.
struct Goal {
  std::uint32_t kind = 0;
  /// None if the piece has only a part of the event.
  std::optional<FrameRun> aim;
  FrameRun excused;
};

/// Composes pieces from the takes that one run trains on. The first three must outlive it.
class Scenes {
 public:
  Scenes(const EventJob& job, const DetectorPlan& plan, const PieceMaker& maker,
         std::optional<std::uint32_t> held_out);

  [[nodiscard]] std::size_t cue_count() const { return cues_.size(); }
  [[nodiscard]] const PlacedCue& cue(std::size_t index) const { return cues_[index]; }
  /// Every kind is as likely. There has to be a cue.
  [[nodiscard]] std::size_t draw_cue(Random& random) const;
  /// Anywhere but in a clip. Each folder gets its turn, however little it holds.
  [[nodiscard]] std::optional<Spot> draw_place(Random& random) const;
  /// For a clip whose event has turned out to be elsewhere.
  void move_cue(std::size_t index, std::int64_t frames);

  [[nodiscard]] Piece event(std::size_t index, Random& random) const;
  [[nodiscard]] Piece whole_clip(std::size_t index, Random& random) const;
  /// Half of the event, or all of it backward. That has its voice and its microphone, which would
  /// otherwise be enough to know it by.
  [[nodiscard]] Piece decoy(std::size_t index, Random& random) const;
  [[nodiscard]] Piece around(Spot place, Random& random) const;

  [[nodiscard]] std::vector<Goal> goals_of(const Piece& piece) const;
  /// Where a frame of a piece is from, unless that is silence or a decoy.
  [[nodiscard]] static std::optional<Spot> origin_of(const Piece& piece, std::int64_t frame);

 private:
  [[nodiscard]] FrameRun whole(std::uint32_t take) const { return {0, maker_.frames_in(take)}; }
  [[nodiscard]] std::span<const PlacedCue> cues_from(Spot place) const;
  /// Of up to so many frames, in which nothing happens.
  [[nodiscard]] std::optional<Segment> draw_background(std::int64_t frames, Random& random) const;
  [[nodiscard]] Piece begin(const PlacedCue* audible, Random& random) const;
  void fill(std::int64_t frames, Random& random, Piece& piece) const;
  /// Adds what is `wanted` of a take. Outside `real`'s frames, that is filled in.
  void add(Segment real, FrameRun wanted, Random& random, Piece& piece) const;
  /// Around a run, with enough before it for a score to rest on.
  [[nodiscard]] FrameRun with_context(FrameRun run, Random& random) const;

  const EventJob& job_;
  const DetectorPlan& plan_;
  const PieceMaker& maker_;
  std::int64_t reach_;
  std::vector<PlacedCue> cues_;
  /// For each take and one more: its first cue, and the frames of background before it.
  std::vector<std::size_t> first_cues_;
  std::vector<std::int64_t> frames_before_;
  std::vector<std::vector<std::size_t>> cues_by_kind_;
  std::vector<std::vector<std::uint32_t>> takes_by_source_;
};

}  // namespace polycirc::host
