#include "engine/program.hpp"

#include <bit>
#include <cstring>
#include <utility>

#include "polycirc/require.hpp"
#include "support/error.hpp"

namespace polycirc::engine {
namespace {

bool is_short(std::int64_t number) {
  return std::in_range<std::int16_t>(number);
}

std::uint16_t low_half(std::int32_t number) {
  return static_cast<std::uint16_t>(number);
}

}  // namespace

Operand::Operand(const Register& named) : index(named.index()) {}

Register::Register(Program& program)
    : program_(program), index_(static_cast<std::uint8_t>(std::countr_one(program.in_use_))) {
  require(index_ < register_count);
  program_.in_use_ |= 1U << index_;
}

Register::~Register() {
  program_.in_use_ &= ~(1U << index_);
}

Register& Register::operator=(const Expression& value) {
  program_.assign(index_, value);
  return *this;
}

Register& Register::operator=(Operand value) {
  if (value.index) return *this = value + 0;
  program_.assign(index_, value.constant);
  return *this;
}

Program::Program() {
  add({.op = Op::bit_and, .has_constant = true});
}

void Program::add(const Instruction& instruction) {
  code_.push_back(instruction);
  clocks_ += turns_ * instruction.clocks();
}

void Program::assign(std::uint8_t d, std::int32_t constant) {
  if (is_short(constant)) return add({Op::add, d, 0, true, low_half(constant)});
  constexpr int part_bits = 14;
  assign(d, constant >> part_bits);
  add({Op::multiply, d, d, true, 1 << part_bits});
  if (const std::int32_t rest = constant & ((1 << part_bits) - 1); rest != 0)
    add({Op::add, d, d, true, low_half(rest)});
}

std::uint8_t Program::in_register(Operand operand) {
  if (operand.index || operand.constant == 0) return operand.index.value_or(0);
  assign(spare, operand.constant);
  return spare;
}

std::pair<std::uint8_t, std::uint16_t> Program::reach(const Expression& place) {
  const std::uint8_t base = place.a.index.value_or(0);
  const std::int32_t offset = place.a.constant + place.b.constant;
  if (is_short(offset)) return {base, low_half(offset)};
  assign(spare, offset);
  if (base != 0) add({Op::add, spare, spare, false, base});
  return {spare, 0};
}

void Program::assign(std::uint8_t d, Expression value) {
  if (value.op >= Op::load_byte) {
    const auto [base, offset] = reach(value);
    return add({value.op, d, base, true, offset});
  }
  if (!value.a.index && !value.b.index) {
    assign(d, value.a.constant);
    value.a.index = d;
  }
  const std::uint8_t a = in_register(value.a);
  if (!value.b.index && is_short(value.b.constant))
    return add({value.op, d, a, true, low_half(value.b.constant)});
  add({value.op, d, a, false, in_register(value.b)});
}

Address Program::add_data(std::span<const std::byte> bytes) {
  const std::size_t first = data_.size();
  data_.resize(first + (bytes.size() + 3) / 4);
  if (!bytes.empty()) std::memcpy(&data_[first], bytes.data(), bytes.size());
  return static_cast<Address>(4 * first);
}

Address Program::state(std::uint64_t bytes) {
  if (state_bytes_ + bytes > 1U << 30)
    throw host::InputError("this model has more state than any engine. Give a shorter --window.");
  state_bytes_ += static_cast<std::uint32_t>((bytes + 3) / 4 * 4);
  return -static_cast<Address>(state_bytes_);
}

void Program::clear_state() {
  Register at(*this, -static_cast<Address>(state_bytes_));
  walk(at, 4, state_bytes_ / 4, [&] { store(word(at), 0); });
}

void Program::store(const Expression& place, Operand value) {
  if (!value.index && value.constant != 0) return store(place, Register(*this, value));
  const auto [base, offset] = reach(place);
  const auto op = static_cast<Op>(static_cast<unsigned>(place.op) + 4);
  add({op, in_register(value), base, true, offset});
}

void Program::dot(Register& sum, Operand first, const Register& second, std::uint32_t words) {
  require(words - 1 < Instruction::longest_dot);
  add({Op::dot, sum.index(), in_register(first), false,
       static_cast<std::uint16_t>((words - 1) * 32 + second.index())});
}

void Program::take(Register& value) {
  add({Op::take, value.index()});
}

void Program::give(Operand number, bool is_answer, bool is_last) {
  add({Op::give, 0, in_register(number), true, low_half((is_answer ? 2 : 0) | (is_last ? 1 : 0))});
}

Label Program::label() {
  labels_.push_back(0);
  return {labels_.size() - 1};
}

void Program::bind(Label label) {
  labels_[label.number] = code_.size();
}

void Program::jump_if(const Condition& condition, Label label) {
  const std::uint8_t a = in_register(condition.a);
  require(a != spare || condition.b.index || condition.b.constant == 0);
  const std::uint8_t b = in_register(condition.b);
  branches_.emplace_back(code_.size(), label);
  add({condition.op, b, a});
  clocks_ += turns_;
}

void Program::leave_if(const Condition& condition, Label label) {
  jump_if(condition, label);
  clocks_ -= turns_;
}

void Program::when(const Condition& condition, const Body& body) {
  const Label end = label();
  jump_if(!condition, end);
  const double if_skipped = clocks_;
  clocks_ -= turns_;
  body();
  clocks_ = std::max(clocks_, if_skipped);
  bind(end);
}

void Program::sometimes(double share, const Body& body) {
  const double outer = std::exchange(turns_, turns_ * share);
  body();
  turns_ = outer;
}

void Program::loop(double turns, const std::function<Condition()>& body) {
  const Label start = label();
  bind(start);
  sometimes(turns, [&] { jump_if(body(), start); });
}

void Program::repeat(std::uint32_t times, const Body& body) {
  if (times == 1) body();
  if (times <= 1) return;
  Register left(*this, times);
  loop(times, [&] {
    body();
    left -= 1;
    return left != 0;
  });
}

void Program::walk(Register& pointer, std::uint32_t step, std::uint32_t times, const Body& body) {
  if (times == 0) return;
  const Register end(*this, pointer + step * times);
  loop(times, [&] {
    body();
    pointer += step;
    return pointer != end;
  });
}

Image Program::image() const {
  std::vector<Instruction> code = code_;
  for (const auto& [at, label] : branches_)
    code[at].constant = static_cast<std::uint16_t>(labels_[label.number]);
  Image image{.data = data_, .state_bytes = state_bytes_};
  for (const Instruction& instruction : code) image.code.push_back(instruction.word());
  if (image.data.empty()) image.data.push_back(0);  // an image has no empty part
  return image;
}

}  // namespace polycirc::engine
