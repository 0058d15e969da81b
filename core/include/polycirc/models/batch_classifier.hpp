#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/arena.hpp"
#include "polycirc/bits/bit_span.hpp"
#include "polycirc/bits/kernel.hpp"
#include "polycirc/models/encoder.hpp"
#include "polycirc/models/table_network.hpp"

namespace polycirc {

namespace detail {
struct SlicedNetwork;
struct Scoring;
}  // namespace detail

/// Runs a table network on many rows at once, one row in each bit of a register. It keeps its own
/// copy of the network and its scratch in the arena, so each thread needs its own classifier.
class BatchClassifier {
 public:
  [[nodiscard]] static std::size_t bytes_needed(const TableNetwork& network);
  static Result<BatchClassifier> create(const TableNetwork& network, Kernel kernel, Arena& arena);

  /// One that takes raw rows as well.
  [[nodiscard]] static std::size_t bytes_needed(const Encoder& encoder,
                                                const TableNetwork& network);
  static Result<BatchClassifier> create(const Encoder& encoder, const TableNetwork& network,
                                        Kernel kernel, Arena& arena);

  /// Writes one class for each row. `scores` is empty, or takes every score, row after row.
  Status classify(ConstBitMatrix rows, std::span<std::uint32_t> classes,
                  std::span<std::uint32_t> scores = {});
  /// The same from whole `Row`s, one after another. The encoder runs on many rows at once too.
  Status classify_raw(std::span<const std::uint8_t> rows, std::span<std::uint32_t> classes,
                      std::span<std::uint32_t> scores = {});

  /// The forward map of a mini-batch, for a network that is learning. It first takes up the present
  /// pins and entries of `network`, which must have the shape that it was made for.
  Status score(const TableNetwork& network, ConstBitMatrix rows, std::span<std::uint32_t> scores);

 private:
  BatchClassifier(detail::SlicedNetwork& network, std::uint32_t input_bits, Kernel kernel)
      : network_(&network), input_bits_(input_bits), kernel_(kernel) {}

  Status run(detail::Scoring job, std::span<std::uint32_t> classes,
             std::span<std::uint32_t> scores);

  detail::SlicedNetwork* network_;
  std::uint32_t input_bits_;
  std::uint32_t raw_row_bytes_ = 0;
  Kernel kernel_;
};

}  // namespace polycirc
