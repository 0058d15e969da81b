#pragma once

#include "../layers/fitted_frames.hpp"
#include "detector_plan.hpp"

namespace polycirc::host {

/// In frames. It may reach beyond a take's ends.
struct FrameRun {
  std::int64_t first = 0;
  std::int64_t end = 0;

  [[nodiscard]] std::int64_t length() const { return end - first; }
  [[nodiscard]] bool holds(FrameRun part) const { return first <= part.first && part.end <= end; }
  [[nodiscard]] FrameRun moved(std::int64_t by) const { return {first + by, end + by}; }
  [[nodiscard]] FrameRun within(FrameRun other) const {
    return {std::max(first, other.first), std::min(end, other.end)};
  }
};

/// A part of a take, or with no take, of silence.
struct Segment {
  std::optional<std::uint32_t> take;
  FrameRun frames;
  /// It is from an event, but is so spoilt that it is none.
  bool is_decoy = false;
  bool is_backward = false;
};

/// What a detector hears in one example: a few segments end to end, from a fresh start.
struct Piece {
  std::vector<Segment> segments = {};
  /// As `draw_pace` gives it.
  int pace = 256;
  /// Background that is mixed in, over and over if it is short.
  std::optional<Segment> noise = {};
  /// The noise has to leave this audible. With none, it is the piece itself.
  std::optional<Segment> audible = {};

  /// So many of a take's frames become so many of the piece's.
  [[nodiscard]] std::int64_t paced(std::int64_t frames) const { return frames * 256 / pace; }
  [[nodiscard]] std::int64_t length_of(const Segment& segment) const {
    return std::max<std::int64_t>(paced(segment.frames.length()), 1);
  }
};

/// All the job's takes, from which it makes the frames of pieces. The job must outlive it.
class PieceMaker {
 public:
  PieceMaker(const EventJob& job, const DetectorPlan& plan);

  [[nodiscard]] Frames frames() const { return frames_.view(); }
  [[nodiscard]] std::int64_t frames_in(std::uint32_t take) const;
  /// The frame that ends nearest to that time.
  [[nodiscard]] std::int64_t frame_at(double seconds) const;
  /// As it might have been, with another sensor in another place.
  void write(const Piece& piece, Random& random, std::vector<std::uint8_t>& codes) const;

 private:
  /// A take is kept as `lines` of `width` numbers for each frame.
  template <class Number>
  struct Store {
    std::size_t lines = 1;
    std::size_t width = 0;
    std::vector<std::vector<Number>> takes = {};

    [[nodiscard]] std::span<const Number> of(const Segment& segment) const;
    [[nodiscard]] std::vector<Number> joined(const Piece& piece, bool holds_through_silence) const;
  };

  void write_bands(const Piece& piece, Random& random, std::vector<std::uint8_t>& codes) const;
  void write_runs(const Piece& piece, Random& random, std::vector<std::uint8_t>& codes) const;

  const EventJob& job_;
  Frames::Shape shape_;
  FittedFrames frames_;
  bool has_sharp_events_;
  /// Bands are mixed as they are, and take a twentieth of the room. Other frames are made anew, of
  /// altered samples.
  Store<std::uint8_t> bands_;
  Store<std::int16_t> samples_;
  std::vector<std::uint8_t> hiss_;
};

}  // namespace polycirc::host
