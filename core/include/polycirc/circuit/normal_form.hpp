#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "polycirc/circuit/dead_gates.hpp"

namespace polycirc {

/// The power of each input. So a normal form has at most 32 inputs, each to at most the 255th.
using Monomial = std::array<std::uint8_t, 32>;

template <Semiring S>
struct Term {
  Monomial powers{};
  typename S::Value coefficient = S::zero();
  friend constexpr bool operator==(const Term&, const Term&) = default;
};

/// Terms in ascending order of their powers, none twice and none with a zero coefficient.
template <Semiring S>
using Polynomial = std::span<const Term<S>>;

namespace detail {

template <Comparable S>
class Expander {
 public:
  Expander(const Circuit<S>& f, std::size_t max_terms, Arena& arena)
      : f_(f),
        free_(arena.take_for_overwrite<Term<S>>(max_terms)),
        wires_(arena.take<Polynomial<S>>(f.wire_count())),
        outputs_(arena.take<Polynomial<S>>(f.output_count())),
        live_(arena.take<bool>(f.wire_count())) {}

  Result<std::span<const Polynomial<S>>> run() {
    if (f_.input_count() > Monomial().size()) return Status::past_limit;
    mark_live(f_, live_);
    for (std::size_t w = 0; w < f_.wire_count() && status_ == Status::ok; ++w) {
      if (!live_[w]) continue;
      if (w < f_.input_count()) {
        Term<S> variable{.coefficient = S::one()};
        variable.powers[w] = 1;
        push(variable);
      } else {
        expand(f_.gates()[w - f_.input_count()]);
      }
      wires_[w] = collect();
    }
    if (status_ != Status::ok) return status_;
    for (std::size_t i = 0; i < outputs_.size(); ++i) outputs_[i] = wires_[f_.outputs()[i].index];
    return std::span<const Polynomial<S>>(outputs_);
  }

 private:
  void expand(const Gate<S>& gate) {
    const Polynomial<S> left = wires_[gate.left().index];
    const Polynomial<S> right = wires_[gate.right().index];
    switch (gate.generator()) {
      case Generator::constant: push({.coefficient = gate.value()}); break;
      case Generator::add:
        for (const Term<S>& term : left) push(term);
        for (const Term<S>& term : right) push(term);
        break;
      case Generator::multiply:
        for (std::size_t i = 0; i < left.size() && status_ == Status::ok; ++i) {
          for (const Term<S>& term : right) push(product(left[i], term));
        }
        break;
      case Generator::negate:
        if constexpr (Ring<S>) {
          for (const Term<S>& term : left) push({term.powers, S::negate(term.coefficient)});
        }
        break;
      default: status_ = Status::invalid_argument;
    }
  }

  Term<S> product(Term<S> a, const Term<S>& b) {
    for (std::size_t i = 0; i < f_.input_count(); ++i) {
      if (a.powers[i] + b.powers[i] > 0xFF) status_ = Status::past_limit;
      a.powers[i] = static_cast<std::uint8_t>(a.powers[i] + b.powers[i]);
    }
    return {a.powers, S::multiply(a.coefficient, b.coefficient)};
  }

  void push(const Term<S>& term) {
    if (pending_ < free_.size()) {
      free_[pending_++] = term;
    } else {
      status_ = Status::out_of_memory;
    }
  }

  /// Turns the pushed terms into a polynomial.
  Polynomial<S> collect() {
    const std::span<Term<S>> terms = free_.first(std::exchange(pending_, 0));
    std::sort(terms.begin(), terms.end(),
              [](const Term<S>& a, const Term<S>& b) { return a.powers < b.powers; });
    std::size_t kept = 0;
    for (std::size_t i = 0; i < terms.size();) {
      Term<S> like = terms[i];
      while (++i < terms.size() && terms[i].powers == like.powers) {
        like.coefficient = S::add(like.coefficient, terms[i].coefficient);
      }
      if (like.coefficient != S::zero()) terms[kept++] = like;
    }
    free_ = free_.subspan(kept);
    return terms.first(kept);
  }

  Circuit<S> f_;
  std::span<Term<S>> free_;
  std::span<Polynomial<S>> wires_;
  std::span<Polynomial<S>> outputs_;
  std::span<bool> live_;
  std::size_t pending_ = 0;
  Status status_ = Status::ok;
};

}  // namespace detail

/// The arena that `normal_form(f, max_terms)` takes.
template <Comparable S>
[[nodiscard]] std::size_t normal_form_bytes(const Circuit<S>& f, std::size_t max_terms) {
  Arena meter;
  const detail::Expander<S> expander(f, max_terms, meter);
  return meter.bytes_needed();
}

/// The polynomial of each output. Polynomials can grow exponentially, so `max_terms` bounds those
/// of all wires together; past it, the result is `out_of_memory`. A circuit that depends on any
/// generator but constant, add, multiply and negate is an `invalid_argument`.
template <Comparable S>
Result<std::span<const Polynomial<S>>> normal_form(const Circuit<S>& f, std::size_t max_terms,
                                                   Arena& arena) {
  detail::Expander<S> expander(f, max_terms, arena);
  if (arena.exhausted()) return Status::out_of_memory;
  return expander.run();
}

/// Whether the semiring's laws turn f into g, so that all their derivatives agree too. Over Z2,
/// x * x and x are not equal. It takes the `normal_form_bytes` of both.
template <Comparable S>
Result<bool> equal_as_polynomials(const Circuit<S>& f, const Circuit<S>& g, std::size_t max_terms,
                                  Arena& arena) {
  if (f.input_count() != g.input_count() || f.output_count() != g.output_count()) return false;
  const auto of_f = normal_form(f, max_terms, arena);
  if (!of_f) return of_f.status();
  const auto of_g = normal_form(g, max_terms, arena);
  if (!of_g) return of_g.status();
  return std::equal(of_f->begin(), of_f->end(), of_g->begin(), [](auto a, auto b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  });
}

}  // namespace polycirc
