#include "avr_ram.hpp"

#include <algorithm>

#include "text/description.hpp"

namespace polycirc::host {
namespace {

// Bytes of saved registers, return addresses and small locals, measured with avr-gcc 5.4 at -Os.
constexpr std::size_t classifying_frames = 32;
constexpr std::size_t wide_frames = 64;
constexpr std::size_t sliding_frames = 200;
constexpr std::size_t head_frames = 24;
constexpr std::size_t learning_frames = 48;
constexpr std::size_t measuring_frames = 160;
constexpr std::size_t reading_frames = 82;
/// What calls them in a sketch, and an interrupt on top of them.
constexpr std::size_t sketch_frames = 40;
/// Those of Arduino's clock and of Serial, without its two buffers.
constexpr std::size_t arduino_globals = 61;
/// Packing so few would cost more time than the RAM is worth.
constexpr std::size_t few_bits = 64;

std::size_t class_name_bytes(const Model& model) {
  constexpr std::size_t pointer_and_terminator = 3;
  std::size_t bytes = 0;
  for (const std::string& name : text::answer_names(model))
    bytes += name.size() + pointer_and_terminator;
  return bytes;
}

std::size_t wide_stack(const Footprint& footprint, const CodePlan& plan) {
  std::size_t codes = 0;
  for (const Footprint::Kind& kind : footprint.kinds)
    codes += reads_row_directly(footprint) ? 0 : kind.codes;
  // Over lines, avr-gcc puts additions off, and spills up to two bytes of each word meanwhile.
  const std::size_t spills =
      plan.straight ? 2 * footprint.tables() * footprint.layout().words() : 0;
  return wide_frames + spills + codes * footprint.feature_bytes() +
         sizeof(std::uint32_t) * footprint.layout().words() * (plan.phases + plan.total_phases);
}

}  // namespace

void set_avr_ram(const Model& model, const RamUse& use, text::Templates& values) {
  const std::size_t row = model.row_bytes();
  const std::size_t bits = model.encoder().bit_count();
  const std::size_t bit_bytes = model.network().slide().slides() ? bits + sliding_frames
                                : bits <= few_bits               ? bits
                                                                 : (bits + 7) / 8;
  const std::size_t scores = sizeof(std::uint16_t) * model.class_count();
  const std::optional<FrontEndCost>& front_end = use.footprint.front_end;
  const std::size_t measuring = front_end ? front_end->work_bytes + measuring_frames : 0;
  const std::size_t classifying_stack =
      measuring + (use.footprint.has_head() ? scores + head_frames : 0) +
      (model.network().is_wide() ? wide_stack(use.footprint, use.plan)
                                 : bit_bytes + classifying_frames);
  const std::size_t learning_stack = measuring + bit_bytes + scores + learning_frames +
                                     (use.footprint.has_head() ? head_frames : 0);
  const std::size_t model_stack =
      std::max(use.state_bytes > 0 ? learning_stack : 0, classifying_stack);
  const std::size_t left_out = front_end && !front_end->framing.is_windowed() ? 4 : 0;
  const std::size_t model_globals = row + left_out + use.state_bytes + class_name_bytes(model);
  const std::size_t sketch_globals = model_globals + arduino_globals;
  const std::size_t sketch_stack =
      std::max(model_stack, use.word_bytes + reading_frames) + sketch_frames;
  values.set("FEW_BITS", few_bits)
      .set("CLASSIFYING_STACK", classifying_stack)
      .set("CLASSIFYING_RAM", row + classifying_stack)
      .set("LEARNING_STACK", learning_stack)
      .set("LEARNING_RAM", row + use.state_bytes + learning_stack)
      .set("UNPACKED_RAM", model_globals + model_stack + bits - bit_bytes)
      .set("SKETCH_GLOBALS", sketch_globals)
      .set("SKETCH_STACK", sketch_stack)
      .set("SKETCH_RAM", sketch_globals + sketch_stack);
}

}  // namespace polycirc::host
