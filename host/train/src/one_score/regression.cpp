#include "one_score.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "polycirc/stages/heads.hpp"
#include "support/progress.hpp"

namespace polycirc::host {
namespace {

/// The error that is left in some rows, and how much they count.
struct Tally {
  double error = 0;
  double rows = 0;

  Tally& operator+=(const Tally& more) { return *this = {error + more.error, rows + more.rows}; }
  Tally operator-(const Tally& part) const { return {error - part.error, rows - part.rows}; }
  /// Their mean error, drawn toward zero where the rows are few.
  [[nodiscard]] double step() const { return error / (rows + 0.5); }
  /// The squared error that such a step removes.
  [[nodiscard]] double gain() const { return error * step(); }
};

/// The bits that make one comparison with one feature. One pass over the rows weighs them all.
struct BitFamily {
  bool is_greater = true;
  /// In rising order of their thresholds.
  std::vector<std::uint32_t> bits = {};
  /// For each row, the first bit whose threshold it does not pass, or the one that it equals. It is
  /// the number of bits if there is none.
  std::vector<std::uint16_t> places = {};
};

std::vector<BitFamily> families_of(const CodeColumns& columns, std::span<const EncodedBit> bits) {
  std::map<std::pair<std::uint32_t, Comparison>, std::map<std::int64_t, std::uint32_t>> sorted;
  for (std::uint32_t i = 0; i < bits.size(); ++i)
    sorted[{bits[i].position, bits[i].comparison}][bits[i].threshold - lowest(bits[i].type)] = i;
  std::vector<BitFamily> families;
  for (const auto& [key, members] : sorted) {
    BitFamily& family = families.emplace_back(BitFamily{key.second == Comparison::greater});
    std::vector<std::int64_t> thresholds;
    for (const auto& [threshold, bit] : members) {
      thresholds.push_back(threshold);
      family.bits.push_back(bit);
    }
    for (const std::int64_t code : columns.at(key.first)) {
      auto place = std::ranges::lower_bound(thresholds, code);
      if (!family.is_greater && place != thresholds.end() && *place != code)
        place = thresholds.end();
      family.places.push_back(static_cast<std::uint16_t>(place - thresholds.begin()));
    }
  }
  return families;
}

/// The scale at which the first tables can take large steps, and the last still small ones.
NumberHead fit_number_head(std::span<const double> targets, const TrainingPlan& plan) {
  const auto count = static_cast<double>(targets.size());
  const double mean = std::accumulate(targets.begin(), targets.end(), 0.0) / count;
  double variance = 0;
  for (const double target : targets) variance += (target - mean) * (target - mean) / count;
  const auto [low, high] = std::ranges::minmax(targets);
  const double tables = plan.tables_per_class;
  const double half = 1U << (plan.weight_bits - 1);
  const double reach = tables * half / (1 + 0.4 * std::sqrt(tables));
  const double spread = std::sqrt(tables) * half * 3 / (std::max(plan.weight_bits, 4U) - 2);
  const double unit =
      std::max({std::sqrt(variance) / spread, std::max(high - mean, mean - low) / reach,
                std::abs(mean) * 0x1p-48, variance == 0 ? 0x1p-24 : 1e-100});
  const int exponent = -std::ilogb(unit) - 1;
  constexpr unsigned slowness = 2;
  return {.offset = std::llround(std::ldexp(mean, exponent) - tables * half),
          .exponent = exponent,
          // A counter's step may be only a part of a weight's.
          .slowness = slowness - std::min(slowness, plan.counter_bits - plan.weight_bits)};
}

class Booster {
 public:
  Booster(const Dataset& data, const FittedEncoder& encoder, const TrainingPlan& plan,
          const NumberHead& head, std::uint64_t seed)
      : plan_(plan), bits_(encoder.bits), random_(seed), order_(numbers_below(data.rows)) {
    columns_ = columns_of(quantise(data, encoder.features).view(), order_, bits_);
    families_ = families_of(columns_, bits_);
    const Labels& labels = data.labels.value();
    const auto rows = static_cast<double>(data.rows);
    const double all = std::accumulate(labels.weights.begin(), labels.weights.end(), 0.0);
    for (std::size_t row = 0; row < data.rows; ++row) {
      const double weight = labels.weights.empty() ? 1 : labels.weights[row] / all * rows;
      const double target =
          std::ldexp(labels.values[row], head.exponent) - static_cast<double>(head.offset);
      left_.push_back({weight * (target - 1.0 * plan.tables_per_class * middle()), weight});
    }
    // More tables can each go more gently, and more rows can bear a bolder step.
    rate_ = std::min(1.0, 0.4 * std::sqrt(std::sqrt(rows) / plan.tables_per_class));
  }

  [[nodiscard]] int middle() const { return 1 << (plan_.weight_bits - 1); }

  /// Each pin in turn is the bit that best parts the error, in a random half of the rows.
  void add_pins(std::vector<std::uint32_t>& pins) {
    constexpr std::size_t most_rows = 16'384;
    constexpr std::size_t most_families = 48;
    const std::span rows = draw(std::span(order_), std::min(most_rows, (order_.size() + 1) / 2));
    Addresses addresses(rows.size());
    for (unsigned k = 0; k < plan_.fan_in; ++k) {
      Candidate best;
      for (const BitFamily& family : draw(std::span(families_), most_families))
        consider(family, rows, addresses, 1U << k, best);
      const EncodedBit& bit = bits_[pins.emplace_back(best.bit)];
      const std::vector<std::uint32_t>& codes = columns_.at(bit.position);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        if (bit.holds_at(codes[rows[i]] + lowest(bit.type)))
          addresses[i] |= static_cast<std::uint8_t>(1U << k);
      }
    }
  }

