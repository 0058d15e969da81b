#include "polycirc/models/counter_optimiser.hpp"

#include <algorithm>

#include "polycirc/models/sliding.hpp"

namespace polycirc {

int first_counter(const TableNetwork& network, CounterFormat format,
                  std::span<const std::uint8_t> counters, std::size_t index) {
  if (!counters.empty()) return format.read(counters, index);
  const int unit = 1 << (format.bits() - network.layout().weight_bits);
  const int least = format.lowest() + static_cast<int>(network.weight(index)) * unit;
  return least < 0 ? least + unit - 1 : least;
}

std::size_t CounterOptimiser::bytes_needed(const TableNetwork& network, CounterFormat format) {
  const std::size_t entries = network.parts().entries.size();
  return format.bytes_for(network.weight_count()) +
         (network.is_wide() ? Arena::bytes_for<std::uint32_t>(entries / 4) : entries);
}

Result<CounterOptimiser> CounterOptimiser::create(const TableNetwork& start, CounterFormat format,
                                                  std::span<const std::uint8_t> counters,
                                                  Arena& arena) {
  if (!format.valid() || format.bits() < start.parts().weight_bits) return Status::invalid_argument;
  const std::size_t count = start.weight_count();
  if (!counters.empty() && counters.size() != format.bytes_for(count)) return Status::size_mismatch;

  const auto own_counters = arena.take<std::uint8_t>(format.bytes_for(count));
  const std::size_t size = start.parts().entries.size();
  const std::span own_entries =
      start.is_wide()
          ? std::span(reinterpret_cast<std::uint8_t*>(arena.take<std::uint32_t>(size / 4).data()),
                      size)
          : arena.take<std::uint8_t>(size);
  if (arena.exhausted()) return Status::out_of_memory;
  CounterOptimiser optimiser(start, format, own_counters, own_entries);
  for (std::size_t index = 0; index < count; ++index) {
    optimiser.set_counter(index, first_counter(start, format, counters, index));
  }
  return optimiser;
}

void CounterOptimiser::put(const NetworkChange& change) {
  if (network_.slide().slides()) {
    if (change.votes().is_zero()) return;
    put_sliding(change.votes().raised, 1, change.input());
    return put_sliding(change.votes().lowered, -1, change.input());
  }
  change.for_each_table([this](const TableChange& share) { put(share); });
}

void CounterOptimiser::put_sliding(std::uint32_t class_index, int delta, InputBits input) {
  if (class_index == VoteChange::nobody) return;
  for (std::uint32_t table = network_.first_table(class_index);
       table < network_.first_table(class_index + 1); ++table) {
    std::uint64_t met = addresses_met(network_, table, input);
    for (unsigned address = 0; met != 0; ++address, met >>= 1) {
      if ((met & 1U) != 0) put(TableChange{.table = table, .address = address, .delta = delta});
    }
  }
}

void CounterOptimiser::put(const TableChange& share) {
  const std::size_t index = network_.weight_index(share.table, share.address, share.class_index);
  const int before = counter(index);
  // Most steps stay within a weight, and leave the entries alone.
  if (((before ^ (before + share.delta)) >> (format_.bits() - network_.layout().weight_bits)) == 0)
    return format_.write(counters_, index, before + share.delta);
  set_counter(index, before + share.delta);
}

void CounterOptimiser::set_counter(std::size_t index, int value) {
  value = std::clamp(value, format_.lowest(), format_.highest());
  format_.write(counters_, index, value);
  network_.write_weight(entries_, index, format_.weight_of(value, network_.layout().weight_bits));
}

}  // namespace polycirc
