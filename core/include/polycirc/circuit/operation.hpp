#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>

#include "polycirc/algebra/semiring.hpp"

namespace polycirc {

/// Later releases may add generators, so a `switch` on this needs a default.
enum class Generator : std::uint8_t {
  constant,
  add,
  multiply,
  negate,
  /// 1 if x = y, else 0. Its reverse derivative passes straight through, as that of `add` does.
  compare,
  /// 1 if x > 0, else 0. Its reverse derivative is 0.
  positive,
  /// The change goes to the larger operand, or on a tie to the first.
  max,
  /// One of those of an `Extended` semiring.
  user,
};

namespace detail {

template <class... Generators>
struct GeneratorList {
  static_assert(sizeof...(Generators) < 256 && ((Generators::arity < 256) && ...));
  static constexpr unsigned count = sizeof...(Generators);
  static constexpr unsigned max_arity = std::max({2U, unsigned{Generators::arity}...});

  /// `count` if it is not in the list.
  template <class Wanted>
  static constexpr unsigned index_of() {
    unsigned index = 0;
    (void)((std::same_as<Wanted, Generators> || (++index, false)) || ...);
    return index;
  }

  template <class Visit>
  static constexpr void visit([[maybe_unused]] unsigned index, [[maybe_unused]] Visit visitor) {
    ((index == index_of<Generators>() ? visitor(Generators{}) : void()), ...);
  }
};

template <class S>
struct UserGeneratorsOf : GeneratorList<> {};

template <class S>
requires requires {
  typename S::UserGenerators;
}
struct UserGeneratorsOf<S> : S::UserGenerators {};

}  // namespace detail

/// The semiring S, with more generators for its circuits. Each has one output, and is like this:
///
///     struct Square {
///       static constexpr unsigned arity = 1;
///       static Value forward(std::array<Value, 1> x) { return x[0] * x[0]; }
///       static std::array<Wire, 1> reverse(auto& builder, std::array<Wire, 1> x, Wire change) {
///         return {builder.multiply(builder.add(x[0], x[0]), change)};
///       }
///     };
///
/// `reverse` may use any of the generators, and must add the same gates every time.
/// `broken_axiom` tests whether it is lawful.
template <Semiring S, class... Generators>
struct Extended : S {
  using UserGenerators = detail::GeneratorList<Generators...>;
};

/// What a gate does. The default is the constant zero.
template <Semiring S>
class Operation {
 public:
  using Value = typename S::Value;
  static constexpr unsigned max_arity = detail::UserGeneratorsOf<S>::max_arity;

  constexpr Operation() = default;

  static constexpr Operation constant(Value value) { return {Generator::constant, 0, 0, value}; }
  static constexpr Operation add() { return {Generator::add, 2}; }
  static constexpr Operation multiply() { return {Generator::multiply, 2}; }
  static constexpr Operation negate() requires Ring<S> { return {Generator::negate, 1}; }
  static constexpr Operation compare() requires Comparable<S> { return {Generator::compare, 2}; }
  static constexpr Operation positive() requires Ordered<S> { return {Generator::positive, 1}; }
  static constexpr Operation max() requires Ordered<S> { return {Generator::max, 2}; }

  template <class UserGenerator>
  static constexpr Operation user() {
    constexpr unsigned index = Users::template index_of<UserGenerator>();
    static_assert(index < Users::count, "name this generator in Extended<Semiring, ...>");
    return {Generator::user, UserGenerator::arity, index};
  }

  [[nodiscard]] constexpr Generator generator() const { return generator_; }
  [[nodiscard]] constexpr unsigned arity() const { return arity_; }
  /// The value of a `constant`.
  [[nodiscard]] constexpr Value value() const { return value_; }

  /// For a `user` operation, calls `visitor` with an object of its generator's type.
  template <class Visit>
  constexpr void visit_user(Visit visitor) const {
    Users::visit(user_, visitor);
  }

  /// Its result, where `operand(i)` is the value of operand i.
  template <class Operand>
  [[nodiscard]] constexpr Value apply(Operand operand) const {
    // NOLINTBEGIN(bugprone-branch-clone): the cases that a semiring lacks are all empty
    switch (generator_) {
      case Generator::constant: break;
      case Generator::add: return S::add(operand(0), operand(1));
      case Generator::multiply: return S::multiply(operand(0), operand(1));
      case Generator::negate:
        if constexpr (Ring<S>) return S::negate(operand(0));
        break;
      case Generator::compare:
        if constexpr (Comparable<S>) return operand(0) == operand(1) ? S::one() : S::zero();
        break;
      case Generator::positive:
        if constexpr (Ordered<S>) return S::less(S::zero(), operand(0)) ? S::one() : S::zero();
        break;
      case Generator::max:
        if constexpr (Ordered<S>) return operand(S::less(operand(0), operand(1)) ? 1 : 0);
        break;
      case Generator::user: return apply_user(operand);
    }
    // NOLINTEND(bugprone-branch-clone)
    return value_;
  }

  friend constexpr bool operator==(const Operation&, const Operation&) = default;

 private:
  using Users = detail::UserGeneratorsOf<S>;

  constexpr Operation(Generator generator, std::uint8_t arity, std::uint8_t user = 0,
                      Value value = S::zero())
      : generator_(generator), arity_(arity), user_(user), value_(value) {}

  template <class Operand>
  [[nodiscard]] constexpr Value apply_user(Operand operand) const {
    Value result = S::zero();
    visit_user([&]<class User>(User /*generator*/) {
      std::array<Value, User::arity> values{};
      for (unsigned i = 0; i < values.size(); ++i) values[i] = operand(i);
      result = User::forward(values);
    });
    return result;
  }

  Generator generator_ = Generator::constant;
  std::uint8_t arity_ = 0;
  std::uint8_t user_ = 0;
  Value value_ = S::zero();
};

}  // namespace polycirc
