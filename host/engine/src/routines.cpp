#include "engine/routines.hpp"

#include <utility>

namespace polycirc::engine {

void copy(Program& p, Operand to, Operand from, std::uint32_t bytes, bool is_aligned) {
  if (bytes == 0) return;
  const std::uint32_t step = is_aligned && bytes % 4 == 0 ? 4 : 2;
  const auto place = step == 4 ? word : half;
  Register source(p, from);
  // Between two fixed places, one pointer will do.
  const bool are_fixed =
      !to.index && !from.index && std::in_range<std::int16_t>(to.constant - from.constant);
  std::optional<Register> target;
  if (!are_fixed) target.emplace(p, to);
  p.walk(source, step, bytes / step, [&] {
    const Register value(p, place(source, 0));
    p.store(target ? place(*target, 0) : place(source, to.constant - from.constant), value);
    if (target) *target += step;
  });
}

Ring::Ring(Program& p, std::uint32_t slot_bytes, std::uint32_t slots)
    : p_(p),
      slot_bytes_(slot_bytes),
      slots_(slots),
      offset_(p.state(4)),
      first_(p.state(std::uint64_t{slot_bytes} * slots)) {}

void Ring::find_oldest(Register& slot) const {
  slot = word(offset_);
  slot += first_;
}

void Ring::advance() const {
  Register offset(p_, word(offset_));
  offset += slot_bytes_;
  p_.when(offset == slot_bytes_ * slots_, [&] { offset = 0; });
  p_.store(word(offset_), offset);
}

void make_absolute(Register& x) {
  const Register negated(x.program(), 0 - x);
  x = most(x, negated);
}

/// The quotient's bits come in at the bottom of x as its own leave at the top.
void divide(Register& x, Operand divisor) {
  Program& p = x.program();
  const Register by(p, divisor);
  Register remainder(p, 0);
  p.repeat(32, [&] {
    const Register top_bit(p, less(x, 0));
    x += x;
    remainder += remainder;
    remainder += top_bit;
    p.when(remainder >= by, [&] {
      remainder -= by;
      x += 1;
    });
  });
}

/// It first brings the top bit to place 30.
void add_log(Register& level, Register& x) {
  Program& p = x.program();
  Register t(p, x & 1);
  x -= t;
  x += 1;
  level += 29 * 256;
  for (const int places : {16, 8, 4, 2, 1}) {
    t = x >> (31 - places);
    p.when(t == 0, [&] {
      x *= 1 << places;
      level -= 256 * places;
    });
  }
  x >>= 22;
  level += x;
  t = 512 - x;
  x -= 256;
  t *= x;
  t *= 89;
  t >>= 16;
  level += t;
}

}  // namespace polycirc::engine
