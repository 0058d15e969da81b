// Frames on the engine. It follows core/src/signal/frames.cpp step by step, with each table of
// angles laid out in the order in which it is read.

#include "frames.hpp"

namespace polycirc::host {
namespace {

using engine::Address;
using engine::half;
using engine::Register;
using engine::word;

class FrameWriter {
 public:
  FrameWriter(EngineSource& source, const Frames& frames)
      : source_(source), p_(source.p), frames_(frames), shape_(frames.shape) {}

  /// Of the samples that end with the window.
  void write() {
    std::vector<std::int32_t> scales;
    for (const auto& [floor, shift] : frames_.scales)
      scales.insert(scales.end(), {floor, static_cast<std::int32_t>(shift)});
    scales.resize(2 * shape_.codes() / shape_.codes_per_scale());
    scale_ = p_.constants(scales);
    code_ = source_.codes.at;
    work_ = p_.state(std::uint64_t{4} * shape_.work_words());
    source_.samples += (shape_.window - shape_.span()) * sample_bytes();
    p_.walk(source_.samples, 2, shape_.channels, [&] {
      if (shape_.bands == 0) return measure_run();
      Register shift(p_);
      load(shift);
      transform(shift);
      take_magnitudes();
      add_bands(shift);
      scale_ += 8;
    });
  }

 private:
  struct Point {
    explicit Point(engine::Program& p) : re(p), im(p) {}
    Register re;
    Register im;
  };

  [[nodiscard]] std::uint32_t sample_bytes() const { return 2 * shape_.channels; }
  [[nodiscard]] std::uint32_t points() const { return shape_.size() / 2; }

  void put_code(Register& level) {
    Register field(p_, word(scale_));
    level -= field;
    field = word(scale_, 4);
    level >>= field;
    level = most(level, 0);
    level = least(level, 255);
    p_.store(engine::byte(code_), level);
    code_ += 1;
  }

  void measure_run() {
    Register at(p_, source_.samples);
    Register before(p_, half(at));
    Register sum(p_, 0);
    Register slopes(p_, 0);
    p_.walk(at, sample_bytes(), shape_.size(), [&] {
      const Register now(p_, half(at));
      sum += now;
      before -= now;
      make_absolute(before);
      slopes += before;
      before = now;
    });
    sum >>= shape_.size_bits;
    put_code(sum);
    scale_ += 8;
    sum = 0;
    add_log(sum, slopes);
    put_code(sum);
    scale_ += 8;
  }

  /// One short of the absolute value, if it is negative.
  void make_size(Register& x) { x ^= Register(p_, x >> 31); }

  void load_value(Register& value, const Register& at, std::uint32_t index) {
    for (std::uint32_t k = 0; k < shape_.decimation; ++k) {
      const auto offset = static_cast<Address>((index * shape_.decimation + k) * sample_bytes());
      if (k == 0) value = half(at, offset);
      if (k > 0) value += Register(p_, half(at, offset));
    }
  }

  /// Windows the differences into their bit-reversed places, and finds the shift that they need.
  void load(Register& shift) {
    std::vector<std::int16_t> steps;  // for each point: the window's two values, and its place
    for (std::uint32_t k = 0; k < points(); ++k) {
      for (const std::uint32_t i : {2 * k, 2 * k + 1})
        steps.push_back(static_cast<std::int16_t>((1 << Frames::cosine_bits) - frames_.cosine(i)));
      steps.push_back(static_cast<std::int16_t>(8 * engine::reversed(k, shape_.size_bits - 1)));
    }
    Register step(p_, p_.constants(steps));
    Register at(p_, source_.samples);
    Register total(p_, shape_.size());
    Register even(p_);
    Register odd(p_);
    load_value(odd, at, 0);
    p_.walk(step, 6, points(), [&] {
      const Register place(p_, half(step, 4));
      for (const Address part : {0, 1}) {
        Register& now = part == 0 ? even : odd;
        load_value(now, at, static_cast<std::uint32_t>(part));
        Register value(p_, now - (part == 0 ? odd : even));
        value *= Register(p_, half(step, 2 * part));
        p_.store(word(place, work_ + 4 * part), value);
        make_size(value);
        value >>= 10;
        total += value;
      }
      at += 2 * shape_.decimation * sample_bytes();
    });
    total += Register(p_, total >> 3);
    total >>= Frames::sum_bits - 11;
    shift = -1;
    p_.loop(24, [&] {
      shift += 1;
      total >>= 1;
      return total != 0;
    });
  }

