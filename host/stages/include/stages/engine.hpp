#pragma once

#include "engine/image.hpp"
#include "engine/words.hpp"
#include "stages/budget.hpp"
#include "stages/footprint.hpp"

// A model as the FPGA engine runs it.

namespace polycirc::host {

/// A model that was trained for the engine has this section, which is a u32 of 1.
inline constexpr std::string_view engine_tag = "engi";

/// Bounds on the clocks of one stage, or of a part of one that has a pace of its own.
struct EngineWork {
  std::string stage;
  double clocks = 0;
  /// It runs once in so many samples, or if this is zero, once for a whole recording.
  std::uint64_t period = 1;
  /// At the end of a whole recording, it goes on as if for so many more.
  std::uint64_t tail = 0;
};

struct EngineProgram {
  engine::Image image;
  Framing framing;
  std::vector<EngineWork> work;
  /// The numbers of an answer.
  std::uint32_t answer_words = 0;
  bool has_gate = false;

  /// The most that a part takes for so many samples from a fresh start, with a recording's end.
  [[nodiscard]] double clocks_for(const EngineWork& part, std::uint64_t samples) const;
  /// Each stage's mean for one answer, in order.
  [[nodiscard]] std::vector<std::pair<std::string, std::uint64_t>> clocks_by_stage() const;
  [[nodiscard]] std::uint64_t clocks_per_answer() const;
  [[nodiscard]] double clocks_per_sample() const;
  /// The least clock that keeps up with the model's rate, if it has one. It also has to get through
  /// the longest spell of work before the queue is full.
  [[nodiscard]] std::optional<std::uint64_t> clocks_per_second(const engine::Limits& limits) const;
  /// The clocks in which it works during a second with the gate closed, if it has one.
  [[nodiscard]] std::optional<std::uint64_t> clocks_per_second_at_rest() const;

  static constexpr std::string_view clocks_resource = "clocks a second";
  [[nodiscard]] std::vector<Cost> costs(const EngineBudget& room) const;
};

/// It refuses a model that the engine cannot run, with the reason.
EngineProgram engine_program(const Model& model);
std::optional<EngineProgram> engine_program_if_any(const Model& model);
/// For a model that is only being planned. Its constants are zeros.
EngineProgram engine_program(const Footprint& n);

/// Whether it was trained for the engine, or no other Verilog can run it and the engine can.
bool implies_engine(const Model& model);

/// The words of a recording's samples, from their little-endian bytes, or of a picture's.
engine::Words engine_values(Row samples, bool ends, bool are_pixels = false);
/// What the engine has to give for such words, from a fresh start, by the host's own stages.
engine::Words host_answers(const Model& model, const engine::Words& values);

}  // namespace polycirc::host
