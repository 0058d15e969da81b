#include <algorithm>

#include "parts.hpp"
#include "stages/answers.hpp"

namespace polycirc::host {
namespace {

// Bytes of saved registers, return addresses and small locals, measured with avr-gcc 5.4 at -Os.
constexpr std::size_t reading_frames = 82;
/// What calls them in a sketch, and an interrupt on top of them.
constexpr std::size_t sketch_frames = 40;
/// Those of Arduino's clock and of Serial, without its two buffers.
constexpr std::size_t arduino_globals = 61;

std::size_t class_name_bytes(const Model& model) {
  constexpr std::size_t pointer_and_terminator = 3;
  std::size_t bytes = 0;
  for (const std::string& name : answer_names(model)) bytes += name.size() + pointer_and_terminator;
  return bytes;
}

}  // namespace

std::uint64_t set_avr_ram(const Model& model, const RamUse& use, std::size_t state_bytes,
                          std::size_t word_bytes, text::Templates& values) {
  const bool detects = model.task() == Task::detect;
  const std::uint64_t row = detects ? 0 : model.row_bytes();
  const std::uint64_t model_stack = state_bytes > 0 ? use.stack() : use.answer_stack;
  const std::uint64_t model_globals = row + use.lasting + state_bytes + class_name_bytes(model);
  const std::uint64_t sketch_globals = model_globals + arduino_globals;
  const std::uint64_t sketch_stack =
      std::max<std::uint64_t>(model_stack, word_bytes + reading_frames) + sketch_frames;
  values.set("CLASSIFYING_STACK", use.answer_stack)
      .set("CLASSIFYING_RAM", (detects ? use.lasting : row) + use.answer_stack)
      .set("LEARNING_STACK", use.lesson_stack)
      .set("LEARNING_RAM", row + state_bytes + use.lesson_stack)
      .set("SKETCH_GLOBALS", sketch_globals)
      .set("SKETCH_STACK", sketch_stack)
      .set("SKETCH_RAM", sketch_globals + sketch_stack);
  return model_globals + model_stack;
}

}  // namespace polycirc::host
