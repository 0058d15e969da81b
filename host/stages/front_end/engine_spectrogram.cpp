// The front end's spectrogram on the engine. It follows core/src/signal/spectrogram.cpp, whose
// numbers of 64 bits are made here from parts that fit in 32.

#include "engine_spectrogram.hpp"

namespace polycirc::host {
namespace {

class SpectrogramProgram {
 public:
  SpectrogramProgram(EngineSource& source, const Spectrogram& shape)
      : source_(source), p_(source.p), shape_(shape), size_(shape.frame_size()) {}

  void write(const engine::Expression& channel, engine::Address grid) {
    const std::uint32_t sample_bytes = source_.framing.sample_bytes();
    const std::uint32_t steps = std::max(shape_.frames, 2U) - 1;
    Register start(p_, channel);
    start += source_.recording.at;
    Register spare(
        p_, source_.recording.samples.value_or(engine::Operand(source_.framing.capacity) + 0));
    Register last(p_, spare - 1);
    last *= sample_bytes;
    last += start;

    // Each frame starts a whole step after the last, and a sample more when the remainders add up.
    spare -= size_;
    spare = most(spare, 0);
    Register step(p_, spare);
    divide(step, steps);
    spare -= Register(p_, step * steps);
    step *= sample_bytes;
    Register remainder(p_, 0);
    Register level(p_, grid);
    p_.repeat(shape_.frames, [&] {
      load(start, last);
      transform();
      add_bands(level);
      start += step;
      remainder += spare;
      p_.when(remainder >= steps, [&] {
        remainder -= steps;
        start += sample_bytes;
      });
    });
  }

 private:
  using Register = engine::Register;

  void load(const Register& start, const Register& last) {
    std::vector<std::int32_t> table;  // for each sample: the window's value, and its place
    for (std::uint32_t i = 0; i < size_; ++i) {
      table.push_back((32768 - shape_.cosine(i)) >> 1);
      table.push_back(frame_ +
                      4 * static_cast<std::int32_t>(engine::reversed(i, shape_.frame_bits)));
    }
    Register at(p_, start);
    const auto take = [&](Register& value) {
      at = least(at, last);
      value = engine::half(at);
      at += source_.framing.sample_bytes();
    };
    Register value(p_);
    Register mean(p_, 0);
    p_.repeat(size_, [&] {
      take(value);
      mean += value;
    });
    mean >>= shape_.frame_bits;
    at = start;
    Register entry(p_, p_.constants(table));
    p_.walk(entry, 8, size_, [&] {
      take(value);
      value -= mean;
      value *= Register(p_, engine::word(entry));
      value >>= shape_.frame_bits + 1;
      p_.store(engine::word(Register(p_, engine::word(entry, 4))), value);
    });
  }

  void butterfly(const Register& even, std::uint32_t half, const Register& turned) {
    const Register value(p_, engine::word(even));
    p_.store(engine::word(even, static_cast<engine::Address>(4 * half)),
             Register(p_, value - turned));
    p_.store(engine::word(even), Register(p_, value + turned));
  }

  /// A number, as its low 15 bits and the rest.
  struct Split {
    Split(engine::Program& p, const engine::Expression& value)
        : high(p, value), low(p, high & 0x7FFF) {
      high >>= 15;
    }
    Register high;
    Register low;
  };

  /// `(a x + b y) >> 15`, or with the other sign.
  void turn(Register& result, const Register& a, const Split& x, engine::Op sign, const Register& b,
            const Split& y) {
    result = a * x.low;
    result = engine::Expression{sign, result, Register(p_, b * y.low)};
    result >>= 15;
    result += Register(p_, a * x.high);
    result = engine::Expression{sign, result, Register(p_, b * y.high)};
  }

  void transform() {
    for (std::uint32_t half = 1; half < size_; half *= 2) {
      const std::uint32_t groups = size_ / (2 * half);
      const auto odd = static_cast<engine::Address>(4 * half);
      for (std::uint32_t k = 0; k < half; k += std::max(half / 2, 1U)) {
        Register even(p_, frame_ + static_cast<engine::Address>(4 * k));
        p_.walk(even, 8 * half, groups,
                [&] { butterfly(even, half, Register(p_, engine::word(even, odd))); });
      }
      if (half < 4) continue;

      std::vector<std::int32_t> table;
      for (std::uint32_t k = 1; k < half / 2; ++k)
        table.insert(table.end(),
                     {shape_.sines[std::size_t{k} * groups], shape_.cosine(k * groups)});
      Register angle(p_, p_.constants(table));
      Register up(p_, frame_ + 4);
      Register down(p_, frame_ + odd - 4);
      p_.walk(angle, 8, half / 2 - 1, [&] {
        const Register sine(p_, engine::word(angle));
        const Register cosine(p_, engine::word(angle, 4));
        p_.walk(up, 8 * half, groups, [&] {
          const Split low(p_, engine::word(up, odd));
          const Split high(p_, engine::word(down, odd));
          Register turned(p_);
          turn(turned, cosine, low, engine::Op::add, sine, high);
          butterfly(up, half, turned);
          turn(turned, sine, low, engine::Op::subtract, cosine, high);
          butterfly(down, half, turned);
          down += 8 * half;
        });
        up -= 4 * size_ - 4;
        down -= 4 * size_ + 4;
      });
    }
  }

