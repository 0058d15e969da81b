#include "polycirc/signal/frames.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "signal/samples.hpp"

namespace polycirc {
namespace {

constexpr std::uint32_t largest_frame = 1U << Frames::max_size_bits;

/// A turn of them, from Taylor's series in 30 bits of fraction.
constexpr auto cosines = [] {
  constexpr std::int64_t pi = 3'373'259'426;
  std::array<std::int16_t, largest_frame> all = {};
  for (std::uint32_t i = 0; i <= largest_frame / 4; ++i) {
    const std::int64_t angle = 2 * pi * i / largest_frame;
    std::int64_t sum = 0;
    for (std::int64_t term = 1 << 30, n = 2; term != 0; n += 2) {
      sum += term;
      term = -((term * angle >> 30) * angle >> 30) / (n * (n - 1));
    }
    const auto value = static_cast<std::int16_t>(((sum >> (29 - Frames::cosine_bits)) + 1) >> 1);
    all[largest_frame / 2 - i] = all[largest_frame / 2 + i] = static_cast<std::int16_t>(-value);
    all[i] = all[(largest_frame - i) % largest_frame] = value;
  }
  return all;
}();

struct Complex {
  std::int32_t re;
  std::int32_t im;

  friend Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  friend Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
};

/// One short of the absolute value if it is negative, which is quicker.
std::uint32_t size_of(std::int32_t value) {
  return static_cast<std::uint32_t>(value ^ value >> 31);
}

/// To within 3 %.
std::int32_t magnitude(Complex z) {
  const std::uint32_t high = std::max(size_of(z.re), size_of(z.im));
  const std::uint32_t low = std::min(size_of(z.re), size_of(z.im));
  return static_cast<std::int32_t>(std::max(high, high - high / 8 + low / 2));
}

/// The spectrum of one channel of one frame. Each pair of samples is a point of a complex
/// transform. No sum can pass that of the samples' absolute values, so one scale serves every pass.
class Spectrum {
 public:
  Spectrum(const Frames& frames, std::int32_t* work)
      : frames_(frames), size_(frames.shape.size()), points_(size_ / 2), work_(work) {}

  /// Takes each value less the one before, under a Hann window. That rids it of any bias, and
  /// evens out a sound's spectrum. It returns the bits that it dropped.
  unsigned load(const std::int16_t* sample) {
    std::uint32_t total = size_;  // in 1024s, each rounded up
    std::int32_t before = value_at(sample, 0);
    for (std::uint32_t i = 0, reversed = 0; i < size_; ++i) {
      const std::int32_t now = value_at(sample, i);
      const std::int32_t value = (now - before) * ((1 << Frames::cosine_bits) - frames_.cosine(i));
      before = now;
      total += size_of(value) >> 10;
      work_[2 * reversed + i % 2] = value;
      if (i % 2 == 0) continue;
      std::uint32_t bit = points_ / 2;
      for (; (reversed & bit) != 0; bit /= 2) reversed ^= bit;
      reversed |= bit;
    }
    const auto shift =
        static_cast<unsigned>(std::bit_width((total + total / 8) >> (Frames::sum_bits - 10)));
    for (std::uint32_t i = 0; i < size_; ++i) work_[i] = work_[i] >> shift;
    return shift;
  }

  /// In radix 4, after a pass in radix 2 if the size needs one.
  void transform() {
    const bool is_odd = frames_.shape.size_bits % 2 == 0;
    for (std::uint32_t k = 0; k < points_ && is_odd; k += 2) {
      const Complex a = at(k);
      const Complex b = at(k + 1);
      put(k, a + b);
      put(k + 1, a - b);
    }
    for (std::uint32_t quarter = is_odd ? 2 : 1, step = size_ / (is_odd ? 8 : 4); quarter < points_;
         quarter *= 4, step /= 4) {
      for (std::uint32_t first = 0; first < points_; first += 4 * quarter) {
        for (std::uint32_t k = 0; k < quarter; ++k) butterfly(first + k, quarter, k * step);
      }
    }
  }

  /// Parts the even samples' spectrum from the odd ones', and leaves each bin's magnitude.
  void take_magnitudes() {
    for (std::uint32_t k = 1; k <= points_ / 2; ++k) {
      const Complex low = at(k);
      const Complex high = at(points_ - k);
      const Complex even{low.re + high.re, low.im - high.im};
      const Complex odd = turned({low.im + high.im, high.re - low.re}, k);
      put(k, {magnitude(even + odd), 0});
      put(points_ - k, {magnitude(even - odd), 0});
    }
  }

