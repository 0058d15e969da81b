// Plain and wide tables on the engine. Both are runs of tables that feed the same classes: a run
// for each class, or one for them all.

#include "stages/engine_source.hpp"
#include "tables.hpp"

namespace polycirc::host {
namespace {

/// Each weight in its order, in a field that no byte's edge cuts.
std::vector<std::uint8_t> packed_weights(const EngineSource& source, unsigned field_bits) {
  const std::size_t count =
      source.model != nullptr ? source.model->network().weight_count() : source.n.weights();
  std::vector<std::uint8_t> bytes(parts_of(count * field_bits, 8));
  for (std::size_t i = 0; source.model != nullptr && i < count; ++i) {
    bytes[i * field_bits / 8] |=
        static_cast<std::uint8_t>(source.model->network().weight(i) << i * field_bits % 8);
  }
  return bytes;
}

}  // namespace

void Tables::write_engine(EngineSource& source) const {
  using engine::Register;
  engine::Program& p = source.p;
  const Footprint& n = source.n;
  const WeightLayout layout = n.layout();
  const std::uint32_t lanes = n.is_wide() ? n.classes : 1;
  const unsigned field_bits = std::bit_ceil(layout.weight_bits);

  // Each run's length, and then its tables' pins, from the highest.
  std::vector<std::uint32_t> lengths(n.classes / lanes, n.tables_per_class);
  std::vector<std::uint16_t> pins(source.model != nullptr ? 0 : n.pins());
  for (std::uint32_t run = 0; source.model != nullptr && run < lengths.size(); ++run) {
    const TableNetwork& network = source.model->network();
    lengths[run] = network.class_size(run);
    for (std::uint32_t t = 0; t < lengths[run]; ++t) {
      for (unsigned k = n.fan_in; k-- > 0;)
        pins.push_back(static_cast<std::uint16_t>(network.pin(network.first_table(run) + t, k)));
    }
  }

  Register scores(p, source.scores);
  p.walk(scores, 4, n.classes, [&] { p.store(engine::word(scores), 0); });
  scores = source.scores;
  Register length(p, p.constants(lengths));
  Register pin(p, p.constants(pins));
  // Weights are found by the address of their first bit.
  Register table(p, 8 * p.constants(packed_weights(source, field_bits)));
  p.walk(length, 4, static_cast<std::uint32_t>(lengths.size()), [&] {
    Register left(p, engine::word(length));
    p.loop(n.tables_per_class, [&] {
      Register bit(p, 0);
      for (engine::Address k = 0; std::cmp_less(k, n.fan_in); ++k) {
        Register value(p, engine::half(pin, 2 * k));
        value = engine::byte(value, source.bits);
        bit += bit;
        bit += value;
      }
      bit *= lanes * field_bits;
      bit += table;
      Register score(p, scores);
      p.walk(score, 4, lanes, [&] {
        Register weight(p, bit >> 3);
        weight = engine::byte(weight);
        weight >>= Register(p, bit & 7);
        weight &= layout.highest_weight();
        weight += Register(p, engine::word(score));
        p.store(engine::word(score), weight);
        bit += field_bits;
      });
      pin += 2 * n.fan_in;
      table += lanes * field_bits << n.fan_in;
      left -= 1;
      return left != 0;
    });
    scores += 4;
  });
  Register best(p);
  source.find_winner(best);
}

}  // namespace polycirc::host