  void get(Point& z, const Register& at, std::uint32_t point, const Register* shift = nullptr) {
    z.re = word(at, static_cast<Address>(8 * point));
    z.im = word(at, static_cast<Address>(8 * point + 4));
    if (shift == nullptr) return;
    z.re >>= *shift;
    z.im >>= *shift;
  }

  void put(const Register& at, std::uint32_t point, const engine::Expression& re,
           const engine::Expression& im) {
    p_.store(word(at, static_cast<Address>(8 * point)), Register(p_, re));
    p_.store(word(at, static_cast<Address>(8 * point + 4)), Register(p_, im));
  }

  void add_angle(std::vector<std::int16_t>& angles, std::uint32_t angle) const {
    for (const std::uint32_t each : {angle, angle + shape_.size() / 4})
      angles.push_back(static_cast<std::int16_t>(frames_.cosine(each)));
  }

  void get_angle(Point& by, const Register& angles, Address index) {
    by.re = half(angles, 4 * index);
    by.im = half(angles, 4 * index + 2);
  }

  void turn(Point& z, const Point& by) {
    const Register re_im(p_, z.re * by.im);
    const Register im_im(p_, z.im * by.im);
    z.re *= by.re;
    z.re -= im_im;
    z.re >>= Frames::cosine_bits;
    z.im *= by.re;
    z.im += re_im;
    z.im >>= Frames::cosine_bits;
  }

  /// They become their sum, and their difference comes to `difference`.
  static void join(Point& a, const Point& b, Point& difference) {
    difference.re = a.re - b.re;
    difference.im = a.im - b.im;
    a.re += b.re;
    a.im += b.im;
  }

  /// The first pass has a shift, and turns nothing. The others have three turns.
  void butterfly(const Register& at, std::uint32_t quarter, const Register* shift,
                 const std::array<Point, 3>* turns) {
    Point a(p_);
    Point c(p_);
    Point other(p_);
    Point a_less_b(p_);
    Point c_less_d(p_);
    const auto fetch = [&](Point& z, std::uint32_t index, std::size_t times_the_angle) {
      get(z, at, index * quarter, shift);
      if (turns != nullptr && index > 0) turn(z, (*turns)[times_the_angle - 1]);
    };
    fetch(a, 0, 0);
    fetch(other, 1, 2);
    join(a, other, a_less_b);
    fetch(c, 2, 1);
    fetch(other, 3, 3);
    join(c, other, c_less_d);
    put(at, 0, a.re + c.re, a.im + c.im);
    put(at, quarter, a_less_b.re + c_less_d.im, a_less_b.im - c_less_d.re);
    put(at, 2 * quarter, a.re - c.re, a.im - c.im);
    put(at, 3 * quarter, a_less_b.re - c_less_d.im, a_less_b.im + c_less_d.re);
  }

  void transform(const Register& shift) {
    const std::uint32_t radix = shape_.size_bits % 2 == 0 ? 2 : 4;
    Register at(p_, work_);
    p_.walk(at, 8 * radix, points() / radix, [&] {
      if (radix == 4) return butterfly(at, 1, &shift, nullptr);
      Point a(p_);
      Point b(p_);
      get(a, at, 0, &shift);
      get(b, at, 1, &shift);
      put(at, 0, a.re + b.re, a.im + b.im);
      put(at, 1, a.re - b.re, a.im - b.im);
    });
    for (std::uint32_t quarter = radix; quarter < points(); quarter *= 4) {
      std::vector<std::int16_t> table;
      for (std::uint32_t k = 0; k < quarter; ++k) {
        for (const std::uint32_t times : {1U, 2U, 3U})
          add_angle(table, times * k * shape_.size() / (4 * quarter));
      }
      Register angles(p_, p_.constants(table));
      at = work_;
      p_.walk(angles, 12, quarter, [&] {
        std::array<Point, 3> turns = {Point(p_), Point(p_), Point(p_)};
        for (Address i = 0; Point & by : turns) get_angle(by, angles, i++);
        p_.walk(at, 32 * quarter, points() / (4 * quarter),
                [&] { butterfly(at, quarter, nullptr, &turns); });
        at -= 8 * (points() - 1);
      });
    }
  }

  void put_magnitude(const Register& at, Point& z) {
    make_size(z.re);
    make_size(z.im);
    const Register high(p_, most(z.re, z.im));
    z.im = least(z.re, z.im);
    z.im >>= 1;
    z.re = high >> 3;
    z.re = high - z.re;
    z.re += z.im;
    p_.store(word(at), Register(p_, most(high, z.re)));
  }

