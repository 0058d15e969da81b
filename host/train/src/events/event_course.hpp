#pragma once

#include <map>

#include "../layers/stack.hpp"
#include "scenes.hpp"

namespace polycirc::host {

/// Teaches layers to score each event highly at its best moment, and the worst moment of all the
/// rest lowly. It goes back to the places that have fooled them.
class EventCourse : public Course {
 public:
  /// The first three must outlive it. The run is of `length` examples.
  EventCourse(const EventJob& job, const DetectorPlan& plan, const PieceMaker& maker,
              std::optional<std::uint32_t> held_out, std::uint64_t length);

  [[nodiscard]] bool has_events() const { return scenes_.cue_count() > 0; }

  [[nodiscard]] std::size_t score_count() const override { return job_.kinds.size(); }
  void draw_batch(Random& random) override;
  void write_frames(std::size_t example, Random& random, std::vector<std::uint8_t>& codes) override;
  void reverse(std::size_t example, std::span<const std::int16_t> codes, Random& random,
               const Head& head) override;

 private:
  /// Scores are in 256ths of an octave of odds.
  struct Peak {
    std::int64_t step = 0;
    std::int64_t score = 0;
  };

  struct Example {
    Piece piece;
    /// The cue whose whole clip it is.
    std::optional<std::size_t> searched = {};
    /// Where it was to fool them again.
    std::optional<Spot> revisited = {};
    // What came of it.
    std::optional<Peak> worst = {};
    std::int64_t cue_moves_by = 0;
  };

  class Loss;

  [[nodiscard]] Example draw_example(std::size_t turn, Random& random) const;
  void learn_from(const Example& example);
  [[nodiscard]] std::pair<std::uint32_t, std::int64_t> cell_of(Spot place) const;

  const EventJob& job_;
  const DetectorPlan& plan_;
  const PieceMaker& maker_;
  Scenes scenes_;
  std::uint64_t batch_count_;
  std::uint64_t batches_ = 0;
  std::array<Example, batch_examples> batch_;

  /// A place that has scored too highly, and how much it deserves another visit.
  struct Trap {
    std::int64_t frame = 0;
    std::uint32_t heat = 0;
  };
  /// The worst of each short stretch of a take.
  std::map<std::pair<std::uint32_t, std::int64_t>, Trap> traps_;
  /// The same as they lately were, with the running totals of their heat.
  std::vector<Spot> hot_places_;
  std::vector<std::uint64_t> heat_totals_;
};

}  // namespace polycirc::host
