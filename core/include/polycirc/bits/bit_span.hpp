#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace polycirc {

/// The unit of packed storage. Bit i of a vector is bit i % 64 of word i / 64. Bits past a
/// vector's size are padding: operations ignore them in inputs and clear them in outputs.
using Word = std::uint64_t;
inline constexpr std::size_t word_bits = 64;

[[nodiscard]] constexpr std::size_t words_for(std::size_t bits) {
  return (bits + word_bits - 1) / word_bits;
}

/// A view of packed bits. Use it through `BitSpan` or `ConstBitSpan`.
template <class W>
class BasicBitSpan {
 public:
  constexpr BasicBitSpan() = default;
  /// `words` must hold at least `words_for(size)` words.
  constexpr BasicBitSpan(std::span<W> words, std::size_t size)
      : words_(words.first(words_for(size))), size_(size) {}
  constexpr operator BasicBitSpan<const W>() const requires(!std::is_const_v<W>) {
    return {words_, size_};
  }

  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  [[nodiscard]] constexpr std::span<W> words() const { return words_; }

  [[nodiscard]] constexpr bool operator[](std::size_t index) const {
    return ((words_[index / word_bits] >> (index % word_bits)) & 1U) != 0;
  }

  constexpr void set(std::size_t index, bool value) const requires(!std::is_const_v<W>) {
    const std::size_t place = index % word_bits;
    Word& word = words_[index / word_bits];
    word = (word & ~(Word{1} << place)) | (static_cast<Word>(value) << place);
  }

 private:
  std::span<W> words_;
  std::size_t size_ = 0;
};

using BitSpan = BasicBitSpan<Word>;
using ConstBitSpan = BasicBitSpan<const Word>;

/// A view of packed rows, each starting on a word. Use it through `BitMatrix` or `ConstBitMatrix`.
template <class W>
class BasicBitMatrix {
 public:
  constexpr BasicBitMatrix() = default;
  /// `words` must hold at least `rows * words_for(columns)` words.
  constexpr BasicBitMatrix(std::span<W> words, std::size_t rows, std::size_t columns)
      : words_(words.first(rows * words_for(columns))), rows_(rows), columns_(columns) {}
  constexpr operator BasicBitMatrix<const W>() const requires(!std::is_const_v<W>) {
    return {words_, rows_, columns_};
  }

  [[nodiscard]] constexpr std::size_t rows() const { return rows_; }
  [[nodiscard]] constexpr std::size_t columns() const { return columns_; }
  [[nodiscard]] constexpr std::span<W> words() const { return words_; }

  [[nodiscard]] constexpr BasicBitSpan<W> operator[](std::size_t row) const {
    return {words_.subspan(row * words_for(columns_)), columns_};
  }

  [[nodiscard]] constexpr BasicBitMatrix slice(std::size_t first_row, std::size_t rows) const {
    return {words_.subspan(first_row * words_for(columns_)), rows, columns_};
  }

 private:
  std::span<W> words_;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
};

using BitMatrix = BasicBitMatrix<Word>;
using ConstBitMatrix = BasicBitMatrix<const Word>;

}  // namespace polycirc
