#include "image/sections.hpp"
#include "polycirc/bits/crc32.hpp"
#include "polycirc/limits.hpp"
#include "polycirc/models/sliding.hpp"
#include "stages/stage.hpp"

namespace polycirc::detail {
namespace {

bool counters_match_entries(const LearningState& state, const TableNetwork& network) {
  const unsigned weight_bits = network.layout().weight_bits;
  for (std::size_t index = 0, count = network.weight_count(); index < count; ++index) {
    const int counter = state.format.read(state.counters, index);
    if (counter < state.format.lowest() || counter > state.format.highest() ||
        state.format.weight_of(counter, weight_bits) != network.weight(index)) {
      return false;
    }
  }
  return true;
}

/// Tables slide if they read planes, and only then.
bool read_slide(Bytes file, const Encoder& encoder, Slide& slide) {
  Reader in(find_section(file, Tag::slide));
  const std::optional<PlaneEncoder> image = encoder.planes();
  if (!image) return in.finished();
  const std::uint32_t columns = in.word();
  const std::uint32_t rows = in.word();
  slide = {static_cast<std::uint16_t>(image->width), static_cast<std::uint16_t>(image->height),
           static_cast<std::uint8_t>(columns), static_cast<std::uint8_t>(rows)};
  return in.finished() && slide.columns == columns && slide.rows == rows;
}

Status open_tables(Opening& opening) {
  opening.stage.input_bytes = opening.model.network().input_bits();
  opening.stage.output_bytes = 4 * opening.model.class_count();
  return Status::ok;
}

bool step_tables(Signals& signals) {
  signals.class_index = signals.tables.vote(signals.bits, signals.scores.data());
  return true;
}

}  // namespace

// The three kinds share a view, `TableNetwork`. An image has only the kernel of its own kind.
// clang-format off
Status open_plain_tables(Opening& opening) { return open_tables(opening); }
Status open_wide_tables(Opening& opening) { return open_tables(opening); }
Status open_sliding_tables(Opening& opening) { return open_tables(opening); }
bool step_plain_tables(Signals& signals) { return step_tables(signals); }
bool step_wide_tables(Signals& signals) { return step_tables(signals); }
// clang-format on

bool step_sliding_tables(Signals& signals) {
  const std::span bits(signals.bits, signals.tables.input_bits());
  stack_rows(signals.tables.slide(), bits);
  signals.class_index = classify_stacked(signals.tables, bits, signals.scores);
  return true;
}

Result<TableNetwork> read_tables(Bytes file, const Encoder& encoder) {
  const std::uint32_t input_bits = encoder.bit_count();
  Reader in(find_section(file, Tag::wiring));
  const std::uint32_t fan_in = in.word();
  const std::uint32_t classes = in.word();
  const IndexSpan class_ends(in.array(classes, 4).data(), classes, 4);
  if (!in.ok() || classes == 0) return Status::malformed;
  const std::uint32_t table_count = class_ends[classes - 1];
  if (fan_in > limits::max_fan_in || table_count > limits::tables) return Status::past_limit;

  const unsigned width = IndexSpan::width_for(input_bits);
  const std::uint32_t pin_count = table_count * fan_in;
  const IndexSpan pins(in.array(pin_count, width).data(), pin_count, width);
  TableNetwork::Parts parts{fan_in, input_bits, class_ends, pins, find_section(file, Tag::tables)};
  constexpr bool has_others = built_in("plain_tables") || built_in("sliding_tables");
  if (Reader wide(find_section(file, Tag::wide));
      built_in("wide_tables") && (!has_others || !wide.finished())) {
    parts.weight_bits = wide.word();
    if (!wide.finished() || parts.weight_bits == 0) return Status::malformed;
  } else {
    Reader padded(parts.entries);
    parts.entries =
        padded.array(table_count, static_cast<std::uint32_t>(TableNetwork::table_bytes(fan_in)));
    if (!padded.finished()) return Status::malformed;
  }
  if (!in.finished() || (built_in("sliding_tables") && !read_slide(file, encoder, parts.slide)))
    return Status::malformed;

  Result<TableNetwork> network = TableNetwork::create(parts);
  if (!network && network.status() != Status::past_limit) network.fail(Status::malformed);
  return network;
}

void write_wiring(const TableNetwork& network, Writer& out) {
  out.word(network.fan_in());
  out.word(network.class_count());
  for (std::uint32_t c = 0; c < network.class_count(); ++c) out.word(network.parts().class_ends[c]);
  const IndexSpan& pins = network.parts().pins;
  for (std::size_t i = 0; i < pins.size(); ++i) {
    out.integer(pins[i], IndexSpan::width_for(network.input_bits()));
  }
}

Status read_learning_state(Bytes file, const TableNetwork& network, LearningState& state) {
  Reader in(find_section(file, Tag::learning));
  state = {.format = CounterFormat(in.word()), .margin = in.word(), .counters = {}};
  if (!in.ok() || !state.format.valid() || state.format.bits() < network.parts().weight_bits ||
      state.margin > limits::tables)
    return Status::malformed;
  // A section is aligned, as its file is.
  if (const Bytes rule = find_section(file, Tag::class_rule); !rule.empty()) {
    state.rule = reinterpret_cast<const ClassRule*>(rule.data());
    if (rule.size() != sizeof(ClassRule) || !state.rule->is_sound() || network.class_count() < 2)
      return Status::malformed;
  }
  const Bytes balance = find_section(file, Tag::balance);
  state.head_starts = {reinterpret_cast<const std::uint32_t*>(balance.data()), balance.size() / 4};
  if (!balance.empty() && balance.size() != std::size_t{4} * network.class_count())
    return Status::malformed;
  for (const std::uint32_t votes : state.head_starts) {
    if (votes > limits::tables) return Status::malformed;
  }
  if (in.finished()) return Status::ok;

  const std::size_t size = state.format.bytes_for(network.weight_count());
  state.counters = in.array(static_cast<std::uint32_t>(size));
  if (!in.finished() || !counters_match_entries(state, network)) return Status::malformed;
  return Status::ok;
}

void write_learning_state(const LearningState& state, Writer& out) {
  out.section(Tag::learning, [&] {
    out.word(state.format.bits());
    out.word(state.margin);
    out.bytes(state.counters);
  });
  if (state.rule != nullptr) {
    out.section(Tag::class_rule, [&] {
      out.bytes({reinterpret_cast<const std::uint8_t*>(state.rule), sizeof(ClassRule)});
    });
  }
  if (state.head_starts.empty()) return;
  out.section(Tag::balance, [&] {
    for (const std::uint32_t votes : state.head_starts) out.word(votes);
  });
}

}  // namespace polycirc::detail

std::uint32_t polycirc::LearningState::head_starts_id() const {
  return crc32(
      {reinterpret_cast<const std::uint8_t*>(head_starts.data()), head_starts.size_bytes()});
}
