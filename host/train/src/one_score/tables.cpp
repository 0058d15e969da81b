#include "one_score.hpp"

#include "../loop/assemble.hpp"

namespace polycirc::host {

CodeColumns columns_of(RowSpan rows, std::span<const std::uint32_t> chosen,
                       std::span<const EncodedBit> bits) {
  CodeColumns columns;
  for (const EncodedBit& bit : bits) {
    std::vector<std::uint32_t>& codes = columns[bit.position];
    while (codes.size() < chosen.size()) {
      codes.push_back(static_cast<std::uint32_t>(
          read_feature(rows[chosen[codes.size()]], bit.position, bit.type) - lowest(bit.type)));
    }
  }
  return columns;
}

Addresses addresses_of(const CodeColumns& columns, std::size_t rows,
                       std::span<const std::uint32_t> pins, std::span<const EncodedBit> bits) {
  Addresses addresses(rows);
  std::uint8_t* __restrict const address = addresses.data();
  for (std::size_t k = pins.size(); k-- > 0;) {
    const EncodedBit& bit = bits[pins[k]];
    const std::uint32_t* __restrict const codes = columns.at(bit.position).data();
    // Either comparison holds for one run of codes.
    const bool greater = bit.comparison == Comparison::greater;
    const auto first =
        static_cast<std::uint32_t>(bit.threshold - lowest(bit.type) + (greater ? 1 : 0));
    const std::uint32_t size = greater ? 0 - first : 1;
    for (std::size_t row = 0; row < rows; ++row)
      address[row] =
          static_cast<std::uint8_t>(2 * address[row] + (codes[row] - first < size ? 1 : 0));
  }
  return addresses;
}

StoredModel assemble_model(const OneScoreTables& tables, const Job& job, const Dataset& data,
                           const TrainingPlan& plan, const ModelSection& head) {
  const CounterFormat format(plan.counter_bits);
  std::vector<std::uint8_t> entries(job.encoder.footprint(1).with(plan).entry_bytes());
  const TableNetwork network =
      expect(TableNetwork::create({.fan_in = plan.fan_in,
                                   .input_bits = job.encoder.bit_count(),
                                   .class_ends = std::span(&plan.tables_per_class, 1),
                                   .pins = std::span(tables.pins),
                                   .entries = entries,
                                   .weight_bits = plan.weight_bits}));
  std::vector<std::uint8_t> counters(format.bytes_for(network.weight_count()));
  for (std::size_t i = 0; i < network.weight_count(); ++i) {
    const int counter = tables.counters[i >> plan.fan_in].at(i % (1U << plan.fan_in));
    format.write(counters, i, counter);
    network.write_weight(entries, i, format.weight_of(counter, network.layout().weight_bits));
  }
  return assemble_model(job, plan, data.labels.value().column_name, network.parts(), counters,
                        head);
}

}  // namespace polycirc::host
