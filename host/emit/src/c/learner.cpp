#include "arrays.hpp"
#include "c_source.hpp"
#include "polycirc/models/counter_optimiser.hpp"
#include "polycirc/stages/heads.hpp"
#include "text/description.hpp"

namespace polycirc::host {
namespace {

/// docs/c-export.md specifies these bytes.
std::vector<std::int64_t> saved_header(const Model& model, std::uint32_t version) {
  std::vector<std::int64_t> header = {'P', 'C', 'S', 'T'};
  const auto append = [&header](std::uint32_t number, unsigned bytes) {
    for (unsigned i = 0; i < bytes; ++i) header.push_back((number >> (8 * i)) & 0xFFU);
  };
  append(version, 2);
  append(model.learning_state().value().format.bits(), 2);
  append(model.structure_id() ^ (version == 1 ? 0 : text::meaning_id(model)), 4);
  return header;
}

void set_saving(const Model& model, std::size_t state_bytes, text::Templates& values) {
  constexpr std::size_t checksum_bytes = 4;
  const std::vector<std::int64_t> header = saved_header(model, 2);
  const std::size_t saved_bytes = header.size() + state_bytes + checksum_bytes;
  values.set("HEADER_END", header.size())
      .set("SAVED_HEADER_ARRAY",
           c_lookup("SAVED_HEADER", header) + c_lookup("FIRST_HEADER", saved_header(model, 1)))
      .set("SAVED_BYTES", saved_bytes)
      .set("STORAGE_BYTES", 2 * saved_bytes);
}

}  // namespace

std::size_t set_learner(const Model& model, text::Templates& values) {
  const TableNetwork& network = model.network();
  const LearningState& state = model.learning_state().value();
  std::vector<std::uint8_t> counters(state.format.bytes_for(network.weight_count()));
  for (std::size_t i = 0; i < network.weight_count(); ++i) {
    state.format.write(counters, i, first_counter(network, state.format, state.counters, i));
  }
  values.flag("nibbles", counters.size() < network.weight_count());
  if (const auto alarm = head_of<AlarmHead>(model)) {
    std::array<std::uint8_t, 2> blank = {};
    for (std::size_t i = 0; i < blank.size(); ++i)
      state.format.write(blank, i, state.format.highest());
    values.set("COUNTER_BYTES", counters.size())
        .set("BLANK_BYTE", blank[0])
        .set("BLANK_LEVEL", AlarmHead::State{}.level);
    std::ranges::copy(head_bytes(alarm->state), std::back_inserter(counters));
  }
  const std::size_t size = counters.size();
  if (!state.head_starts.empty()) {
    values.flag("balanced")
        .set("HEAD_START_ARRAY", array_of("HEAD_START", state.head_starts.size(),
                                          [&](auto c) { return state.head_starts[c]; }));
  }
  values.set("STATE_BYTES", size)
      .set("COUNTER_HIGHEST", state.format.highest())
      .set("WEIGHT_SHIFT", state.format.bits() - network.layout().weight_bits)
      .set("MARGIN", state.margin)
      .set("COUNTER_ARRAY", array_of("FIRST_COUNTERS", size, [&](auto i) { return counters[i]; }));
  set_saving(model, size, values);
  return size;
}

}  // namespace polycirc::host
