#include "polycirc/models/sliding_optimiser.hpp"

#include <algorithm>
#include <utility>

#include "kernels/kernel_functions.hpp"
#include "polycirc/bits/operations.hpp"
#include "polycirc/models/sliding.hpp"

namespace polycirc {
namespace {

using detail::SlidingReview;
static_assert(SlidingOptimiser::review_period == SlidingReview::lessons);

Status check_sliding(const SlidingOptimiser::Settings& settings) {
  const Slide& slide = settings.slide;
  if (slide.positions() == 0 || slide.columns > slide.width || slide.rows > slide.height ||
      settings.planes == 0 || settings.classes < 2 || settings.tables_per_class == 0 ||
      settings.fan_in < limits::min_fan_in || settings.patch_side == 0 ||
      settings.move_lead > 1U << 20)
    return Status::invalid_argument;
  return std::uint64_t{settings.planes} * slide.plane_bits() > limits::input_bits ||
                 settings.classes > limits::classes || settings.fan_in > limits::max_fan_in ||
                 std::uint64_t{settings.tables_per_class} * settings.classes > limits::tables
             ? Status::past_limit
             : Status::ok;
}

/// A table with one pin held at a value.
std::uint64_t with_pin_held(std::uint64_t entries, unsigned k, unsigned value) {
  const unsigned apart = 1U << k;
  const std::uint64_t where_clear = ~std::uint64_t{0} / ((std::uint64_t{1} << apart) + 1);
  const std::uint64_t kept = (entries >> (value * apart)) & where_clear;
  return kept | kept << apart;
}

}  // namespace

std::uint32_t SlidingOptimiser::Patch::bit(std::uint32_t corner, std::uint32_t candidate) const {
  const std::uint32_t line = candidate / columns;
  return corner + line / rows * slide.plane_bits() + line % rows * slide.width +
         candidate % columns;
}

std::uint32_t SlidingOptimiser::Patch::candidate(std::uint32_t corner, std::uint32_t bit) const {
  const std::uint32_t x = bit % slide.width - corner % slide.width;
  const std::uint32_t y = bit / slide.width % slide.height - corner / slide.width;
  return x < columns && y < rows
             ? std::min(size, (bit / slide.plane_bits() * rows + y) * columns + x)
             : size;
}

SlidingOptimiser::Storage SlidingOptimiser::allocate(const Settings& settings, Arena& arena) {
  const Slide& slide = settings.slide;
  Patch patch{slide, std::min<std::uint32_t>(settings.patch_side, slide.width - slide.columns + 1U),
              std::min<std::uint32_t>(settings.patch_side, slide.height - slide.rows + 1U)};
  patch.size = settings.planes * patch.columns * patch.rows;
  const std::uint64_t classes = settings.classes;
  const std::uint64_t tables = classes * settings.tables_per_class;
  const std::size_t bits = std::size_t{settings.planes} * slide.plane_bits();
  return {.patch = patch,
          .class_ends = arena.take<std::uint32_t>(classes),
          .pins = arena.take<std::uint32_t>(tables * settings.fan_in),
          .entries = arena.take<std::uint8_t>(tables * TableNetwork::table_bytes(settings.fan_in)),
          .counters = arena.take<std::int16_t>(tables << settings.fan_in),
          .corners = arena.take<std::uint32_t>(tables),
          .unlearnt_tables = arena.take<std::uint64_t>(tables),
          .credits = arena.take<std::int32_t>(tables * settings.fan_in * patch.size),
          .lesson_counts = arena.take<std::uint64_t>(classes),
          .lesson_rows = arena.take<Word>(classes * review_period * words_for(bits)),
          .lowered = arena.take<std::uint8_t>(classes * SlidingReview::lesson_bytes),
          .stacked = arena.take<std::uint8_t>(bits + sizeof(Word)),
          .sliced_lessons = arena.take<detail::Slice>(
              std::uint64_t{bits} * (SlidingReview::lesson_bytes / sizeof(detail::Slice)))};
}

Result<std::size_t> SlidingOptimiser::bytes_needed(const Settings& settings) {
  if (const Status status = check_sliding(settings); status != Status::ok) return status;
  Arena meter;
  allocate(settings, meter);
  return meter.bytes_needed();
}

void SlidingOptimiser::draw_tables(const Settings& settings, const Storage& storage) {
  const Slide& slide = settings.slide;
  const Patch& patch = storage.patch;
  const std::uint64_t origin = Random(settings.seed).next();
  for (std::size_t table = 0; table < storage.corners.size(); ++table) {
    // Each has a seed of its own, so it starts alike in any slice.
    const std::uint64_t place = settings.first_table + table % settings.tables_per_class;
    Random random(origin + place * settings.classes + table / settings.tables_per_class);
    const std::uint32_t top = random.below(slide.height - slide.rows - patch.rows + 2);
    const std::uint32_t left = random.below(slide.width - slide.columns - patch.columns + 2);
    storage.corners[table] = top * slide.width + left;
    const std::span pins = storage.pins.subspan(table * settings.fan_in, settings.fan_in);
    for (unsigned k = 0; k < pins.size(); ++k) {
      do {
        pins[k] = patch.bit(storage.corners[table], random.below(patch.size));
      } while (k < patch.size && std::ranges::count(pins.first(k), pins[k]) != 0);
    }
    constexpr int spread = WiringOptimiser::full_step;
    for (std::int16_t& counter :
         storage.counters.subspan(table << settings.fan_in, std::size_t{1} << settings.fan_in))
      counter = static_cast<std::int16_t>(static_cast<int>(random.below(2 * spread)) - spread);
  }
}

Result<SlidingOptimiser> SlidingOptimiser::create(const Settings& settings, Kernel kernel,
                                                  Arena& arena) {
  if (const Status status = check_sliding(settings); status != Status::ok) return status;
  const Storage storage = allocate(settings, arena);
  if (arena.exhausted()) return Status::out_of_memory;
  for (std::uint32_t c = 0; c < settings.classes; ++c)
    storage.class_ends[c] = (c + 1) * settings.tables_per_class;
  draw_tables(settings, storage);

  const Result<TableNetwork> network =
      TableNetwork::create({.fan_in = settings.fan_in,
                            .input_bits = settings.planes * settings.slide.plane_bits(),
                            .class_ends = std::span<const std::uint32_t>(storage.class_ends),
                            .pins = std::span<const std::uint32_t>(storage.pins),
                            .entries = storage.entries,
                            .slide = settings.slide});
  if (!network) return network.status();
  for (std::size_t i = 0; i < storage.counters.size(); ++i)
    network->write_weight(storage.entries, i, storage.counters[i] >= 0 ? 1 : 0);
  for (std::uint32_t t = 0; t < storage.unlearnt_tables.size(); ++t)
    storage.unlearnt_tables[t] = network->truth_table(t);
  return SlidingOptimiser(settings, kernel, storage, *network);
}

void SlidingOptimiser::set_step(int step) {
  step_ = std::clamp(step, 1, WiringOptimiser::full_step);
}

int SlidingOptimiser::credit(std::uint32_t table, unsigned k, std::uint32_t bit) const {
  const Patch& patch = storage_.patch;
  const std::uint32_t candidate = patch.candidate(storage_.corners[table], bit);
  const std::size_t pin = std::size_t{table} * settings_.fan_in + k;
  return candidate < patch.size ? storage_.credits[pin * patch.size + candidate] : 0;
}

BitMatrix SlidingOptimiser::lessons_of(std::uint32_t class_index) const {
  const std::size_t words = review_period * words_for(network_.input_bits());
  return {storage_.lesson_rows.subspan(class_index * words, words), review_period,
          network_.input_bits()};
}

void SlidingOptimiser::put(const NetworkChange& change) {
  const VoteChange votes = change.votes();
  const InputBits input = change.input();
  if (votes.is_zero()) return;
  require(std::max(votes.raised, votes.lowered) < settings_.classes &&
          input.size() == network_.input_bits());
  std::ranges::copy(input, storage_.stacked.begin());
  stack_rows(settings_.slide, storage_.stacked.first(input.size()));
  teach(votes.raised, 1, input);
  teach(votes.lowered, -1, input);
}

void SlidingOptimiser::teach(std::uint32_t class_index, int delta, InputBits input) {
  const unsigned fan_in = settings_.fan_in;
  const std::size_t first = network_.first_table(class_index);
  detail::KernelFunctions::of(kernel_).teach_sliding(
      {.stacked = storage_.stacked.data(),
       .block_mask = settings_.slide.block_mask(),
       .fan_in = fan_in,
       .pins =
           storage_.pins.subspan(first * fan_in, std::size_t{settings_.tables_per_class} * fan_in),
       .counters = &storage_.counters[first << fan_in],
       .entries = &storage_.entries[first * TableNetwork::table_bytes(fan_in)],
       .step = static_cast<std::int16_t>(delta * step_),
       .most_positions = most_positions,
       .counter_limit = 127 * WiringOptimiser::full_step});
  if (frozen_) return;

  const auto lesson =
      static_cast<std::size_t>(storage_.lesson_counts[class_index]++ % review_period);
  require(pack(kernel_, input, lessons_of(class_index)[lesson]) == Status::ok);
  std::uint8_t& eight = storage_.lowered[class_index * SlidingReview::lesson_bytes + lesson / 8];
  eight = static_cast<std::uint8_t>(eight >> 1 | (delta < 0 ? 0x80 : 0));
  if (lesson + 1 == review_period) review(class_index);
}

void SlidingOptimiser::review(std::uint32_t class_index) {
  const Patch& patch = storage_.patch;
  const unsigned fan_in = settings_.fan_in;
  const std::span words(reinterpret_cast<Word*>(storage_.sliced_lessons.data()),
                        storage_.sliced_lessons.size_bytes() / sizeof(Word));
  require(transpose(kernel_, lessons_of(class_index),
                    {words, network_.input_bits(), review_period}) == Status::ok);
  SlidingReview job{.inputs = storage_.sliced_lessons[0].bytes.data(),
                    .lowered = &storage_.lowered[class_index * SlidingReview::lesson_bytes],
                    .slide = settings_.slide,
                    .held = {},
                    .patch_columns = patch.columns,
                    .patch_rows = patch.rows,
                    .credits = {}};
  const unsigned reviewed = std::min(settings_.reviewed_pins, fan_in);
  const auto turn = static_cast<unsigned>(storage_.lesson_counts[class_index] / review_period *
                                          reviewed % fan_in);
  for (std::uint32_t table = network_.first_table(class_index);
       table < network_.first_table(class_index + 1); ++table) {
    std::uint64_t entries =
        std::exchange(storage_.unlearnt_tables[table], network_.truth_table(table));
    // The kernel takes six pins, so it is made the same whatever the missing ones are.
    for (unsigned k = fan_in; k < limits::max_fan_in; ++k) entries = with_pin_held(entries, k, 0);
    for (unsigned k = 0; k < fan_in; ++k)
      job.held[0].pins[k] = job.held[1].pins[k] = network_.pin(table, k);
    job.corner = storage_.corners[table];
    for (unsigned i = 0; i < reviewed; ++i) {
      const unsigned k = (turn + i) % fan_in;
      for (const unsigned value : {0U, 1U})
        job.held[value].set_entries(with_pin_held(entries, k, value));
      job.credits =
          storage_.credits.subspan((std::size_t{table} * fan_in + k) * patch.size, patch.size);
      detail::KernelFunctions::of(kernel_).review_sliding(job);
      move_pin(table, k, job.credits);
    }
  }
}

void SlidingOptimiser::move_pin(std::uint32_t table, unsigned k, std::span<std::int32_t> credits) {
  const std::uint32_t corner = storage_.corners[table];
  const std::span pins =
      storage_.pins.subspan(std::size_t{table} * settings_.fan_in, settings_.fan_in);
  const auto lead = static_cast<std::int32_t>(settings_.move_lead);
  // A bit that was bad for a long time can still come back from the floor.
  const std::int32_t floor = -500 * lead;
  const std::int32_t present = credits[storage_.patch.candidate(corner, pins[k])];
  for (std::int32_t& credit : credits) credit = std::max(credit - present, floor);
  // A bit that the table already reads would waste the pin.
  for (const std::uint32_t taken : pins) {
    std::int32_t& credit = credits[storage_.patch.candidate(corner, taken)];
    if (credit > lead) credit = -lead;
  }
  std::int32_t best = lead;
  for (const std::int32_t credit : credits) best = std::max(best, credit);
  if (best == lead) return;
  pins[k] = storage_.patch.bit(
      corner, static_cast<std::uint32_t>(std::ranges::find(credits, best) - credits.begin()));
}

}  // namespace polycirc
