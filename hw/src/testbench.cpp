#include "testbench.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "polycirc/stages/runner.hpp"

namespace polycirc::hw {
namespace {

void append(std::vector<std::uint8_t>& bytes, std::uint32_t value, unsigned width_bits) {
  for (unsigned at = 0; at < width_bits; at += 8)
    bytes.push_back(static_cast<std::uint8_t>(value >> at));
}

/// The aimed rows that the bench needs, the user's own, and then others up to `wanted` in all.
RowList bench_rows(const Generation& g, std::size_t wanted, Random& random) {
  const AimedRows& aimed = g.design.aimed;
  // The bench looks at the encoder's bits, so it need only reach them. It cannot see planes.
  const std::size_t needed = g.logic.bits.empty() ? aimed.rows.size() : aimed.reaching;
  RowList rows = aimed.rows;
  rows.resize(std::min(rows.size(), std::max(needed, wanted / 2)));
  rows.insert(rows.end(), g.options.vectors.begin(), g.options.vectors.end());
  while (rows.size() < wanted) rows.push_back(random_row(g.model, random));
  return rows;
}

std::string vector_file(const Generation& g, const RowList& rows, Random& random) {
  std::vector<std::byte> memory(Runner::bytes_needed(g.model) +
                                LearningRunner::bytes_needed(g.model));
  Arena arena(memory);
  Runner runner = *Runner::create(g.model, arena);
  Result<LearningRunner> learner = LearningRunner::create(runner, arena);

  constexpr std::uint8_t marker = 0xA5;
  text::Lines out;
  out.add(
      "// Each line: a5, the label (2 bytes), whether to learn, the row, the encoder's bits, and "
      "the result.");
  for (const std::vector<std::uint8_t>& row : rows) {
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
    const Row codes = *runner.codes_of(row);
    std::vector<unsigned> bits((g.logic.bits.size() + 7) / 8);
    for (std::size_t i = 0; i < g.logic.bits.size(); ++i)
      bits[i / 8] |= unsigned{g.logic.bits[i](codes)} << i % 8;
    out.add("{:02x}  {:02x}  {:02x}  {:02x}", fmt::join(head, " "), fmt::join(row, " "),
            fmt::join(bits, " "), fmt::join(result, " "));
  }
  return out.text();
}

}  // namespace

void add_testbench(Generation& g) {
  g.design.aimed = aimed_rows(g.model, g.options.learner, g.options.vectors);
  // Fewer rows when they are long, or are samples, so that Icarus still finishes in seconds.
  const std::optional<Framing> framing = framing_of(g.model);
  const std::size_t row_clocks =
      g.model.row_bytes() + g.logic.bits.size() + g.design.latency_clocks;
  const std::size_t clocks = framing ? 2000 : 16'000;
  Random random(g.model.structure_id());
  const RowList rows = bench_rows(g, std::clamp<std::size_t>(clocks / row_clocks, 4, 64), random);
  const Coverage& coverage = g.design.aimed.coverage;
  g.values.set("COMPARISONS", coverage.comparisons)
      .set("REACHED", g.logic.bits.empty() ? coverage.shown : coverage.reached);

  const std::string& name = g.options.name;
  g.design.files[name + "_vectors.hex"] = vector_file(g, rows, random);
  g.design.files[name + "_tb.v"] =
      g.values.with("VECTORS", rows.size())
          .set("BYTE_VECTORS", std::clamp<std::size_t>(6 * clocks / row_clocks, 2, rows.size()))
          .set("BEAT_BYTES", g.beat_bytes)
          .set("BEATS", framing ? framing->capacity : g.model.row_bytes() / g.beat_bytes)
          .set("CLOCK_LIMIT", 1000 + 4 * (row_clocks + 10) * rows.size())
          .fill("testbench.v");
}

}  // namespace polycirc::hw
