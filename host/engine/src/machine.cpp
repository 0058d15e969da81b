#include "engine/machine.hpp"

#include <algorithm>
#include <cstring>

#include "support/error.hpp"

namespace polycirc::engine {
namespace {

constexpr std::uint8_t junk = 0xA5;

/// Sums and products wrap.
std::int32_t wrapped(std::int64_t number) {
  return static_cast<std::int32_t>(number);
}

std::size_t bytes_moved_by(Op op) {
  return std::size_t{1} << (static_cast<unsigned>(op) & 3);
}

}  // namespace

Machine::Machine(Image image, const Limits& limits)
    : code_(std::move(image.code)), memory_(limits.memory_bytes(), junk) {
  if (image.memory_bytes() > memory_.size() || code_.size() > limits.instructions())
    throw host::Failure("the image is too large for this engine.");
  std::memcpy(memory_.data(), image.data.data(), 4 * image.data.size());
  registers_.fill(junk * 0x10101);
}

std::size_t Machine::index_of(std::int32_t address) const {
  return static_cast<std::uint32_t>(address) % memory_.size();
}

std::int32_t Machine::result_of(const Instruction& instruction) const {
  const std::int64_t a = registers_[instruction.a];
  const std::int64_t b = instruction.has_constant
                             ? static_cast<std::int16_t>(instruction.constant)
                             : registers_[instruction.constant % register_count];
  switch (instruction.op) {
    case Op::add: return wrapped(a + b);
    case Op::subtract: return wrapped(a - b);
    case Op::bit_and: return wrapped(a & b);
    case Op::bit_xor: return wrapped(a ^ b);
    case Op::shift_right: return wrapped(a >> (b & 31));
    case Op::less: return a < b ? 1 : 0;
    case Op::min: return wrapped(std::min(a, b));
    case Op::max: return wrapped(std::max(a, b));
    case Op::multiply: return wrapped(a * b);
    case Op::dot: {
      std::int32_t sum = 0;
      for (std::uint32_t i = 0; i < 4 * instruction.dot_words(); ++i) {
        const int x = memory_[index_of(wrapped((a & ~3) + i))];
        const int y = memory_[index_of(wrapped((b & ~3) + i))];
        sum += x % 16 * (y % 16) + x / 16 * (y / 16);
      }
      return sum;
    }
    default: {
      const std::size_t size = bytes_moved_by(instruction.op);
      std::int32_t loaded_value = 0;
      std::memcpy(&loaded_value, &memory_[index_of(wrapped(a + b)) & ~(size - 1)], size);
      return size == 2 ? static_cast<std::int16_t>(loaded_value) : loaded_value;
    }
  }
}

Words Machine::run(const Words& values) {
  Words gave;
  for (auto value = values.begin();;) {
    const Instruction now = Instruction::of(code_.at(next_));
    if (now.op == Op::take && value == values.end()) return gave;
    ++next_;
    clocks_ += now.clocks();
    const std::int32_t a = registers_[now.a];
    std::int32_t& d = registers_[now.d];
    if (now.op >= Op::if_equal) {
      const bool holds = now.op >= Op::if_less ? a < d : a == d;
      if (holds == (now.op == Op::if_unequal || now.op == Op::if_not_less)) continue;
      next_ = now.constant;
      ++clocks_;
    } else if (now.op >= Op::store_byte) {
      const std::size_t size = bytes_moved_by(now.op);
      const std::int64_t offset = static_cast<std::int16_t>(now.constant);
      std::memcpy(&memory_[index_of(wrapped(a + offset)) & ~(size - 1)], &d, size);
    } else if (now.op == Op::take) {
      d = wrapped(value->value | (value->tag == Tag::last_value ? 1U << 31 : 0));
      ++value;
    } else if (now.op == Op::give) {
      gave.push_back(
          given(static_cast<std::uint16_t>(a), (now.constant & 2) != 0, (now.constant & 1) != 0));
    } else {
      d = result_of(now);
    }
  }
}

}  // namespace polycirc::engine
