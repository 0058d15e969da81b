#include "polycirc/models/wiring_optimiser.hpp"

#include <algorithm>

#include "kernels/kernel_table.hpp"

namespace polycirc {
namespace {

/// A bit that was bad for a long time can still come back from here.
constexpr std::int16_t credit_floor = -8000;
constexpr std::uint32_t max_move_setting = 4000;
/// Fewer leave too little choice, whatever the memory limit.
constexpr std::uint32_t min_candidates = 16;

Status check(const WiringOptimiser::Settings& settings) {
  if (settings.input_bits == 0 || settings.classes < 2 || settings.tables_per_class == 0 ||
      settings.fan_in < limits::min_fan_in || settings.move_period == 0 ||
      settings.move_period > max_move_setting || settings.move_lead > max_move_setting) {
    return Status::invalid_argument;
  }
  if (settings.input_bits > limits::input_bits || settings.classes > limits::classes ||
      settings.tables_per_class > limits::tables / settings.classes ||
      settings.fan_in > limits::max_fan_in) {
    return Status::past_limit;
  }
  return Status::ok;
}

}  // namespace

WiringOptimiser::WiringOptimiser(const Settings& settings, Kernel kernel, const Storage& storage,
                                 const CounterOptimiser& entries, Random random)
    : settings_(settings), kernel_(kernel), storage_(storage), entries_(entries), random_(random) {}

WiringOptimiser::Storage WiringOptimiser::allocate(const Settings& settings, Arena& arena) {
  const std::size_t tables = std::size_t{settings.classes} * settings.tables_per_class;
  const std::size_t pins = tables * settings.fan_in;
  const std::size_t affordable = settings.max_credit_bytes / sizeof(std::int16_t) / pins;
  const auto candidates = static_cast<std::uint32_t>(std::min<std::size_t>(
      settings.input_bits, std::max<std::size_t>(affordable, min_candidates)));
  return {.class_ends = arena.take<std::uint32_t>(settings.classes),
          .pins = arena.take<std::uint32_t>(pins),
          .first_entries =
              arena.take<std::uint8_t>(tables * TableNetwork::table_bytes(settings.fan_in)),
          .first_candidates = arena.take<std::uint32_t>(pins),
          .credits = arena.take<std::int16_t>(std::uint64_t{pins} * candidates),
          .candidates = candidates};
}

Result<std::size_t> WiringOptimiser::bytes_needed(const Settings& settings) {
  if (const Status status = check(settings); status != Status::ok) return status;
  Arena meter;
  allocate(settings, meter);
  (void)meter.take<std::byte>(CounterOptimiser::bytes_needed(
      settings.classes * settings.tables_per_class, settings.fan_in, CounterFormat()));
  return meter.bytes_needed();
}

void WiringOptimiser::draw_wiring(const Settings& settings, const Storage& storage,
                                  Random& random) {
  for (std::size_t pin = 0; pin < storage.pins.size(); ++pin) {
    const auto siblings = storage.pins.subspan(pin - pin % settings.fan_in, pin % settings.fan_in);
    std::uint32_t bit = 0;
    do {
      bit = random.below(settings.input_bits);
    } while (siblings.size() < settings.input_bits &&
             std::find(siblings.begin(), siblings.end(), bit) != siblings.end());
    storage.pins[pin] = bit;
    // Centring the run on a uniform draw leaves the first and last bits as easy to reach as any.
    storage.first_candidates[pin] = std::min(bit - std::min(bit, storage.candidates / 2),
                                             settings.input_bits - storage.candidates);
  }
}

Result<WiringOptimiser> WiringOptimiser::create(const Settings& settings, Kernel kernel,
                                                Arena& arena) {
  if (const Status status = check(settings); status != Status::ok) return status;
  const Storage storage = allocate(settings, arena);
  if (arena.exhausted()) return Status::out_of_memory;

  Random random(settings.seed);
  for (std::uint32_t c = 0; c < settings.classes; ++c) {
    storage.class_ends[c] = (c + 1) * settings.tables_per_class;
  }
  draw_wiring(settings, storage, random);
  for (std::uint8_t& eight : storage.first_entries)
    eight = static_cast<std::uint8_t>(random.next());

  const Result<TableNetwork> start =
      TableNetwork::create({.fan_in = settings.fan_in,
                            .input_bits = settings.input_bits,
                            .class_ends = std::span<const std::uint32_t>(storage.class_ends),
                            .pins = std::span<const std::uint32_t>(storage.pins),
                            .entries = storage.first_entries});
  if (!start) return start.status();
  const auto entries = CounterOptimiser::create(*start, CounterFormat(), {}, arena);
  if (!entries) return entries.status();
  return WiringOptimiser(settings, kernel, storage, *entries, random);
}

std::span<std::int16_t> WiringOptimiser::credits_of(std::size_t pin) const {
  return storage_.credits.subspan(pin * storage_.candidates, storage_.candidates);
}

int WiringOptimiser::credit(std::uint32_t table, unsigned k, std::uint32_t bit) const {
  const std::size_t pin = std::size_t{table} * settings_.fan_in + k;
  const std::uint32_t candidate = bit - storage_.first_candidates[pin];
  return candidate < storage_.candidates ? credits_of(pin)[candidate] : 0;
}

void WiringOptimiser::put(const NetworkChange& change) {
  const auto add_credits = detail::KernelTable::of(kernel_).add_credits;
  change.for_each_table([&](const TableChange& share) {
    if (random_.below(full_rate) < rate_) entries_.put(share);
    if (frozen_) return;
    for (unsigned k = 0; k < settings_.fan_in; ++k) {
      const std::size_t pin = std::size_t{share.table} * settings_.fan_in + k;
      if (const int delta = share.pin_delta(k); delta != 0) {
        add_credits(credits_of(pin), &change.input()[storage_.first_candidates[pin]], delta);
      }
    }
  });

  if (frozen_ || ++examples_since_move_ < settings_.move_period) return;
  examples_since_move_ = 0;
  for (std::size_t pin = 0; pin < storage_.pins.size(); ++pin) move_pin(pin);
}

void WiringOptimiser::move_pin(std::size_t pin) {
  const auto lower_credits = detail::KernelTable::of(kernel_).lower_credits;
  const std::span<std::int16_t> credits = credits_of(pin);
  const std::uint32_t first = storage_.first_candidates[pin];
  const std::int16_t present = credits[storage_.pins[pin] - first];
  const auto lead = static_cast<std::int16_t>(settings_.move_lead);

  // A bit that the table already reads would waste the pin, so it is held behind.
  for (const std::uint32_t taken :
       storage_.pins.subspan(pin - pin % settings_.fan_in, settings_.fan_in)) {
    if (taken != storage_.pins[pin] && taken - first < credits.size() &&
        credits[taken - first] > present + lead) {
      credits[taken - first] = static_cast<std::int16_t>(present - lead);
    }
  }

  // Credits are kept relative to the present bit's, so they cannot grow without bound.
  const std::int16_t best = lower_credits(credits, present, credit_floor);
  if (best <= lead) return;
  const auto chosen = std::find(credits.begin(), credits.end(), best) - credits.begin();
  storage_.pins[pin] = first + static_cast<std::uint32_t>(chosen);
  lower_credits(credits, best, credit_floor);
}

}  // namespace polycirc