  /// Moves a table's weights a part of the way to the mean error of the rows that select each.
  void teach(std::span<const std::uint32_t> pins, Entries& weights) {
    const Addresses addresses = addresses_of(columns_, left_.size(), pins, bits_);
    std::array<Tally, std::tuple_size_v<Entries>> tallies = {};
    for (std::size_t row = 0; row < left_.size(); ++row) tallies[addresses[row]] += left_[row];
    Entries steps = {};
    for (std::size_t a = 0; a < steps.size(); ++a) {
      // Rounded at random, so that steps of less than a half still add up.
      const double step =
          std::floor(rate_ * tallies[a].step() + (random_.below(512) + 256) / 1024.0);
      steps[a] =
          static_cast<int>(std::clamp<double>(step, -weights[a], 2 * middle() - 1 - weights[a]));
      weights[a] += steps[a];
    }
    for (std::size_t row = 0; row < left_.size(); ++row)
      left_[row].error -= left_[row].rows * steps[addresses[row]];
  }

  [[nodiscard]] double squared_error() const {
    double sum = 0;
    for (const Tally& row : left_) sum += row.rows > 0 ? row.error * row.error / row.rows : 0;
    return sum;
  }

 private:
  struct Candidate {
    std::uint32_t bit = 0;
    double gain = -1;
  };

  template <class T>
  std::span<T> draw(std::span<T> items, std::size_t count) {
    if (count >= items.size()) return items;
    for (std::size_t i = 0; i < count; ++i)
      std::swap(items[i], items[i + random_.below(static_cast<std::uint32_t>(items.size() - i))]);
    return items.first(count);
  }

  void consider(const BitFamily& family, std::span<const std::uint32_t> rows,
                const Addresses& addresses, std::size_t entries, Candidate& best) {
    const std::size_t count = family.bits.size();
    cells_.assign(entries * (count + 1), {});
    for (std::size_t i = 0; i < rows.size(); ++i)
      cells_[addresses[i] * (count + 1) + family.places[rows[i]]] += left_[rows[i]];
    gains_.assign(count, 0);
    for (std::size_t entry = 0; entry < entries; ++entry) {
      const std::span cells = std::span(cells_).subspan(entry * (count + 1), count + 1);
      Tally whole;
      for (const Tally& cell : cells) whole += cell;
      Tally side;
      double gain = whole.gain();
      for (std::size_t b = 0; b < count && whole.rows > 0; ++b) {
        if (!family.is_greater) side = {};
        if (cells[b].rows > 0 || !family.is_greater) {
          side += cells[b];
          gain = side.gain() + (whole - side).gain();
        }
        gains_[b] += gain;
      }
    }
    const auto most = std::ranges::max_element(gains_);
    if (*most > best.gain)
      best = {family.bits[static_cast<std::size_t>(most - gains_.begin())], *most};
  }

  const TrainingPlan& plan_;
  std::span<const EncodedBit> bits_;
  Random random_;
  std::vector<std::uint32_t> order_;
  CodeColumns columns_;
  std::vector<BitFamily> families_;
  /// For each row, in scores.
  std::vector<Tally> left_;
  double rate_ = 1;
  std::vector<Tally> cells_;
  std::vector<double> gains_;
};

}  // namespace

void stratify(Labels& labels, const PlaceOf& place_of) {
  constexpr std::size_t strata = 8;
  labels.values = numbers_of(labels, place_of);
  std::vector<double> sorted = labels.values;
  std::ranges::sort(sorted);
  labels.names = {};
  for (std::size_t row = 0; row < sorted.size(); ++row) {
    const auto rank = static_cast<std::size_t>(
        std::ranges::lower_bound(sorted, labels.values[row]) - sorted.begin());
    labels.rows[row] = labels.names.add(std::to_string(rank * strata / sorted.size()));
  }
}

Training train_on_targets(const Job& job, const Dataset& data, const TrainingPlan& plan) {
  const NumberHead head = fit_number_head(data.labels.value().values, plan);
  Booster booster(data, job.encoder, plan, head, job.options.seed);
  const std::size_t count = plan.tables_per_class;
  const double first_error = booster.squared_error();
  Entries level = {};
  level.fill(booster.middle());
  std::vector<Entries> weights(count, level);
  OneScoreTables tables;
  std::vector<CurvePoint> curve;
  // The first epoch also chooses the pins.
  const std::uint64_t steps = count * std::max(plan.epochs, 1U);
  Progress progress("training", steps);
  for (std::uint64_t step = 0; step < steps; ++step) {
    progress.update(step);
    if (step < count) booster.add_pins(tables.pins);
    booster.teach(std::span(tables.pins).subspan(step % count * plan.fan_in, plan.fan_in),
                  weights[step % count]);
    if (plan.epochs > 0 && first_error > 0 && (steps - 1 - step) % (steps / 50 + 1) == 0)
      curve.push_back({(step + 1) * data.rows / count + 1,
                       std::max(0.0, 1 - booster.squared_error() / first_error)});
  }

  // Each counter starts in the middle of its weight.
  const unsigned spare_bits = plan.counter_bits - plan.weight_bits;
  for (Entries counters : plan.epochs > 0 ? weights : std::vector(count, level)) {
    for (int& counter : counters)
      counter = CounterFormat(plan.counter_bits).lowest() + ((2 * counter + 1) << spare_bits) / 2;
    tables.counters.push_back(counters);
  }
  return {assemble_model(tables, job, data, plan, {NumberHead::tag, head_bytes(head)}),
          std::move(curve)};
}

}  // namespace polycirc::host
