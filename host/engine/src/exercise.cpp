#include "engine/exercise.hpp"

#include <deque>

#include "engine/program.hpp"
#include "polycirc/random.hpp"

namespace polycirc::engine {
namespace {

class Exercise {
 public:
  Exercise(const Limits& limits, std::uint64_t seed) : limits_(limits), random_(seed) {
    // Products of all ones and of zeros, and sums that overflow, are as likely as any.
    std::vector<std::int32_t> numbers = {0, -1, 1, 0x7FFF'FFFF, -0x7FFF'FFFF - 1, 0xFFFF, 0x8000};
    while (numbers.size() < table_words) numbers.push_back(static_cast<int>(random_.next()));
    p_.constants(numbers);
    while (registers_.size() < register_count - 4) registers_.emplace_back(p_, 0);
  }

  Image write() {
    const Label start = p_.label();
    p_.bind(start);
    p_.take(any());
    try_address_lines();
    try_comparisons();
    // No step has so many instructions.
    while (p_.image().code.size() + 40 < limits_.instructions()) {
      for (int i = 0; i < 2; ++i) step();
    }
    p_.jump(start);
    return p_.image();
  }

 private:
  static constexpr std::uint32_t table_words = 64;

  Register& any() { return registers_[random_.below(register_count - 4)]; }
  Operand any_operand() {
    if (random_.below(3) > 0) return any();
    return static_cast<std::int16_t>(random_.next());
  }
  Op any_of(Op first, Op last) {
    const auto lowest = static_cast<std::uint32_t>(first);
    return static_cast<Op>(lowest + random_.below(static_cast<std::uint32_t>(last) - lowest + 1));
  }

  /// It gives both halves, so no wrong bit can hide.
  void show(const Register& result) {
    p_.give(result, random_.below(2) == 0, false);
    p_.give(Register(p_, result >> 16), false, random_.below(2) == 0);
  }

  /// Each address has one bit more than the table's. A line that is stuck makes two of them one.
  void try_address_lines() {
    const auto each = [&](const std::function<void(Register&)>& visit) {
      Register at(p_, 4 * table_words);
      p_.loop(limits_.data_bits, [&] {
        visit(at);
        at += at;
        return at != limits_.memory_bytes();
      });
    };
    each([&](Register& at) { p_.store(word(at), Register(p_, at * -12'345)); });
    each([&](Register& at) {
      Register& result = registers_[0];
      show(result = word(at));
      p_.dot(result, 0, at, 1);
      show(result);
      p_.dot(result, at, Register(p_, 4), 1);
      show(result);
    });
  }

  /// Random numbers seldom differ in just one bit.
  void try_comparisons() {
    Register& bit = registers_[1] = 1;
    Register& left = registers_[2] = 32;
    p_.loop(32, [&] {
      Register& result = registers_[0];
      result = 0;
      p_.when(bit == 0, [&] { result += 1; });
      p_.when(bit > 0, [&] { result += 2; });
      p_.give(result, false, false);
      bit += bit;
      left -= 1;
      return left != 0;
    });
  }

  void step() {
    Register& d = any();
    const Register& a = any();
    const Operand b = any_operand();
    // Results soon shrink to a few bits unless they start from the table again.
    if (random_.below(2) == 0) any() = word(4 * random_.below(table_words));
    switch (random_.below(8)) {
      case 0: d = a * b; break;
      case 1: {
        const Register first(p_, a & (2 * table_words - 1));
        d &= 2 * table_words - 1;
        p_.dot(d, first, d, 1 + random_.below(table_words / 2));
        break;
      }
      case 2: {
        const Register at(p_, a & (2 * table_words - 1));
        const auto offset = static_cast<Address>(table_words + random_.below(table_words));
        p_.store({any_of(Op::load_byte, Op::load_word), at, offset}, d);
        d = Expression{any_of(Op::load_byte, Op::load_word), at, offset ^ 1};
        break;
      }
      case 3:
        p_.when({any_of(Op::if_equal, Op::if_not_less), a, random_.below(4) == 0 ? a : any()},
                [&] { d ^= 0x5A5A; });
        break;
      default: d = Expression{any_of(Op::add, Op::max), a, b};
    }
    show(d);
  }

  Limits limits_;
  Random random_;
  Program p_;
  std::deque<Register> registers_;
};

}  // namespace

Image random_exercise(const Limits& limits, std::uint64_t seed) {
  return Exercise(limits, seed).write();
}

Image echo(const SensorSettings& sensor) {
  Program p;
  const Label start = p.label();
  p.bind(start);
  Register value(p);
  p.take(value);
  p.give(value, true, false);
  p.give(Register(p, less(value, 0)), false, true);
  p.jump(start);
  Image image = p.image();
  image.sensor = sensor;
  return image;
}

}  // namespace polycirc::engine