  void take_magnitudes() {
    std::vector<std::int16_t> table;
    for (std::uint32_t k = 1; k <= points() / 2; ++k) add_angle(table, k);
    Register angles(p_, p_.constants(table));
    Register up(p_, work_ + 8);
    Register down(p_, work_ + 8 * static_cast<Address>(points() - 1));
    p_.walk(up, 8, points() / 2, [&] {
      Point even(p_);
      Point high(p_);
      Point odd(p_);
      get(even, up, 0);
      get(high, down, 0);
      odd.re = even.im + high.im;
      odd.im = high.re - even.re;
      even.re += high.re;
      even.im -= high.im;
      get_angle(high, angles, 0);
      turn(odd, high);
      join(even, odd, high);
      put_magnitude(up, even);
      put_magnitude(down, high);
      down -= 8;
      angles += 4;
    });
  }

  void add_bands(const Register& shift) {
    // For each edge after the first: the place of its bin, and a reciprocal.
    const auto place_of = [&](std::size_t e) { return work_ + 8 * frames_.edges[e]; };
    std::vector<std::int32_t> table;
    for (std::size_t e = 1; e < frames_.edges.size(); ++e)
      table.insert(table.end(), {place_of(e), static_cast<int>(frames_.reciprocal(e - 1))});
    const std::uint32_t gaps = shape_.bands + 1;
    table.resize(std::size_t{2} * gaps);
    Register edge(p_, p_.constants(table));
    const Register first_edge(p_, edge);
    Register bin(p_, frames_.edges.empty() ? work_ : place_of(0));
    Register rising(p_);
    p_.walk(edge, 8, gaps, [&] {
      Register sum(p_, 0);
      Register falling(p_, 0);
      Register t(p_, word(edge));
      p_.loop(static_cast<double>(points()) / gaps, [&] {
        falling += sum;
        bin += 8;
        sum += Register(p_, word(bin));
        return bin != t;
      });
      // The whole product would need 48 bits, so it is made in two parts.
      t = word(edge, 4);
      Register low(p_, falling & 0x7FFF);
      low *= t;
      low >>= 15;
      falling >>= 15;
      falling &= 0x1'FFFF;
      falling *= t;
      falling += low;
      p_.when(edge != first_edge, [&] {
        rising += falling;
        t = shift * 256;
        add_log(t, rising);
        put_code(t);
      });
      rising = sum - falling;
    });
  }

  EngineSource& source_;
  engine::Program& p_;
  const Frames& frames_;
  const Frames::Shape& shape_;
  /// Where the next code's scale is, and where the code goes.
  Register scale_{p_};
  Register code_{p_};
  Address work_ = 0;
};

/// Points the samples at a window of the gate's blocks.
void gather_blocks(EngineSource& source, const Frames::Shape& shape) {
  if (shape.window == shape.hop) return;
  const std::uint32_t block = 2 * shape.hop * shape.channels;
  const std::uint32_t kept = 2 * shape.window * shape.channels - block;
  const Address first = source.p.state(kept + block);
  const bool is_aligned = block % 4 == 0;
  copy(source.p, first, first + static_cast<Address>(block), kept, is_aligned);
  copy(source.p, first + static_cast<Address>(kept), source.samples, block, is_aligned);
  source.every(shape.window / shape.hop, 1);
  source.samples = first;
}

/// It counts up to the limit, and from then on goes to the label.
void count_up_to(engine::Program& p, std::uint32_t limit, engine::Label at_limit) {
  const Address kept = p.state(4);
  Register count(p, word(kept));
  p.jump_if(count == limit, at_limit);
  count += 1;
  p.store(word(kept), count);
}

}  // namespace

void write_engine_frames(EngineSource& source, const Frames& frames, bool is_gated) {
  engine::Program& p = source.p;
  const Frames::Shape& shape = frames.shape;
  is_gated ? gather_blocks(source, shape) : source.gather(shape.window, shape.hop);
  if (shape.capacity > 0) count_up_to(p, shape.frames_in(shape.capacity), source.next);
  source.replace_codes(shape.codes(), 255);
  FrameWriter(source, frames).write();
  if (shape.capacity == 0) return;

  const engine::Label made = p.label();
  p.jump(made);
  source.slow_by(1);
  source.tail = std::uint64_t{shape.tail} * shape.hop;
  source.claim_ending();
  count_up_to(p, shape.tail, source.ending);
  Register at(p, source.codes.at);
  p.walk(at, 4, (shape.codes() + 3) / 4, [&] { p.store(word(at), 0); });
  p.bind(made);
}

}  // namespace polycirc::host
