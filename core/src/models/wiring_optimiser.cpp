#include "polycirc/models/wiring_optimiser.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "bytes.hpp"
#include "kernels/kernel_functions.hpp"
#include "polycirc/learn/counter_format.hpp"

namespace polycirc {
namespace {

using detail::CreditUpdate;
using detail::Lessons;

/// A bit that was bad for a long time can still come back from here.
constexpr std::int16_t credit_floor = -8000;
constexpr std::uint32_t max_move_lead = 4000;
constexpr int counter_limit = 127 * WiringOptimiser::full_step;

/// A wide table's counter as its weight.
constexpr int weight_of(int counter, unsigned weight_bits) {
  return static_cast<int>(
      CounterFormat(WiringOptimiser::wide_counter_bits).weight_of(counter, weight_bits));
}

Status check(const WiringOptimiser::Settings& settings) {
  if (settings.input_bits == 0 || settings.classes < 2 || settings.tables_per_class == 0 ||
      settings.fan_in < limits::min_fan_in || settings.review_period == 0 ||
      settings.review_period > Lessons::max_count || settings.move_lead > max_move_lead ||
      std::ranges::any_of(settings.promising_bits,
                          [&](std::uint32_t bit) { return bit >= settings.input_bits; })) {
    return Status::invalid_argument;
  }
  if (settings.input_bits > limits::input_bits || settings.classes > limits::classes ||
      settings.fan_in > limits::max_fan_in || settings.weight_bits > limits::max_weight_bits) {
    return Status::past_limit;
  }
  const std::uint64_t fed = std::uint64_t{settings.tables_per_class} * settings.classes;
  if (settings.weight_bits == 0) return fed > limits::tables ? Status::past_limit : Status::ok;
  return fed << settings.fan_in > limits::weights ||
                 settings.tables_per_class > limits::tables >> settings.weight_bits
             ? Status::past_limit
             : Status::ok;
}

/// On a vector's boundary, since loads that straddle cache lines are slow.
template <class T>
std::span<T> take_aligned(Arena& arena, std::uint64_t count) {
  constexpr std::size_t spare = Lessons::row_multiple / sizeof(T);
  const std::span<T> room = arena.take<T>(count + spare);
  if (room.empty()) return room;
  const std::size_t skipped =
      (0 - reinterpret_cast<std::uintptr_t>(room.data())) % Lessons::row_multiple;
  return room.subspan(skipped / sizeof(T), room.size() - spare);
}

}  // namespace

WiringOptimiser::Storage WiringOptimiser::allocate(const Settings& settings, Arena& arena) {
  constexpr std::size_t multiple = Lessons::row_multiple;
  const bool wide = settings.weight_bits != 0;
  const std::size_t reviews = wide ? 1 : settings.classes;
  const std::size_t tables = reviews * settings.tables_per_class;
  const std::size_t table_bytes =
      wide ? WeightLayout{settings.weight_bits, settings.classes}.entry_bytes() << settings.fan_in
           : TableNetwork::table_bytes(settings.fan_in);
  const std::size_t pins = tables * settings.fan_in;
  const std::size_t row_bytes = (settings.input_bits + multiple - 1) / multiple * multiple;
  const std::size_t candidates =
      std::clamp<std::size_t>(settings.max_candidates / multiple * multiple, multiple, row_bytes);
  return {.row_bytes = static_cast<std::uint32_t>(row_bytes),
          .candidates = static_cast<std::uint32_t>(candidates),
          .class_ends = arena.take<std::uint32_t>(settings.classes),
          .pins = arena.take<std::uint32_t>(pins),
          .entries = take_aligned<std::uint8_t>(arena, tables * table_bytes),
          .counters = arena.take<std::int16_t>(
              std::uint64_t{settings.classes} * settings.tables_per_class << settings.fan_in),
          .first_candidates = arena.take<std::uint32_t>(pins),
          .credits = take_aligned<std::int16_t>(arena, std::uint64_t{pins} * candidates),
          .lesson_counts = arena.take<std::uint32_t>(reviews),
          .lesson_rows = take_aligned<std::int8_t>(
              arena, std::uint64_t{reviews} * settings.review_period * row_bytes),
          .lesson_addresses = arena.take<std::uint8_t>(wide ? 0 : tables * settings.review_period),
          .unlearnt_tables = arena.take<std::uint64_t>(wide ? 0 : tables),
          .lesson_deltas = arena.take<std::int16_t>(wide ? pins * settings.review_period : 0)};
}

Result<std::size_t> WiringOptimiser::bytes_needed(const Settings& settings) {
  if (const Status status = check(settings); status != Status::ok) return status;
  Arena meter;
  allocate(settings, meter);
  return meter.bytes_needed();
}

void WiringOptimiser::draw_tables(const Settings& settings, const Storage& storage) {
  const std::size_t tables = storage.pins.size() / settings.fan_in;
  const std::size_t weights = storage.counters.size() / tables;
  // Tables that read the same bits get the same changes, and would all flip at once. So counters
  // start apart, and further if there are only a few bits to read.
  const std::uint32_t spread =
      full_step * std::clamp<std::uint32_t>(48 / settings.input_bits, 1, 16);
  const std::span<const std::uint32_t> promising = settings.promising_bits;
  const std::uint64_t origin = Random(settings.seed).next();
  for (std::size_t table = 0; table < tables; ++table) {
    // Each has a seed of its own, so it starts alike in any slice.
    const std::uint64_t place = settings.first_table + table % settings.tables_per_class;
    Random random(origin + place * settings.classes + table / settings.tables_per_class);
    // A sign for each counter, which for a plain table is its entry.
    const std::span counters = storage.counters.subspan(table * weights, weights);
    for (std::size_t i = 0, eight = 0; i < weights; ++i, eight >>= 1) {
      if (i % 8 == 0) eight = static_cast<std::uint8_t>(random.next());
      counters[i] = static_cast<std::int16_t>((eight & 1U) != 0 ? 0 : 0 - spread);
    }
    for (unsigned k = 0; k < settings.fan_in; ++k) {
      const auto siblings = storage.pins.subspan(table * settings.fan_in, k);
      std::uint32_t bit = 0;
      do {
        bit = !promising.empty() && random.below(2) == 0
                  ? promising[random.below(static_cast<std::uint32_t>(promising.size()))]
                  : random.below(settings.input_bits);
      } while (k < settings.input_bits &&
               std::find(siblings.begin(), siblings.end(), bit) != siblings.end());
      const std::size_t pin = table * settings.fan_in + k;
      storage.pins[pin] = bit;
      // The run is centred on the first choice, as far as the ends allow.
      storage.first_candidates[pin] = std::min(bit - std::min(bit, storage.candidates / 2),
                                               storage.row_bytes - storage.candidates);
    }
    for (std::int16_t& counter : counters)
      counter = static_cast<std::int16_t>(counter + static_cast<int>(random.below(spread)));
  }
}

Result<WiringOptimiser> WiringOptimiser::create(const Settings& settings, Kernel kernel,
                                                Arena& arena) {
  if (const Status status = check(settings); status != Status::ok) return status;
  const Storage storage = allocate(settings, arena);
  if (arena.exhausted()) return Status::out_of_memory;

  for (std::uint32_t c = 0; c < settings.classes; ++c) {
    storage.class_ends[c] = (settings.weight_bits == 0 ? c + 1 : 1) * settings.tables_per_class;
  }
  draw_tables(settings, storage);

  const Result<TableNetwork> network =
      TableNetwork::create({.fan_in = settings.fan_in,
                            .input_bits = settings.input_bits,
                            .class_ends = std::span<const std::uint32_t>(storage.class_ends),
                            .pins = std::span<const std::uint32_t>(storage.pins),
                            .entries = storage.entries,
                            .weight_bits = settings.weight_bits});
  if (!network) return network.status();
  for (std::size_t i = 0; i < storage.counters.size(); ++i) {
    const int counter = storage.counters[i];
    const int weight = network->is_wide() ? weight_of(counter, settings.weight_bits) : counter >= 0;
    network->write_weight(storage.entries, i, static_cast<unsigned>(weight));
  }
  for (std::uint32_t t = 0; t < storage.unlearnt_tables.size(); ++t)
    storage.unlearnt_tables[t] = network->truth_table(t);
  return WiringOptimiser(settings, kernel, storage, *network);
}

std::span<std::int16_t> WiringOptimiser::credits_of(std::size_t pin) const {
  return storage_.credits.subspan(pin * storage_.candidates, storage_.candidates);
}

int WiringOptimiser::credit(std::uint32_t table, unsigned k, std::uint32_t bit) const {
  const std::size_t pin = std::size_t{table} * settings_.fan_in + k;
  const std::uint32_t candidate = bit - storage_.first_candidates[pin];
  return candidate < storage_.candidates ? credits_of(pin)[candidate] : 0;
}

void WiringOptimiser::set_step(int step) {
  step_ = std::clamp(step, 1, full_step);
}

void WiringOptimiser::put(const NetworkChange& change) {
  const VoteChange votes = change.votes();
  const InputBits input = change.input();
  if (votes.is_zero()) return;
  require(votes.is_within(settings_.classes) && input.size() == settings_.input_bits);
  if (network_.is_wide()) {
    change_weights(votes, input);
    return keep_lesson(0, -1, input);
  }
  for (const auto& [class_index, delta] : {std::pair{votes.raised, 1}, {votes.lowered, -1}}) {
    if (class_index == VoteChange::nobody) continue;
    change_entries<limits::max_fan_in>(class_index, delta * step_, input.data());
    keep_lesson(class_index, delta, input);
  }
}

template <unsigned FanIn>
void WiringOptimiser::change_entries(std::uint32_t class_index, int step,
                                     const std::uint8_t* input) {
  if constexpr (FanIn > limits::min_fan_in) {
    if (settings_.fan_in < FanIn) return change_entries<FanIn - 1>(class_index, step, input);
  }
  // Copied, because the compiler must assume that a store of a byte changes anything in memory.
  const std::size_t first = std::size_t{class_index} * settings_.tables_per_class;
  const std::size_t period = settings_.review_period;
  const std::uint32_t* pins = &storage_.pins[first * FanIn];
  std::int16_t* counters = &storage_.counters[first << FanIn];
  std::uint8_t* entries = &storage_.entries[first * TableNetwork::table_bytes(FanIn)];
  std::uint8_t* const addresses =
      &storage_.lesson_addresses[first * period + storage_.lesson_counts[class_index]];

  for (std::size_t table = 0, tables = settings_.tables_per_class; table < tables; ++table) {
    unsigned address = 0;
#pragma GCC unroll 6
    for (unsigned k = 1; k <= FanIn; ++k) address = 2 * address + input[pins[FanIn - k]];
    const int before = counters[address];
    const int after = std::min(std::max(before + step, -counter_limit), counter_limit);
    counters[address] = static_cast<std::int16_t>(after);
    entries[address / 8] ^=
        static_cast<std::uint8_t>(((before ^ after) < 0 ? 1U : 0U) << (address % 8));
    addresses[table * period] = static_cast<std::uint8_t>(address);
    pins += FanIn;
    counters += std::size_t{1} << FanIn;
    entries += TableNetwork::table_bytes(FanIn);
  }
}

void WiringOptimiser::change_weights(VoteChange votes, InputBits input) {
  constexpr CounterFormat range(wide_counter_bits);
  const WeightLayout layout = network_.layout();
  const unsigned fan_in = settings_.fan_in;
  const std::size_t classes = layout.classes;
  const std::size_t entry_bytes = layout.entry_bytes();
  const std::size_t period = settings_.review_period;
  const bool raises = votes.raised != VoteChange::nobody;
  const bool lowers = votes.lowered != VoteChange::nobody;
  const std::array first_bits = {layout.first_bit(votes.raised), layout.first_bit(votes.lowered)};
  const auto weight = [&](int counter) { return weight_of(counter, layout.weight_bits); };

  for (std::size_t table = 0; table < settings_.tables_per_class; ++table) {
    std::size_t entry = table;
    for (unsigned k = fan_in; k-- > 0;)
      entry = 2 * entry + input[storage_.pins[table * fan_in + k]];
    const auto lead_at = [&](std::size_t at) {
      const std::int16_t* const counters = &storage_.counters[at * classes];
      return (raises ? weight(counters[votes.raised]) : 0) -
             (lowers ? weight(counters[votes.lowered]) : 0);
    };
    const int lead = lead_at(entry);
    for (unsigned k = 0; k < fan_in && !frozen_; ++k) {
      const int gain = lead_at(entry ^ (std::size_t{1} << k)) - lead;
      storage_.lesson_deltas[(table * fan_in + k) * period + storage_.lesson_counts[0]] =
          static_cast<std::int16_t>(gain * (1 - 2 * static_cast<int>((entry >> k) & 1U)));
    }
    const auto change = [&](std::uint32_t class_index, int step, std::uint32_t first_bit) {
      std::int16_t& counter = storage_.counters[entry * classes + class_index];
      const int before = counter;
      counter =
          static_cast<std::int16_t>(std::clamp(before + step, range.lowest(), range.highest()));
      // A weight lies within one aligned word, even in an entry that is smaller than a word.
      const std::size_t bit = 8 * entry * entry_bytes + first_bit;
      std::uint8_t* const word = &storage_.entries[bit / 32 * 4];
      const auto flipped = static_cast<std::uint32_t>(weight(before) ^ weight(counter));
      detail::store(word, detail::load<std::uint32_t>(word) ^ flipped << (bit % 32));
    };
    if (raises) change(votes.raised, step_, first_bits[0]);
    if (lowers) change(votes.lowered, -step_, first_bits[1]);
  }
}

void WiringOptimiser::keep_lesson(std::uint32_t class_index, int delta, InputBits input) {
  if (frozen_) return;

  std::uint32_t& lessons = storage_.lesson_counts[class_index];
  const std::size_t row = std::size_t{class_index} * settings_.review_period + lessons;
  std::transform(input.begin(), input.end(), &storage_.lesson_rows[row * storage_.row_bytes],
                 [sign = static_cast<std::int8_t>(delta)](std::uint8_t bit) {
                   return static_cast<std::int8_t>(-bit & sign);
                 });
  if (++lessons < settings_.review_period) return;
  review(class_index);
  lessons = 0;
}

void WiringOptimiser::review(std::uint32_t class_index) {
  // For each pin, the addresses at which it is clear.
  static constexpr std::array<std::uint64_t, limits::max_fan_in> clear = {
      0x5555555555555555U, 0x3333333333333333U, 0x0F0F0F0F0F0F0F0FU,
      0x00FF00FF00FF00FFU, 0x0000FFFF0000FFFFU, 0x00000000FFFFFFFFU};
  const auto add_credits = detail::KernelFunctions::of(kernel_).add_credits;
  const std::size_t period = settings_.review_period;
  Lessons lessons{&storage_.lesson_rows[class_index * period * storage_.row_bytes],
                  storage_.row_bytes, period};

  const std::uint32_t first_table = network_.first_table(class_index);
  for (std::uint32_t table = first_table; table < first_table + settings_.tables_per_class;
       ++table) {
    std::uint64_t entries = 0;
    if (!network_.is_wide()) {
      lessons.addresses = &storage_.lesson_addresses[table * period];
      entries = std::exchange(storage_.unlearnt_tables[table], network_.truth_table(table));
    }
    for (unsigned k = 0; k < settings_.fan_in; ++k) {
      const std::size_t pin = std::size_t{table} * settings_.fan_in + k;
      const unsigned apart = 1U << k;
      const std::uint64_t rises = ~entries & (entries >> apart) & clear[k];
      const std::uint64_t falls = entries & ~(entries >> apart) & clear[k];
      const std::uint32_t first = storage_.first_candidates[pin];
      const CreditUpdate update{
          .rises = rises | rises << apart,
          .falls = falls | falls << apart,
          .credits = credits_of(pin),
          .first_bit = first,
          .present = storage_.pins[pin] - first,
          .floor = credit_floor,
          .deltas = network_.is_wide() ? &storage_.lesson_deltas[pin * period] : nullptr};
      move_pin(pin, add_credits(lessons, update));
    }
  }
}

void WiringOptimiser::move_pin(std::size_t pin, std::int16_t highest_credit) {
  const auto lead = static_cast<std::int16_t>(settings_.move_lead);
  if (highest_credit <= lead) return;
  const std::span<std::int16_t> credits = credits_of(pin);
  const std::uint32_t first = storage_.first_candidates[pin];

  // Padding is no bit, and one that the table already reads would waste the pin.
  for (std::size_t i = settings_.input_bits - first; i < credits.size(); ++i)
    credits[i] = credit_floor;
  for (const std::uint32_t taken :
       storage_.pins.subspan(pin - pin % settings_.fan_in, settings_.fan_in)) {
    if (taken - first < credits.size() && credits[taken - first] > lead) {
      credits[taken - first] = static_cast<std::int16_t>(-lead);
    }
  }
  std::int16_t best = lead;
  for (const std::int16_t credit : credits) best = std::max(best, credit);
  if (best == lead) return;
  storage_.pins[pin] =
      first +
      static_cast<std::uint32_t>(std::find(credits.begin(), credits.end(), best) - credits.begin());
}

}  // namespace polycirc
