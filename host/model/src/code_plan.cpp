#include "model/code_plan.hpp"

#include <array>
#include <cmath>
#include <tuple>

#include "polycirc/stages/heads.hpp"

// What the C of host/emit costs under GCC 12 at -Os. The prices are the lowest, by linear
// programming, that put the bills of some 2,300 random exports a few per cent above what they took.
// So one price may carry part of its neighbour's. tests/firmware/bounds_test.cpp holds them to it.

namespace polycirc::host {
namespace {

/// In the order of `Processor`.
using PerProcessor = std::array<double, 3>;

struct Price {
  PerProcessor flash_bytes = {};
  PerProcessor ram_bytes = {};
  PerProcessor instructions = {};
};

// Plain tables, and the encoder before them.
constexpr Price plain_call{{151, 182, 136}, {70, 79, 48}, {24, 24, 24}};
constexpr Price encoding_loop{{36, 57, 81}, {0.4, 0, 0.2}, {4, 4, 4}};
constexpr Price encoded_bit{{0, 0, 0}, {0, 0, 0}, {8.5, 12, 10}};
constexpr Price encoded_byte{{12, 4.4, 4.3}, {0, 0, 0}, {2.9, 4.1, 3.4}};
constexpr Price plain_table{{0, 0, 0}, {0, 0, 0}, {11, 28, 5.9}};
constexpr Price plain_pin{{21, 9, 28}, {0, 0, 0}, {5, 2.8, 6}};
constexpr Price plain_class{{0, 0, 0}, {0, 0, 0}, {26, 30, 22}};

// Wide tables, as lines or as loops. First the call, and gathering the codes.
constexpr Price straight_call{{12, 12, 12}, {51, 64, 41}, {6, 6, 6}};
constexpr Price looped_call{{142, 144, 129}, {56, 80, 56}, {16, 16, 20}};
constexpr Price straight_code{{7, 11, 9.1}, {0, 0, 0}, {0.5, 4.5, 0.8}};
constexpr Price looped_code{{44, 47, 68}, {6, 12, 0}, {6.3, 9.7, 8.7}};
constexpr Price gathered_byte{{3.5, 8.4, 3.6}, {0, 0, 0}, {2.1, 3.3, 2.4}};
constexpr Price gathered_equality{{8.6, 8.2, 8}, {0, 0, 0}, {3, 3, 2}};
// A pin, and what a far code or a long threshold adds to it.
constexpr Price straight_pin{{6.8, 6.7, 18}, {0, 0, 0}, {3, 3.2, 5.3}};
constexpr Price gathered_pin{{2.3, 0, 1.3}, {0, 0, 0}, {0.5, 0, 0.4}};
constexpr Price pin_past_32{{0.5, 3.6, 0}, {0, 0.8, 0}, {0.1, 1.9, 0}};
constexpr Price pin_past_256{{1, 1.4, 1.1}, {0, 0, 0}, {0.2, 0.5, 0.3}};
constexpr Price pin_past_2048{{0.7, 0.8, 0}, {0, 0, 0}, {0, 0, 0}};
constexpr Price threshold_16{{8.2, 8.5, 7.2}, {0.1, 0, 0.2}, {1.2, 4.3, 1.7}};
constexpr Price threshold_32{{8, 6, 8}, {0.1, 0.2, 0.3}, {1, 2.2, 2}};
constexpr Price looped_pin{{16, 12, 29}, {0, 0, 0}, {5, 4.5, 8}};
constexpr Price looped_long_code{{3.7, 0, 3}, {0, 0, 0}, {0, 1.1, 1.2}};
// Fetching an entry, and adding it to the sums.
constexpr Price straight_table{{2, 2, 2}, {0, 0, 0}, {1, 3.6, 1}};
constexpr Price looped_table{{0, 0, 0}, {0, 0, 0}, {4, 4, 4}};
constexpr Price further_word{{3.5, 0, 4.2}, {0, 0, 0}, {1, 3.1, 1}};
constexpr Price word_loop{{30, 35, 63}, {0, 0, 0}, {11, 13, 13}};
constexpr Price straight_sum{{9.6, 5.4, 8.1}, {0, 0, 0}, {2.9, 1.5, 2.7}};
constexpr Price looped_sum{{0, 9.3, 0}, {0, 0, 0}, {3.9, 8.3, 2.9}};
constexpr Price stored_sum{{1.8, 6.7, 1.6}, {0, 0, 0}, {1.8, 3.6, 1.7}};
// Emptying the sums after a group of tables, and finding the winner.
constexpr Price looped_group{{0, 0, 0}, {0, 0, 0}, {12, 12, 12}};
constexpr Price emptied_sum{{0, 0, 0}, {0, 0, 0}, {9.7, 8.2, 9.5}};
constexpr Price straight_total{{5.7, 17, 13}, {0, 0, 0}, {0, 5.2, 0}};
constexpr Price looped_total{{21, 22, 49}, {0, 0, 0}, {3.8, 4.8, 2.5}};
constexpr Price cleared_total{{7.1, 5.4, 0}, {0, 0, 0}, {0.6, 0, 0}};
constexpr Price straight_class{{23, 24, 28}, {0, 0, 0}, {6.5, 7.5, 5.6}};
constexpr Price looped_class{{0, 0, 0}, {0, 0, 0}, {17, 27, 20}};
constexpr Price class_word{{38, 0, 0}, {8, 0, 8}, {2.4, 0, 4.5}};

// Sliding tables, and the planes before them. These are fitted to 42 exports.
constexpr Price sliding_call{{309.5, 316.3, 552.8}, {157.4, 169.4, 168.5}, {60, 80, 786.6}};
constexpr Price plane_loop{{71.6, 59.8, 36.1}, {4.4, 10.8, 13}, {123.6, 274.6, 0}};
constexpr Price plane_call{{16, 28.3, 16}, {8.7, 7.6, 0}, {0, 0, 0}};
constexpr Price plane_column{{0, 0, 0}, {0, 0, 0}, {15.3, 50.5, 0}};
constexpr Price level_bit{{0, 0, 0}, {0, 0, 0}, {9.9, 8.4, 9.7}};
constexpr Price long_code{{28, 22.9, 61.4}, {17.3, 11.9, 26}, {10.1, 12.4, 8.9}};
constexpr Price sliding_table{{0, 0, 0}, {0, 0, 0}, {0, 0, 2.4}};
// Four columns of a table's positions: for the table, for each pin, and for each four entries.
constexpr Price four_columns{{0, 0, 0}, {0, 0, 0}, {63.8, 102.5, 78.1}};
constexpr Price sliding_pin{{3.1, 33.6, 10.2}, {0, 0, 0}, {1.5, 7.2, 6}};
constexpr Price four_entries{{28.5, 26.4, 47.2}, {7.1, 7.6, 5.9}, {8, 13.9, 10.1}};

// A head, for which the scores are stored. These are counted from its code, and not fitted.
constexpr Price head_call{{72, 88, 104}, {24, 32, 32}, {26, 32, 28}};
constexpr Price kept_score{{0, 0, 0}, {4, 4, 4}, {0, 0, 0}};
constexpr Price stored_score{{14, 14, 16}, {0, 0, 0}, {5, 7, 5}};

// A learner: `init`, `learn` and `predict`. These lie above the shapes of the test that is named
// above. No instructions are promised.
constexpr Price lesson_calls{{520, 620, 760}, {120, 140, 130}};
constexpr Price alarm_lessons{{260, 340, 460}, {24, 24, 32}};
constexpr Price sliding_lessons{{360, 480, 560}, {240, 270, 270}};

class Bill {
 public:
  explicit Bill(Processor processor) : processor_(static_cast<std::size_t>(processor)) {}
  /// It starts with the head and the front end, if there are any.
  Bill(const Footprint& footprint, Processor processor) : Bill(processor) {
    if (footprint.has_head()) {
      add(head_call);
      add(kept_score, footprint.classes);
    }
    if (!footprint.front_end) return;
    const CodeCost& cost = footprint.front_end->on(processor);
    add_constants(cost.flash_bytes);
    add_locals(cost.ram_bytes);
    instructions_ += static_cast<double>(cost.instructions);
  }

