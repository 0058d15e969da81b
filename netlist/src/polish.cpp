#include "judge.hpp"

#include <cmath>

namespace polycirc::netlist {
namespace {

struct Move {
  Field field;
  /// Zero flips the field's one bit.
  double step = 0;

  void apply(Bits& values) const {
    field.write(step == 0 ? 1 - field.of(values) : field.of(values) + step, values);
  }
};

}  // namespace

Bits polish(Bits values, std::span<const std::size_t> doubtful_first,
            std::span<const Field> numbers, const std::function<double(const Bits&)>& error_of,
            std::size_t most_trials) {
  std::vector<Move> moves;
  for (const Field& number : numbers) {
    for (int power = static_cast<int>(number.width); power-- > 0;) {
      for (const double sign : {1, -1}) moves.push_back({number, std::ldexp(sign, power)});
    }
  }
  for (const std::size_t bit : doubtful_first) moves.push_back({{bit, 1}});

  double least = error_of(values);
  const auto goes_on = [&] { return least > 0 && most_trials > 0; };
  const auto gains_by = [&](std::initializer_list<Move> tried) {
    --most_trials;
    Bits neighbour = values;
    for (const Move& move : tried) move.apply(neighbour);
    const double error = error_of(neighbour);
    if (error >= least) return false;
    least = error;
    values = std::move(neighbour);
    return true;
  };
  for (bool gained = true; gained && goes_on();) {
    gained = false;
    for (std::size_t i = 0; i < moves.size() && goes_on(); ++i)
      gained = gains_by({moves[i]}) || gained;
    for (std::size_t i = 0; i < moves.size() && !gained && goes_on(); ++i) {
      for (std::size_t j = 0; j < i && !gained && goes_on(); ++j)
        gained = gains_by({moves[i], moves[j]});
    }
  }
  return values;
}

}  // namespace polycirc::netlist
