#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <span>

#include "engine/image.hpp"
#include "engine/instruction.hpp"

// An assembler, in which a statement such as `x = y + 4` or `x = half(pointer, 2)` writes one
// instruction. Every loop states how often it can turn, so the program counts its own worst clocks.

namespace polycirc::engine {

class Program;
class Register;

/// Of a byte.
using Address = std::int32_t;

/// A register, or a constant of any size. Register 0 is always zero.
struct Operand {
  Operand(const Register& named);
  Operand(std::integral auto number) : constant(static_cast<std::int32_t>(number)) {}

  std::optional<std::uint8_t> index = {};
  std::int32_t constant = 0;
};

/// One operation. Those that load are also the places that `Program::store` takes.
struct Expression {
  Op op;
  Operand a;
  Operand b;
};

struct Condition {
  Op op;
  Operand a;
  Operand b;

  Condition operator!() const { return {static_cast<Op>(static_cast<unsigned>(op) ^ 1), a, b}; }
};

// clang-format off
inline Expression operator+(Operand a, Operand b) { return {Op::add, a, b}; }
inline Expression operator-(Operand a, Operand b) { return {Op::subtract, a, b}; }
inline Expression operator*(Operand a, Operand b) { return {Op::multiply, a, b}; }
inline Expression operator&(Operand a, Operand b) { return {Op::bit_and, a, b}; }
inline Expression operator^(Operand a, Operand b) { return {Op::bit_xor, a, b}; }
inline Expression operator>>(Operand a, Operand b) { return {Op::shift_right, a, b}; }
inline Expression less(Operand a, Operand b) { return {Op::less, a, b}; }
inline Expression least(Operand a, Operand b) { return {Op::min, a, b}; }
inline Expression most(Operand a, Operand b) { return {Op::max, a, b}; }
/// A byte has no sign, and a half has one.
inline Expression byte(Operand base, Address offset = 0) { return {Op::load_byte, base, offset}; }
inline Expression half(Operand base, Address offset = 0) { return {Op::load_half, base, offset}; }
inline Expression word(Operand base, Address offset = 0) { return {Op::load_word, base, offset}; }

inline Condition operator==(Operand a, Operand b) { return {Op::if_equal, a, b}; }
inline Condition operator!=(Operand a, Operand b) { return {Op::if_unequal, a, b}; }
inline Condition operator<(Operand a, Operand b) { return {Op::if_less, a, b}; }
inline Condition operator>=(Operand a, Operand b) { return {Op::if_not_less, a, b}; }
inline Condition operator>(Operand a, Operand b) { return {Op::if_less, b, a}; }
// clang-format on

/// One of the engine's registers, for as long as this lives.
class Register {
 public:
  explicit Register(Program& program);
  Register(Program& program, const Expression& value) : Register(program) { *this = value; }
  Register(Program& program, Operand value) : Register(program) { *this = value; }
  Register(const Register&) = delete;
  ~Register();

  Register& operator=(const Expression& value);
  Register& operator=(Operand value);
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it writes an instruction
  Register& operator=(const Register& other) { return *this = Operand(other); }
  void operator+=(Operand b) { *this = *this + b; }
  void operator-=(Operand b) { *this = *this - b; }
  void operator*=(Operand b) { *this = *this * b; }
  void operator&=(Operand b) { *this = *this & b; }
  void operator^=(Operand b) { *this = *this ^ b; }
  void operator>>=(Operand b) { *this = *this >> b; }

  [[nodiscard]] Program& program() const { return program_; }
  [[nodiscard]] std::uint8_t index() const { return index_; }

 private:
  Program& program_;
  std::uint8_t index_;
};

struct Label {
  std::size_t number;
};

class Program {
 public:
  using Body = std::function<void()>;

  Program();

  // ---- Memory. Everything starts at a multiple of 4. ----

  template <std::integral T>
  Address constants(const std::vector<T>& values) {
    return add_data(std::as_bytes(std::span(values)));
  }
  /// It is junk until `clear_state`.
  Address state(std::uint64_t bytes);
  /// Of all that has been taken so far.
  void clear_state();

  // ---- Instructions that write no register, or that take more than two operands. ----

  void store(const Expression& place, Operand value);
  /// The sum of the products of the nibbles in so many words at each address.
  void dot(Register& sum, Operand first, const Register& second, std::uint32_t words);
  /// The low half is the next value of the stream, and the sign says that it ends a recording.
  void take(Register& value);
  void give(Operand number, bool is_answer, bool is_last);

  // ---- Control ----

  Label label();
  void bind(Label label);
  void jump(Label label) { jump_if(Operand(0) == 0, label); }
  void jump_if(const Condition& condition, Label label);
  /// The same, out of a loop. So it is seldom taken, and counts as if it never were.
  void leave_if(const Condition& condition, Label label);
  void when(const Condition& condition, const Body& body);
  /// Runs the body again while the condition that it returns holds: at most so many `turns` in all,
  /// as a mean over the times that the loop is reached.
  void loop(double turns, const std::function<Condition()>& body);
  void repeat(std::uint32_t times, const Body& body);
  /// The same, and after each turn the pointer moves on by `step` bytes.
  void walk(Register& pointer, std::uint32_t step, std::uint32_t times, const Body& body);
  /// For a body that runs in at most that share of the times that it could.
  void sometimes(double share, const Body& body);

  /// A bound on the clocks of all that has been written, if each statement outside a loop runs
  /// once.
  [[nodiscard]] double clocks() const { return clocks_; }
  [[nodiscard]] Image image() const;

 private:
  friend class Register;

  /// It holds constants that are too large for their instruction.
  static constexpr std::uint8_t spare = register_count - 1;

  void add(const Instruction& instruction);
  void assign(std::uint8_t d, Expression value);
  void assign(std::uint8_t d, std::int32_t constant);
  std::uint8_t in_register(Operand operand);
  /// The same place, as a register and an offset of 16 bits.
  std::pair<std::uint8_t, std::uint16_t> reach(const Expression& place);
  Address add_data(std::span<const std::byte> bytes);

  std::vector<Instruction> code_;
  std::vector<std::size_t> labels_;
  /// The instruction and the label of each branch.
  std::vector<std::pair<std::size_t, Label>> branches_;
  std::vector<std::uint32_t> data_;
  std::uint32_t state_bytes_ = 0;
  /// A bit for each register.
  std::uint32_t in_use_ = 1U | 1U << spare;
  double turns_ = 1;
  double clocks_ = 0;
};

}  // namespace polycirc::engine
