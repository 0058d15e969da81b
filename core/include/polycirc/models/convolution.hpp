#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/circuit/builder.hpp"
#include "polycirc/learn/parameters.hpp"

namespace polycirc {

/// The layout of an image: one channel after another, each a row at a time.
struct Planes {
  std::size_t channels = 1;
  std::size_t height = 1;
  std::size_t width = 1;

  [[nodiscard]] constexpr std::size_t size() const { return channels * height * width; }
  [[nodiscard]] constexpr std::size_t index(std::size_t channel, std::size_t row,
                                            std::size_t column) const {
    return (channel * height + row) * width + column;
  }

  /// Calls `visit(channel, row, column)` for each value, in order.
  template <class Visit>
  constexpr void for_each(Visit visit) const {
    for (std::size_t channel = 0; channel < channels; ++channel) {
      for (std::size_t row = 0; row < height; ++row) {
        for (std::size_t column = 0; column < width; ++column) visit(channel, row, column);
      }
    }
  }
};

/// `Filters` filters of `Size` x `Size` over every channel, with a stride of 1, no padding and no
/// bias. The parameters are one filter after another, each laid out as `window`.
template <Semiring S, Planes In, std::size_t Filters, std::size_t Size>
struct Convolution
    : Layer<Convolution<S, In, Filters, Size>, S, Filters * In.channels * Size * Size, In.size(),
            Filters*(In.height - Size + 1) * (In.width - Size + 1)> {
  static_assert(Size >= 1 && Size <= In.height && Size <= In.width,
                "the filter is larger than the image");
  using Value = typename S::Value;
  static constexpr Planes out{Filters, In.height - Size + 1, In.width - Size + 1};
  static constexpr Planes window{In.channels, Size, Size};

  static constexpr void describe(CircuitBuilder<S>& b) {
    out.for_each([&](std::size_t filter, std::size_t row, std::size_t column) {
      Wire sum = b.constant(S::zero());
      window.for_each([&](std::size_t c, std::size_t i, std::size_t j) {
        const Wire pixel = b.input(Filters * window.size() + In.index(c, row + i, column + j));
        sum = b.add(sum, b.multiply(b.input(weight(filter, c, i, j)), pixel));
      });
      b.output(sum);
    });
  }

  /// A whole row of outputs at a time, which the compiler can vectorise.
  static constexpr void forward(auto p, auto x, auto y) {
    Planes{Filters, out.height}.for_each([&](std::size_t filter, std::size_t row, std::size_t) {
      auto sums = detail::filled<Value, out.width>(S::zero());
      window.for_each([&](std::size_t c, std::size_t i, std::size_t j) {
        const Value factor = p[weight(filter, c, i, j)];
        const Value* const pixels = &x[In.index(c, row + i, j)];
        for (std::size_t k = 0; k < out.width; ++k)
          sums[k] = S::add(sums[k], S::multiply(factor, pixels[k]));
      });
      for (std::size_t k = 0; k < out.width; ++k) y[out.index(filter, row, k)] = sums[k];
    });
  }

  static constexpr void backward(const auto& at, const auto& change) {
    out.for_each([&](std::size_t filter, std::size_t row, std::size_t column) {
      const Value slope = change.y[out.index(filter, row, column)];
      if constexpr (Comparable<S>) {
        if (slope == S::zero()) return;  // as most are, after pooling
      }
      window.for_each([&](std::size_t c, std::size_t i, std::size_t j) {
        const std::size_t w = weight(filter, c, i, j);
        const std::size_t pixel = In.index(c, row + i, column + j);
        change.p[w] = S::add(change.p[w], S::multiply(at.x[pixel], slope));
        change.x[pixel] = S::add(change.x[pixel], S::multiply(at.p[w], slope));
      });
    });
  }

  /// Uniform, within sqrt(6 / the number of weights) of zero.
  static constexpr void initialise(std::span<Value> weights,
                                   Random& random) requires Fractional<S> {
    const Value limit = S::sqrt(S::ratio(6, static_cast<std::int32_t>(weights.size())));
    for (Value& value : weights) value = S::multiply(limit, random_uniform<S>(random));
  }

 private:
  static constexpr std::size_t weight(std::size_t filter, std::size_t c, std::size_t i,
                                      std::size_t j) {
    return filter * window.size() + window.index(c, i, j);
  }
};

/// The highest of each `Size` x `Size` tile. Rows and columns that fill no tile are dropped.
template <Ordered S, Planes In, std::size_t Size>
struct MaxPool : Layer<MaxPool<S, In, Size>, S, 0, In.size(),
                       In.channels*(In.height / Size) * (In.width / Size)> {
  static constexpr Planes out{In.channels, In.height / Size, In.width / Size};

  static constexpr void describe(CircuitBuilder<S>& b) {
    out.for_each([&](std::size_t channel, std::size_t row, std::size_t column) {
      Wire highest = b.input(place(channel, row, column, 0));
      for (std::size_t k = 1; k < Size * Size; ++k)
        highest = b.max(highest, b.input(place(channel, row, column, k)));
      b.output(highest);
    });
  }

  static constexpr void forward(auto /*p*/, auto x, auto y) {
    out.for_each([&](std::size_t channel, std::size_t row, std::size_t column) {
      auto highest = x[place(channel, row, column, 0)];
      for (std::size_t k = 1; k < Size * Size; ++k) {
        const auto value = x[place(channel, row, column, k)];
        highest = S::less(highest, value) ? value : highest;
      }
      y[out.index(channel, row, column)] = highest;
    });
  }

  /// The change goes to the first of the highest.
  static constexpr void backward(const auto& at, const auto& change) {
    out.for_each([&](std::size_t channel, std::size_t row, std::size_t column) {
      const std::size_t tile = out.index(channel, row, column);
      std::size_t k = 0;
      while (k + 1 < Size * Size && at.x[place(channel, row, column, k)] != at.y[tile]) ++k;
      change.x[place(channel, row, column, k)] = change.y[tile];
    });
  }

 private:
  /// Of value k of a tile.
  static constexpr std::size_t place(std::size_t channel, std::size_t row, std::size_t column,
                                     std::size_t k) {
    return In.index(channel, row * Size + k / Size, column * Size + k % Size);
  }
};

}  // namespace polycirc
