#pragma once

#include "engine/routines.hpp"
#include "stages/engine.hpp"
#include "support/error.hpp"

namespace polycirc::host {

/// A model's program for the engine, as its stages write it in turn. It is one loop. The first
/// stage waits for samples, each later one works on what the one before left, and one that has no
/// output yet goes back to `next`.
struct EngineSource {
  /// What the last stage before the encoder left: bytes, with zeros up to a multiple of 8, or i32s.
  struct Codes {
    engine::Address at = 0;
    std::uint32_t count = 0;
    bool are_words = false;
    /// No byte is higher.
    std::uint32_t top = 255;
  };

  /// For each value of the stream.
  static constexpr double clocks_to_take = 7;

  /// A bound on the steps that reach a stage in one picture, if it takes so many lines. The margins
  /// of the layers after it pass through it too.
  [[nodiscard]] double steps_for(std::uint32_t lines) const {
    return lines + 2.0 * static_cast<double>(n.before.stages.size());
  }

  /// `trained` is null for a model that is only being planned.
  EngineSource(const Footprint& footprint, const Model* trained);

  void add(const HostStage& stage);
  /// Sends the answer, and closes the loop.
  EngineProgram finish();

  /// What is written next runs once for so many runs of what came before. Zero is once for a whole
  /// recording.
  void slow_by(std::uint64_t factor);
  /// It goes on after `window` runs and then after every `hop`, and otherwise goes back to `next`.
  void wait_for(std::uint32_t window, std::uint32_t hop);
  /// The same, and what follows is slower by the hop.
  void every(std::uint32_t window, std::uint32_t hop) {
    wait_for(window, hop);
    slow_by(hop);
  }
  /// Stores the stream's values from `at`, which it moves, up to `end`: about so many `values`. If
  /// a recording ends short of that, it goes to `cut_short`.
  void take(engine::Register& at, const engine::Register& end, std::uint32_t values,
            engine::Label cut_short);
  /// Takes a first `window` of samples and then a `hop` at a time, and points `samples` at the last
  /// window.
  void gather(std::uint32_t window, std::uint32_t hop);
  /// What is written next runs at the end of a whole recording, in place of a fresh start.
  void claim_ending();
  /// Makes room for a stage's bytes, and returns those of the stage before.
  Codes replace_codes(std::uint32_t count, std::uint32_t top);
  /// Sets `answer` to the first class with the highest score, and `best` to that score.
  void find_winner(engine::Register& best);

  /// The engine compares numbers with signs, so it refuses a count of 2^31 or more.
  static void require_signed(std::uint32_t count, std::string_view name);

  /// The codes that a check lets through.
  struct Interval {
    std::uint32_t position = 0;
    FeatureType type = FeatureType::u8;
    std::int64_t low = 0;
    std::int64_t high = 0;
  };
  /// Calls `use` with a register that is 1 if a code is outside its interval, and otherwise 0. It
  /// is written once, in a loop over them all.
  void check_each(std::span<const Interval> intervals,
                  const std::function<void(engine::Register& outside)>& use);

  const Footprint& n;
  const Model* model;
  const Framing framing;
  engine::Program p;
  /// It is negative once the last value of a recording has been taken.
  engine::Register ended{p};
  engine::Register samples{p};
  engine::Register answer{p};
  const engine::Label next = p.label();
  /// Where the end of a recording leads.
  engine::Label ending = p.label();
  /// In samples, as in `EngineWork`.
  std::uint64_t tail = 0;
  /// Where the samples lie as they came, and for a whole recording, where their number does.
  struct {
    engine::Address at = 0;
    std::optional<engine::Expression> samples;
  } recording;
  Codes codes;
  /// A byte for each, and a word for each class and then for each probability.
  engine::Address bits = 0;
  engine::Address scores = 0;
  /// An answer of this number is no news.
  std::optional<std::uint32_t> nothing;

 private:
  void count_work();

  const engine::Label restart_ = p.label();
  std::vector<EngineWork> work_;
  std::string stage_;
  std::uint64_t period_ = 1;
  double counted_ = 0;
};

}  // namespace polycirc::host