  /// A piece that is written so many times, and run so many.
  void add(const Price& price, std::uint64_t written, std::uint64_t run) {
    flash_bytes_ += price.flash_bytes.at(processor_) * static_cast<double>(written);
    ram_bytes_ += price.ram_bytes.at(processor_) * static_cast<double>(written);
    instructions_ += price.instructions.at(processor_) * static_cast<double>(run);
  }
  void add(const Price& price, std::uint64_t times = 1) { add(price, times, times); }
  void add_constants(std::uint64_t bytes) { flash_bytes_ += static_cast<double>(bytes); }
  void add_locals(std::uint64_t bytes) { ram_bytes_ += static_cast<double>(bytes); }

  [[nodiscard]] CodeCost total() const {
    const auto whole = [](double sum) { return static_cast<std::uint64_t>(std::ceil(sum)); };
    return {whole(flash_bytes_), whole(ram_bytes_), whole(instructions_)};
  }

 private:
  std::size_t processor_;
  double flash_bytes_ = 0;
  double ram_bytes_ = 0;
  double instructions_ = 0;
};

unsigned index_bytes(std::uint64_t count) {
  return IndexSpan::width_for(static_cast<std::uint32_t>(count));
}

/// Making a byte of each bit, and the arrays that say which of them each pin reads.
void add_encoding(const Footprint& n, Bill& bill) {
  std::uint64_t left = n.pins();
  for (const Footprint::Kind& kind : n.kinds) {
    const std::uint64_t bits = std::min(kind.bits, left);
    const unsigned size = size_bytes(kind.type);
    left -= bits;
    bill.add(encoding_loop, 1, 1);
    bill.add(encoded_bit, 0, bits);
    bill.add(encoded_byte, size, size * bits);
    bill.add_constants(bits * (index_bytes(n.row_bytes) + size));
  }
  bill.add_constants(n.pins() * index_bytes(n.bits()));
}

CodeCost plain_cost(const Footprint& n, Processor processor) {
  Bill bill(n, processor);
  bill.add(plain_call);
  add_encoding(n, bill);
  bill.add(plain_table, 0, n.tables());
  bill.add(plain_pin, n.fan_in, n.pins());
  bill.add(plain_class, 0, n.classes);
  if (n.has_head()) bill.add(stored_score, 1, n.classes);
  bill.add_constants(n.entry_bytes() + std::uint64_t{n.classes + 1} * index_bytes(n.tables() + 1));
  bill.add_locals(n.bits());
  return bill.total();
}

CodeCost sliding_cost(const Footprint& n, Processor processor) {
  Bill bill(n, processor);
  bill.add(sliding_call);
  // A contrast reads two codes, so it is priced as two levels.
  const std::uint64_t loops =
      (n.contrast_planes > 0 ? 2U : 0U) + (n.contrast_planes < n.planes ? 1U : 0U);
  const std::uint64_t passes = n.planes + n.contrast_planes;
  bill.add(plane_loop, loops);
  bill.add(plane_call, n.planes);
  bill.add(plane_column, 0, passes * n.slide.width);
  bill.add(level_bit, 0, passes * n.slide.plane_bits());
  if (n.feature_bytes() > 1) bill.add(long_code, loops, passes * n.slide.plane_bits());

  const std::uint64_t words = n.tables() * ((n.slide.columns + 3U) / 4);
  const std::uint64_t fours = std::uint64_t{1} << (n.fan_in - 2);
  bill.add(sliding_table, 0, n.tables());
  bill.add(four_columns, 0, words);
  bill.add(sliding_pin, n.fan_in, words * n.fan_in);
  bill.add(four_entries, fours, words * fours);
  bill.add(plain_class, 0, n.classes);
  if (n.has_head()) bill.add(stored_score, 1, n.classes);
  bill.add_constants(n.pins() * index_bytes(n.bits()) + n.entry_bytes() +
                     std::uint64_t{n.classes + 1} * index_bytes(n.tables() + 1));
  bill.add_locals(n.bits());
  return bill.total();
}

/// Returns how many codes there may be.
std::uint64_t add_gathering(const Footprint& n, bool straight, Bill& bill) {
  std::uint64_t all = 0;
  for (const Footprint::Kind& kind : n.kinds) {
    const std::uint64_t codes = std::min(kind.codes, n.pins() - all);
    const bool equal = kind.comparison == Comparison::equal;
    const unsigned size = size_bytes(kind.type);
    const std::uint64_t written = straight ? codes : 1;
    all += codes;
    bill.add(straight ? straight_code : looped_code, written, codes);
    bill.add(gathered_byte, written * size, codes * size);
    // A narrower kind may be an equality, and take the place of a wider one.
    if (equal)
      bill.add(gathered_equality, straight ? std::min(kind.codes, n.pins()) : 1,
               std::min(kind.codes, n.pins()));
    if (!straight)
      bill.add_constants(codes * index_bytes(n.row_bytes) +
                         (equal ? std::min(kind.codes, n.pins()) * size : 0));
  }
  bill.add_locals(all * n.feature_bytes());
  return all;
}

CodeCost wide_cost(const Footprint& n, const CodePlan& plan, Processor processor) {
  const WeightLayout layout = n.layout();
  const bool direct = reads_row_directly(n);
  const bool straight = plan.straight;
  const std::uint64_t words = layout.words();
  const std::uint64_t tables = n.tables();
  const std::uint64_t groups = (tables - 1) / layout.capacity(plan.phases) + 1;
  const std::uint64_t written_tables = straight ? tables : 1;
  const std::uint64_t written_groups = straight ? groups : 1;
  const std::uint64_t written_pins = written_tables * n.fan_in;
  const bool unrolled = words <= CodePlan::most_unrolled_words;
  const std::uint64_t written_words = unrolled ? words : 1;
  const std::uint64_t sums = words * plan.phases;
  const std::uint64_t totals = words * plan.total_phases;

  Bill bill(n, processor);
  bill.add(straight ? straight_call : looped_call);
  const std::uint64_t codes = direct ? n.row_bytes : add_gathering(n, straight, bill);
  bill.add(straight ? straight_pin : looped_pin, written_pins, n.pins());
  const std::uint64_t reach = codes * n.feature_bytes();
  if (straight) {
    // Instructions hold only small offsets and constants.
    if (!direct) bill.add(gathered_pin, n.pins());
    if (reach > 32) bill.add(pin_past_32, n.pins());
    if (reach > 256) bill.add(pin_past_256, n.pins());
    if (reach > 2048) bill.add(pin_past_2048, n.pins());
    if (n.feature_bytes() > 1)
      bill.add(n.feature_bytes() == 2 ? threshold_16 : threshold_32, n.pins());
  } else if (n.feature_bytes() > 1) {
    bill.add(looped_long_code, written_pins, n.pins());
  }
  bill.add(straight ? straight_table : looped_table, written_tables, tables);
  if (!unrolled)
    bill.add(word_loop, written_tables + 2 * written_groups, (tables + 2 * groups) * words);
  if (words > 1) bill.add(further_word, written_tables, tables);
  bill.add(straight ? straight_sum : looped_sum, written_tables * written_words * plan.phases,
           tables * sums);
  // Only a few sums stay in registers.
  constexpr std::array<std::uint64_t, 3> registers = {4, 2, 8};
  const std::uint64_t held =
      unrolled ? std::min(sums, registers.at(static_cast<std::size_t>(processor))) : 0;
  bill.add(stored_sum, written_tables * (written_words * plan.phases - held),
           tables * (sums - held));
  if (!straight) bill.add(looped_group, 1, groups);
  bill.add(emptied_sum, written_groups * written_words * plan.phases, groups * sums);
  bill.add(straight ? straight_total : looped_total,
           written_groups * written_words * plan.total_phases, groups * totals);
  bill.add(cleared_total, straight ? totals : written_words * plan.total_phases, totals);
  bill.add(straight ? straight_class : looped_class, straight ? n.classes : 1, n.classes);
  if (n.has_head()) bill.add(stored_score, straight ? n.classes : 1, n.classes);
  if (!straight && words > 1) bill.add(class_word, 1, n.classes);

  bill.add_constants(n.entry_bytes());
  if (!straight) {
    const std::uint64_t alignment =
        std::max({std::min(layout.entry_bytes(), 4U), index_bytes(codes), n.feature_bytes()});
    const auto aligned = [](std::uint64_t bytes, std::uint64_t to) {
      return (bytes + to - 1) / to * to;
    };
    const std::uint64_t fan_in = n.fan_in;
    const std::uint64_t pin_bytes =
        aligned(fan_in * index_bytes(codes), n.feature_bytes()) + fan_in * n.feature_bytes();
    bill.add_constants(tables * aligned(pin_bytes, alignment) +
                       std::uint64_t{n.classes} * (2 + index_bytes(words)));
  }
  bill.add_locals(4 * (totals + sums));
  return bill.total();
}

/// The cost of a classifier with its learner. A lesson and a classification share the stack.
CodeCost with_learner(CodeCost cost, const Footprint& n, Processor processor) {
  if (n.counter_bits == 0) return cost;
  const std::uint64_t state_bytes =
      n.counter_bytes() + (n.classes == 1 ? sizeof(AlarmHead::State) : 0);
  Bill lesson(processor);
  lesson.add(lesson_calls);
  if (n.classes == 1) lesson.add(alarm_lessons);
  if (n.slide.slides()) lesson.add(sliding_lessons);
  // Wide tables classify without the encoded bits, but learn from them.
  if (n.is_wide()) add_encoding(n, lesson);
  lesson.add(plain_pin, n.fan_in);
  lesson.add(kept_score, n.classes);
  // The counters that it starts from, and a head start for each class.
  lesson.add_constants(state_bytes + std::uint64_t{4} * n.classes);
  lesson.add_locals(n.bits() + (n.front_end ? n.front_end->on(processor).ram_bytes : 0));
  const CodeCost added = lesson.total();
  cost.flash_bytes += added.flash_bytes;
  cost.ram_bytes = state_bytes + std::max(cost.ram_bytes, added.ram_bytes);
  return cost;
}

}  // namespace

bool reads_row_directly(const Footprint& footprint) {
  return footprint.kinds.size() == 1 && footprint.kinds[0].type == FeatureType::u8 &&
         footprint.kinds[0].comparison == Comparison::greater;
}

CodePlan plan_code(const Footprint& footprint, const CodeLimits& limits) {
  const auto whole = [&](const CodeCost& classifier) {
    return with_learner(classifier, footprint, limits.processor);
  };
  if (footprint.slide.slides()) return {.cost = whole(sliding_cost(footprint, limits.processor))};
  if (!footprint.is_wide()) return {.cost = whole(plain_cost(footprint, limits.processor))};
  const WeightLayout layout = footprint.layout();
  const auto demerit = [&](const CodePlan& plan) {
    // Where a learner cannot fit, the classifier still keeps its promise. Lines cost flash, so they
    // are written only if it is there for them, or a loop is too slow.
    return std::tuple(std::max(1.0, strain(limits.judge(plan.cost))),
                      strain(limits.judge(whole(plan.cost))) > 1,
                      plan.straight && !limits.flash_bytes, plan.cost.instructions);
  };
  // Compilers take minutes over more lines than this.
  constexpr std::uint64_t most_straight_pins = 2400;
  std::optional<CodePlan> best;
  for (unsigned phases = std::min(2U, layout.lanes_of(0));
       phases <= std::min(4U, layout.lanes_of(0)); ++phases) {
    CodePlan plan{.phases = phases, .total_phases = phases};
    while (layout.capacity(plan.total_phases) < footprint.tables()) plan.total_phases += phases;
    plan.total_phases = std::min(plan.total_phases, layout.lanes_of(0));
    for (const bool straight : {false, true}) {
      if (straight && footprint.pins() + footprint.classes > most_straight_pins) continue;
      plan.straight = straight;
      plan.cost = wide_cost(footprint, plan, limits.processor);
      if (!best || demerit(plan) < demerit(*best)) best = plan;
    }
  }
  best.value().cost = whole(best.value().cost);
  return best.value();
}

}  // namespace polycirc::host
