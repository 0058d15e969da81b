#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "host/features/rows.hpp"
#include "host/support/error.hpp"
#include "polycirc/bits/operations.hpp"

namespace polycirc::host {

/// Rows after the encoder, packed.
class PackedRows {
 public:
  /// `encode(row, bits)` writes one byte for each of `bit_count` bits.
  template <class Encode>
  PackedRows(RowSpan rows, std::size_t bit_count, Encode encode)
      : words_(rows.size() * words_for(bit_count)), rows_(rows.size()), bit_count_(bit_count) {
    const BitMatrix packed(words_, rows_, bit_count);
    std::vector<std::uint8_t> bits(bit_count);
    for (std::size_t row = 0; row < rows_; ++row) {
      encode(rows[row], std::span(bits));
      expect(pack(bits, packed[row]));
    }
  }

  PackedRows(RowSpan rows, const Encoder& encoder)
      : PackedRows(rows, encoder.bit_count(), [&](Row row, std::span<std::uint8_t> bits) {
          expect(encoder.encode(row, bits));
        }) {}

  [[nodiscard]] ConstBitMatrix view() const { return {words_, rows_, bit_count_}; }

 private:
  std::vector<Word> words_;
  std::size_t rows_;
  std::size_t bit_count_;
};

}  // namespace polycirc::host
