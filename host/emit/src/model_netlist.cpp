#include "emit/export.hpp"

#include "polycirc/circuit/compose.hpp"
#include "polycirc/models/table_circuits.hpp"
#include "stages/stored_model.hpp"
#include "support/error.hpp"
#include "support/memory.hpp"
#include "support/text.hpp"

namespace polycirc::host {

netlist::Netlist netlist_of(const Model& model, const std::string& name) {
  require_only_tables(model, "BLIF");
  const TableNetwork& network = model.network();
  const CircuitSize encoder_size = lowered_size(model.encoder());
  const CircuitSize network_size = lowered_size(network);
  // Simplifying this many takes about 4 GB.
  constexpr std::uint64_t most_gates = 1U << 26;
  if (const std::uint64_t gates = encoder_size.gates + network_size.gates; gates > most_gates) {
    throw InputError("the model comes to {}, and the limit is {}. Train with fewer --tables.",
                     counted(gates, "gate"), with_commas(most_gates));
  }

  HeapArena parts(circuit_bytes<Z2>(encoder_size) + circuit_bytes<Z2>(network_size));
  const Circuit<Z2> encoder = expect(lower(model.encoder(), parts));
  const Circuit<Z2> tables = expect(lower(network, parts));
  HeapArena whole(circuit_bytes<Z2>(compose_size(encoder, tables)));

  netlist::Buses outputs;
  for (std::uint32_t c = 0; c < network.class_count(); ++c) {
    outputs.push_back({fmt::format("score{}", c), network.score_bits(), 0, true});
  }
  outputs.push_back({"class_index", network.class_bits(), 0, true});
  return netlist::Netlist(name, expect(compose(encoder, tables, whole)),
                          {{"row", static_cast<std::uint32_t>(encoder.input_count())}}, outputs)
      .simplify_boolean();
}

}  // namespace polycirc::host
