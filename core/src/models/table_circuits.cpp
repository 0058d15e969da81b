#include "polycirc/models/table_circuits.hpp"

#include <array>

#include "polycirc/circuit/blocks.hpp"

namespace polycirc {
namespace {

/// Room for a sum of two features, a score or a class index.
using Number = std::array<Wire, 33>;

/// The two constants, shared by all their users.
class Constants {
 public:
  explicit Constants(CircuitBuilder<Z2>& builder)
      : wires_{builder.constant(0), builder.constant(1)} {}

  [[nodiscard]] Wire bit(std::uint64_t value, std::uint64_t place) const {
    return wires_[static_cast<std::size_t>((value >> place) & 1U)];
  }

 private:
  std::array<Wire, 2> wires_;
};

auto encoder_recipe(const Encoder& encoder) {
  return [&encoder](CircuitBuilder<Z2>& builder) {
    const Constants constants(builder);
    for (std::uint32_t index = 0; index < encoder.bit_count(); ++index) {
      const EncodedBit bit = encoder.bit(index);
      const std::size_t width = std::size_t{8} * size_bytes(bit.type);
      // Measured from the type's lowest value, signed numbers compare as unsigned ones do.
      const auto code_at = [&](std::uint32_t position) {
        Number code;
        for (std::size_t i = 0; i < width; ++i)
          code[i] = builder.input(std::uint64_t{8} * position + i);
        if (is_signed(bit.type))
          code[width - 1] = builder.add(code[width - 1], constants.bit(1, 0));
        code[width] = constants.bit(0, 0);
        return code;
      };
      const Number code = code_at(bit.position);
      const auto above_lowest =
          static_cast<std::uint64_t>(bit.threshold - (bit.minus ? 0 : lowest(bit.type)));
      const std::size_t size = bit.minus ? width + 1 : width;
      Number threshold;
      for (std::size_t i = 0; i < size; ++i) threshold[i] = constants.bit(above_lowest, i);
      if (bit.minus) {
        add_numbers(builder, {threshold.data(), size}, {code_at(*bit.minus).data(), size},
                    constants.bit(0, 0), {threshold.data(), size});
      }
      const auto compare = bit.comparison == Comparison::greater ? greater : equal;
      builder.output(compare(builder, {code.data(), size}, {threshold.data(), size}));
    }
  };
}

auto network_recipe(const TableNetwork& network) {
  return [&network](CircuitBuilder<Z2>& builder) {
    const Constants constants(builder);
    const unsigned positions = network.slide().positions();
    const auto vote = [&](std::uint32_t index, std::uint32_t c, unsigned plane) {
      const std::uint32_t table = network.first_table(c) + index / positions;
      std::array<Wire, limits::max_fan_in> pins;
      for (unsigned k = 0; k < network.fan_in(); ++k)
        pins[k] = builder.input(network.pin(table, k) + network.slide().offset(index % positions));
      const std::uint64_t entries = network.truth_table(table, c, plane);
      return look_up(builder, {pins.data(), network.fan_in()},
                     [&](std::uint64_t address) { return constants.bit(entries, address); });
    };

    const std::size_t width = network.score_bits();
    Number best;
    Number leader;
    best.fill(constants.bit(0, 0));
    leader.fill(constants.bit(0, 0));
    for (std::uint32_t c = 0; c < network.class_count(); ++c) {
      // Each bit of the weights is counted by itself, from its own place up.
      const auto count_plane = [&](unsigned plane) {
        Number sum;
        sum.fill(constants.bit(0, 0));
        const auto bit = [&](std::size_t i) {
          return vote(static_cast<std::uint32_t>(i), c, plane);
        };
        count_ones(builder, std::size_t{network.class_size(c)} * positions, bit,
                   {&sum[plane], width - plane});
        return sum;
      };
      Number score = count_plane(0);
      for (unsigned plane = 1; plane < network.layout().weight_bits; ++plane) {
        const Number part = count_plane(plane);
        add_numbers(builder, {score.data(), width}, {part.data(), width}, constants.bit(0, 0),
                    {score.data(), width});
      }
      const Wire leads = greater(builder, {score.data(), width}, {best.data(), width});
      for (std::size_t i = 0; i < width; ++i) {
        builder.output(score[i]);
        best[i] = multiplex(builder, leads, best[i], score[i]);
      }
      for (unsigned i = 0; i < network.class_bits(); ++i) {
        leader[i] = multiplex(builder, leads, leader[i], constants.bit(c, i));
      }
    }
    for (unsigned i = 0; i < network.class_bits(); ++i) builder.output(leader[i]);
  };
}

/// Where each argument of `table_polynomial` starts.
struct PolynomialInputs {
  explicit PolynomialInputs(const TableNetwork& network)
      : weights(network.weight_count()),
        bits(weights + std::uint64_t{network.parts().pins.size()} * network.input_bits()),
        end(bits + network.input_bits()) {}

  std::uint64_t weights;
  std::uint64_t bits;
  std::uint64_t end;
};

auto polynomial_recipe(const TableNetwork& network) {
  return [&network](CircuitBuilder<Integers>& builder) {
    const PolynomialInputs inputs(network);
    if (inputs.end > limits::wires) return;  // `finish` refuses it, without the wait
    const Wire zero = builder.constant(0);
    const auto select = [&](std::uint64_t pin, std::uint32_t offset) {
      Wire sum = zero;
      for (std::uint32_t f = 0; f + offset < network.input_bits(); ++f) {
        const Wire weight = builder.input(inputs.weights + pin * network.input_bits() + f);
        sum = builder.add(sum, builder.multiply(weight, builder.input(inputs.bits + f + offset)));
      }
      return sum;
    };
    for (std::uint32_t c = 0; c < network.class_count(); ++c) {
      Wire score = zero;
      for (std::uint32_t t = network.first_table(c); t < network.parts().class_ends[c]; ++t) {
        const auto entry = [&](std::uint64_t a) {
          return builder.input(network.weight_index(t, static_cast<unsigned>(a), c));
        };
        for (unsigned position = 0; position < network.slide().positions(); ++position) {
          std::array<Wire, limits::max_fan_in> pins;
          for (unsigned k = 0; k < network.fan_in(); ++k)
            pins[k] =
                select(std::uint64_t{t} * network.fan_in() + k, network.slide().offset(position));
          score = builder.add(score, look_up(builder, {pins.data(), network.fan_in()}, entry));
        }
      }
      builder.output(score);
    }
  };
}

}  // namespace

CircuitSize lowered_size(const Encoder& encoder) {
  return measure_circuit<Z2>(std::uint64_t{8} * encoder.row_bytes(), encoder_recipe(encoder));
}

Result<Circuit<Z2>> lower(const Encoder& encoder, Arena& arena) {
  return build_circuit<Z2>(std::uint64_t{8} * encoder.row_bytes(), encoder_recipe(encoder), arena);
}

CircuitSize lowered_size(const TableNetwork& network) {
  return measure_circuit<Z2>(network.input_bits(), network_recipe(network));
}

Result<Circuit<Z2>> lower(const TableNetwork& network, Arena& arena) {
  return build_circuit<Z2>(network.input_bits(), network_recipe(network), arena);
}

CircuitSize table_polynomial_size(const TableNetwork& network) {
  return measure_circuit<Integers>(PolynomialInputs(network).end, polynomial_recipe(network));
}

Result<Circuit<Integers>> table_polynomial(const TableNetwork& network, Arena& arena) {
  return build_circuit<Integers>(PolynomialInputs(network).end, polynomial_recipe(network), arena);
}

}  // namespace polycirc