  /// What falls to one band between two edges rises to the next.
  void add_bands(unsigned shift, std::int32_t* level) const {
    const std::span<const std::uint16_t> edges = frames_.edges;
    std::uint32_t rising = 0;
    for (std::size_t e = 1; e < edges.size(); ++e) {
      std::uint32_t sum = 0;
      std::uint32_t falling = 0;
      for (std::uint32_t bin = edges[e - 1] + 1U; bin <= edges[e]; ++bin) {
        falling += sum;
        sum += static_cast<std::uint32_t>(at(bin).re);
      }
      falling =
          static_cast<std::uint32_t>(std::uint64_t{falling} * frames_.reciprocal(e - 1) >> 15);
      if (e > 1) *level++ = detail::log_energy(rising + falling) + static_cast<int>(256 * shift);
      rising = sum - falling;
    }
  }

 private:
  [[nodiscard]] std::int32_t value_at(const std::int16_t* samples, std::size_t i) const {
    const Frames::Shape& shape = frames_.shape;
    std::int32_t sum = 0;
    for (std::size_t k = 0; k < shape.decimation; ++k)
      sum += samples[(i * shape.decimation + k) * shape.channels];
    return sum;
  }
  [[nodiscard]] Complex at(std::size_t k) const { return {work_[2 * k], work_[2 * k + 1]}; }
  void put(std::size_t k, Complex z) {
    work_[2 * k] = z.re;
    work_[2 * k + 1] = z.im;
  }

  /// Clockwise.
  [[nodiscard]] Complex turned(Complex z, std::uint32_t angle) const {
    const std::int32_t re = frames_.cosine(angle);
    const std::int32_t im = frames_.cosine(angle + size_ / 4);
    return {(z.re * re - z.im * im) >> Frames::cosine_bits,
            (z.im * re + z.re * im) >> Frames::cosine_bits};
  }

  void butterfly(std::uint32_t k, std::uint32_t quarter, std::uint32_t angle) {
    const Complex a = at(k);
    const Complex b = turned(at(k + quarter), 2 * angle);
    const Complex c = turned(at(k + 2 * quarter), angle);
    const Complex d = turned(at(k + 3 * quarter), 3 * angle);
    const Complex across{c.im - d.im, d.re - c.re};
    put(k, a + b + (c + d));
    put(k + quarter, a - b + across);
    put(k + 2 * quarter, a + b - (c + d));
    put(k + 3 * quarter, a - b - across);
  }

  const Frames& frames_;
  std::uint32_t size_;
  std::uint32_t points_;
  std::int32_t* work_;
};

void measure_run(const Frames::Shape& shape, const std::int16_t* sample, std::int32_t* levels) {
  std::int32_t sum = 0;
  std::uint32_t slopes = 0;
  std::int32_t before = *sample;
  for (std::uint32_t i = 0; i < shape.size(); ++i) {
    const std::int32_t now = sample[std::size_t{i} * shape.channels];
    sum += now;
    slopes += static_cast<std::uint32_t>(now > before ? now - before : before - now);
    before = now;
  }
  levels[0] = sum >> shape.size_bits;
  levels[1] = detail::log_energy(slopes);
}

}  // namespace

std::uint8_t Frames::Scale::code_of(std::int32_t level) const {
  return static_cast<std::uint8_t>(std::clamp<std::int32_t>((level - floor) >> shift, 0, 255));
}

std::int32_t Frames::cosine(std::uint32_t angle) const {
  return cosines[angle << (max_size_bits - shape.size_bits)];
}

std::uint32_t Frames::reciprocal(std::size_t edge) const {
  return (1U << 15) / (std::uint32_t{edges[edge + 1]} - edges[edge]);
}

void Frames::measure(std::span<const std::int16_t> samples, std::span<std::int32_t> work,
                     std::span<std::int32_t> levels) const {
  require(samples.size() >= std::size_t{shape.channels} * shape.span() &&
          work.size() >= shape.work_words() && levels.size() == shape.codes());
  for (std::size_t c = 0; c < shape.channels; ++c) {
    if (shape.bands == 0) {
      measure_run(shape, &samples[c], &levels[2 * c]);
      continue;
    }
    Spectrum spectrum(*this, work.data());
    const unsigned shift = spectrum.load(&samples[c]);
    spectrum.transform();
    spectrum.take_magnitudes();
    spectrum.add_bands(shift, &levels[c * shape.bands]);
  }
}

void Frames::code(std::span<const std::int32_t> levels, std::span<std::uint8_t> codes) const {
  std::size_t i = 0;
  for (const Scale& scale : scales) {
    for (const std::size_t end = i + shape.codes_per_scale(); i < end; ++i)
      codes[i] = scale.code_of(levels[i]);
  }
}

}  // namespace polycirc
