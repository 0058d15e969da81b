#include <fmt/ranges.h>

#include <algorithm>

#include "generator.hpp"
#include "hw/vectors.hpp"
#include "polycirc/stages/runner.hpp"

namespace polycirc::hw {
namespace {

void append(std::vector<std::uint8_t>& bytes, std::uint32_t value, unsigned width_bits) {
  for (unsigned at = 0; at < width_bits; at += 8)
    bytes.push_back(static_cast<std::uint8_t>(value >> at));
}

std::string vector_file(const Generation& g, unsigned count) {
  std::vector<std::byte> memory(Runner::bytes_needed(g.model) +
                                LearningRunner::bytes_needed(g.model));
  Arena arena(memory);
  Runner runner = *Runner::create(g.model, arena);
  Result<LearningRunner> learner = LearningRunner::create(runner, arena);

  const std::optional<FrontEnd> front_end = FrontEnd::of(g.model);
  constexpr std::uint8_t marker = 0xA5;
  Random random(g.model.structure_id());
  text::Lines out;
  out.add("// Each line: a5, the label (2 bytes), whether to learn, the row, and the result.");
  for (unsigned v = 0; v < count; ++v) {
    std::vector<std::uint8_t> row = front_end ? signal_rows(front_end->framing, 1, random)
                                              : probing_row(g.model.encoder(), random);
    // The bench sends all of a row's samples.
    if (front_end && !front_end->framing.is_windowed())
      write_feature(row, row.size() - 4, FeatureType::u32, front_end->framing.capacity);
    const std::uint32_t label = random_label(g.model, random);
    const bool learn = g.options.learner && random.below(4) != 0;
    const Answer answer = learn               ? *learner->learn(row, label)
                          : g.options.learner ? *learner->run(row)
                                              : *runner.run(row);

    std::vector<std::uint8_t> head = {marker};
    append(head, label | (learn ? 1U << 16 : 0U), 24);
    std::vector<std::uint8_t> result;
    append(result, answer.class_index, g.design.field_bits);
    for (const std::uint32_t score : answer.scores) append(result, score, g.design.field_bits);
    out.add("{:02x}  {:02x}  {:02x}", fmt::join(head, " "), fmt::join(row, " "),
            fmt::join(result, " "));
  }
  return out.text();
}

}  // namespace

void add_testbench(Generation& generation) {
  // Fewer rows when they are long, or have a front end, so that Icarus still finishes in seconds.
  const std::optional<FrontEnd> front_end = FrontEnd::of(generation.model);
  const std::size_t row_clocks = generation.model.row_bytes() + generation.logic.bits.size() +
                                 generation.design.latency_clocks;
  const auto count = static_cast<unsigned>(
      std::clamp<std::size_t>((front_end ? 2000 : 16'000) / row_clocks, 4, 64));
  const std::string& name = generation.options.name;
  generation.design.files[name + "_vectors.hex"] = vector_file(generation, count);
  generation.design.files[name + "_tb.v"] =
      generation.values.with("VECTORS", count)
          .set("BEAT_BYTES", generation.beat_bytes())
          .set("BEATS", front_end ? front_end->framing.capacity
                                  : generation.model.row_bytes() / generation.beat_bytes())
          .set("CLOCK_LIMIT", 1000 + 4 * (row_clocks + 10) * count)
          .fill("testbench.v");
}

}  // namespace polycirc::hw
