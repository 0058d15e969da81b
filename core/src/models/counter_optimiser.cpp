#include "polycirc/models/counter_optimiser.hpp"

namespace polycirc {
namespace {

/// Where an entry is among the bits of `Parts::entries`. A table of four has a byte to itself.
std::size_t entry_bit(const TableNetwork& network, std::size_t index) {
  return network.fan_in() == 2 ? index / 4 * 8 + index % 4 : index;
}

}  // namespace

int first_counter(const TableNetwork& network, CounterFormat format,
                  std::span<const std::uint8_t> counters, std::size_t index) {
  if (!counters.empty()) return format.read(counters, index);
  const std::size_t bit = entry_bit(network, index);
  return ((network.parts().entries[bit / 8] >> (bit % 8)) & 1) - 1;
}

std::size_t CounterOptimiser::bytes_needed(std::uint32_t tables, unsigned fan_in,
                                           CounterFormat format) {
  return format.bytes_for(std::size_t{tables} << fan_in) +
         tables * TableNetwork::table_bytes(fan_in);
}

Result<CounterOptimiser> CounterOptimiser::create(const TableNetwork& start, CounterFormat format,
                                                  std::span<const std::uint8_t> counters,
                                                  Arena& arena) {
  if (!format.valid()) return Status::invalid_argument;
  const std::size_t count = start.entry_count();
  if (!counters.empty() && counters.size() != format.bytes_for(count)) return Status::size_mismatch;

  const auto own_counters = arena.take<std::uint8_t>(format.bytes_for(count));
  const auto own_entries = arena.take<std::uint8_t>(start.parts().entries.size());
  if (arena.exhausted()) return Status::out_of_memory;
  TableNetwork::Parts parts = start.parts();
  parts.entries = own_entries;
  const Result<TableNetwork> network = TableNetwork::create(parts);
  if (!network) return network.status();

  CounterOptimiser optimiser(*network, format, own_counters, own_entries);
  for (std::size_t index = 0; index < count; ++index) {
    optimiser.set_counter(index, first_counter(start, format, counters, index));
  }
  return optimiser;
}

void CounterOptimiser::put(const NetworkChange& change) {
  change.for_each_table([this](const TableChange& share) { put(share); });
}

void CounterOptimiser::put(const TableChange& share) {
  const std::size_t index = (std::size_t{share.table} << network_.fan_in()) + share.address;
  set_counter(index, counter(index) + share.delta);
}

void CounterOptimiser::set_counter(std::size_t index, int value) {
  format_.write(counters_, index, value);
  const std::size_t bit = entry_bit(network_, index);
  const unsigned others = entries_[bit / 8] & ~(1U << (bit % 8));
  entries_[bit / 8] = static_cast<std::uint8_t>(others | ((value >= 0 ? 1U : 0U) << (bit % 8)));
}

}  // namespace polycirc
