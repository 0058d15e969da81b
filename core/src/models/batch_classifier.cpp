#include "polycirc/models/batch_classifier.hpp"

#include "kernels/kernel_table.hpp"

namespace polycirc {
namespace {

using detail::SlicedNetwork;
using detail::SlicedTable;

SlicedNetwork* allocate(const TableNetwork& network, Arena& arena) {
  const SlicedNetwork sliced{
      .fan_in = network.fan_in(),
      .score_bits = network.score_bits(),
      .tables = arena.take<SlicedTable>(network.table_count()),
      .class_sizes = arena.take<std::uint32_t>(network.class_count()),
      .inputs = arena.take<detail::Slice>(words_for(network.input_bits()) * word_bits)};
  const std::span<SlicedNetwork> kept = arena.take<SlicedNetwork>(1);
  if (arena.exhausted()) return nullptr;
  kept[0] = sliced;
  return kept.data();
}

SlicedTable slice_table(const TableNetwork& network, std::uint32_t table) {
  SlicedTable sliced{};
  for (unsigned k = 0; k < network.fan_in(); ++k) sliced.pins[k] = network.pin(table, k);

  // The Moebius transform in pins 2 to 5 turns values into the coefficients of a polynomial.
  std::uint64_t terms = network.truth_table(table);
  terms ^= (terms & 0x0F0F0F0F0F0F0F0FU) << 4;
  terms ^= (terms & 0x00FF00FF00FF00FFU) << 8;
  terms ^= (terms & 0x0000FFFF0000FFFFU) << 16;
  terms ^= terms << 32;
  for (std::uint8_t& coefficient : sliced.coefficients) {
    coefficient = static_cast<std::uint8_t>(terms & 0x0FU);
    terms >>= 4;
  }
  return sliced;
}

}  // namespace

std::size_t BatchClassifier::bytes_needed(const TableNetwork& network) {
  Arena meter;
  allocate(network, meter);
  return meter.bytes_needed();
}

Result<BatchClassifier> BatchClassifier::create(const TableNetwork& network, Kernel kernel,
                                                Arena& arena) {
  SlicedNetwork* const sliced = allocate(network, arena);
  if (sliced == nullptr) return Status::out_of_memory;
  for (std::uint32_t t = 0; t < network.table_count(); ++t) {
    sliced->tables[t] = slice_table(network, t);
  }
  for (std::uint32_t c = 0; c < network.class_count(); ++c) {
    sliced->class_sizes[c] = network.class_size(c);
  }
  return BatchClassifier(*sliced, network.input_bits(), kernel);
}

Status BatchClassifier::classify(ConstBitMatrix rows, std::span<std::uint32_t> classes,
                                 std::span<std::uint32_t> scores) {
  if (rows.columns() != input_bits_ || classes.size() != rows.rows() ||
      (!scores.empty() && scores.size() != rows.rows() * network_->class_sizes.size())) {
    return Status::size_mismatch;
  }
  detail::KernelTable::of(kernel_).classify(*network_, rows, classes.data(),
                                            scores.empty() ? nullptr : scores.data());
  return Status::ok;
}

}  // namespace polycirc