  /// An energy, from its low end. The first two have 14 bits each.
  using Limbs = std::array<Register, 3>;

  void carry(Limbs& limbs) {
    for (std::size_t i = 0; i < 2; ++i) {
      limbs[i + 1] += Register(p_, limbs[i] >> 14);
      limbs[i] &= 0x3FFF;
    }
  }

  /// The sum of two words' squares, without its low 16 bits.
  void find_power(Limbs& power, const Register& up, const Register& down) {
    Register lowest(p_, 0);
    for (Register& limb : power) limb = 0;
    for (const Register* const at : {&up, &down}) {
      Register high(p_, engine::word(*at));
      make_absolute(high);
      const Register low(p_, high & 0x7FFF);
      high >>= 15;
      lowest += Register(p_, low * low);
      power[0] += Register(p_, high * low);
      power[1] += Register(p_, high * high);
    }
    lowest >>= 16;
    power[0] += lowest;
    carry(power);
  }

  void add_bands(Register& level) {
    std::vector<std::int32_t> ranges;  // for each band: the offsets of its first bin and its end
    std::vector<std::int16_t> weights;
    for (std::size_t band = 0; band < shape_.bands(); ++band) {
      const int low = shape_.edges[band];
      const int peak = shape_.edges[band + 1];
      const int high = shape_.edges[band + 2];
      if ((peak - low) * (high - peak) > INT16_MAX)
        throw InputError("this model's bands are too wide for the engine. Use C.");
      ranges.insert(ranges.end(), {4 * (low + 1), frame_ + 4 * high});
      for (int bin = low + 1; bin < high; ++bin) {
        weights.push_back(static_cast<std::int16_t>(bin < peak ? (bin - low) * (high - peak)
                                                               : (high - bin) * (peak - low)));
      }
    }
    Register range(p_, p_.constants(ranges));
    Register weight(p_, p_.constants(weights));
    p_.walk(range, 8, shape_.bands(), [&] {
      Limbs energy = {Register(p_, 0), Register(p_, 0), Register(p_, 0)};
      Register up(p_, engine::word(range));
      Register down(p_, frame_ + static_cast<engine::Address>(4 * size_) - up);
      up += frame_;
      const Register end(p_, engine::word(range, 4));
      p_.loop(static_cast<double>(weights.size()) / shape_.bands(), [&] {
        Limbs power = {Register(p_), Register(p_), Register(p_)};
        find_power(power, up, down);
        const Register factor(p_, engine::half(weight));
        for (std::size_t i = 0; i < power.size(); ++i) {
          power[i] *= factor;
          energy[i] += power[i];
        }
        carry(energy);
        weight += 2;
        up += 4;
        down -= 4;
        return up != end;
      });
      // A logarithm needs only the top ten bits.
      Register log(p_, 28 * 256);
      for (const std::size_t lower : {1U, 0U}) {
        p_.when(energy[2] < 512, [&] {
          energy[2] *= 1 << 14;
          energy[2] += energy[lower];
          log -= 14 * 256;
        });
      }
      add_log(log, energy[2]);
      p_.store(engine::half(level), log);
      level += 2;
    });
  }

  EngineSource& source_;
  engine::Program& p_;
  const Spectrogram& shape_;
  std::uint32_t size_;
  engine::Address frame_ = p_.state(std::uint64_t{4} * size_);
};

}  // namespace

void write_engine_spectrogram(EngineSource& source, const Spectrogram& shape,
                              const engine::Expression& channel, engine::Address grid) {
  if (std::ranges::max(shape.sines) > 1 << 15)
    throw InputError(
        "this model's sines are over 1, which the engine has no room for. Train it again.");
  SpectrogramProgram(source, shape).write(channel, grid);
}

}  // namespace polycirc::host
