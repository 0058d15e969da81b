#include "model/code_plan.hpp"

#include <array>
#include <bit>
#include <tuple>

#include "polycirc/stages/heads.hpp"
#include "price_list.hpp"

// The pieces of the C in host/emit. The front end's are in front_end_cost.cpp.

namespace polycirc::host {
namespace {

unsigned index_bytes(std::uint64_t count) {
  return IndexSpan::width_for(static_cast<std::uint32_t>(count));
}

/// Making a byte of each bit, and the arrays that say which of them each pin reads. Only what
/// classifies is `timed`.
void add_encoding(const Footprint& n, bool timed, Bill& bill) {
  std::uint64_t left = n.pins();
  for (const Footprint::Kind& kind : n.kinds) {
    const std::uint64_t bits = std::min(kind.bits, left);
    const std::uint64_t run = timed ? bits : 0;
    const unsigned size = size_bytes(kind.type);
    left -= bits;
    bill.add("encoding_loop", 1, timed ? 1 : 0);
    bill.add("encoded_bit", 0, run);
    if (size > 1) bill.add(size == 2 ? Piece("encoded_16") : "encoded_32", 1, run);
    if (is_signed(kind.type)) bill.add("encoded_sign", 1, run);
    if (index_bytes(n.row_bytes) > 1) bill.add("encoded_far", 1, run);
    if (n.kinds.size() > 1) bill.add("encoded_among_kinds", 1, run);
    bill.constant_bytes += bits * (index_bytes(n.row_bytes) + size);
  }
  bill.constant_bytes += n.pins() * index_bytes(n.bits());
}

/// The entries of plain tables, and a loop over the classes that own them.
void add_owners(const Footprint& n, Bill& bill) {
  bill.add("plain_class", 0, n.classes);
  if (n.classes > 2) bill.add("class_loop");
  if (n.has_head() || n.gives_probabilities) bill.add("stored_score", 1, n.classes);
  bill.constant_bytes +=
      n.entry_bytes() + std::uint64_t{n.classes + 1} * index_bytes(n.tables() + 1);
}

/// This and the next two return the bytes of their arrays on the stack.
std::uint64_t add_plain_tables(const Footprint& n, Bill& bill) {
  bill.add("plain_call");
  add_encoding(n, /*timed=*/true, bill);
  add_owners(n, bill);
  constexpr std::array<Piece, 5> tables = {"table_of_2", "table_of_3", "table_of_4", "table_of_5",
                                           "table_of_6"};
  bill.add(tables.at(n.fan_in - limits::min_fan_in), 1, n.tables());
  if (index_bytes(n.bits()) > 1) bill.add("far_plain_pin", n.fan_in, n.pins());
  return n.bits();
}

void add_planes(const Footprint& n, Bill& bill) {
  const std::uint64_t pixels = n.slide.plane_bits();
  const std::uint64_t levels = n.planes - n.contrast_planes;
  const std::uint64_t contrasts = n.contrast_planes;
  const std::uint64_t loops = (levels > 0 ? 1U : 0U) + (contrasts > 0 ? 2U : 0U);
  // A contrast reads two codes.
  const std::uint64_t codes = (levels + 2 * contrasts) * pixels;
  bill.add("level_plane", levels);
  bill.add("level_column", 0, levels * n.slide.width);
  bill.add("level_pixel", levels > 0 ? 1 : 0, levels * pixels);
  bill.add("contrast_plane", contrasts);
  bill.add("contrast_column", 0, contrasts * n.slide.width);
  bill.add("contrast_pixel", contrasts > 0 ? 1 : 0, contrasts * pixels);
  if (n.row_bytes > pixels * n.feature_bytes()) bill.add("colour_code", loops, codes);
  if (n.feature_bytes() > 1)
    bill.add("long_pixel_byte", loops * n.feature_bytes(), codes * n.feature_bytes());
  if (!std::has_single_bit(n.row_bytes / pixels)) bill.add("odd_stride_code", loops, codes);
  if (pixels > 255) bill.add("pixel_past_256", loops, codes);
}

std::uint64_t add_sliding_tables(const Footprint& n, Bill& bill) {
  constexpr std::array<Piece, 5> four_columns = {"columns_of_2", "columns_of_3", "columns_of_4",
                                                 "columns_of_5", "columns_of_6"};
  bill.add("sliding_call");
  add_planes(n, bill);
  add_owners(n, bill);
  const std::uint64_t words = n.tables() * ((n.slide.columns + 3U) / 4);
  bill.add("sliding_table", 0, n.tables());
  bill.add(four_columns.at(n.fan_in - limits::min_fan_in), 1, words);
  if (n.slide.columns > 4) bill.add("column_loop", 1, words);
  if (index_bytes(n.bits()) > 1) bill.add("far_sliding_pin", n.fan_in, words * n.fan_in);
  bill.constant_bytes += n.pins() * index_bytes(n.bits());
  return n.bits();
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
    bill.add(straight ? Piece("straight_code") : "looped_code", written, codes);
    bill.add(straight ? Piece("straight_byte") : "looped_byte", written * size, codes * size);
    if (straight && n.row_bytes > 32) bill.add("far_straight_byte", codes * size);
    // A narrower kind may be an equality, and take the place of a wider one.
    if (equal)
      bill.add(straight ? Piece("straight_equality") : "looped_equality",
               straight ? std::min(kind.codes, n.pins()) : 1, std::min(kind.codes, n.pins()));
    if (!straight)
      bill.constant_bytes +=
          codes * index_bytes(n.row_bytes) + (equal ? std::min(kind.codes, n.pins()) * size : 0);
  }
  return all;
}

std::uint64_t add_wide_tables(const Footprint& n, const CodePlan& plan, Processor processor,
                              Bill& bill) {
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

  bill.add(straight ? Piece("straight_call") : "looped_call");
  const std::uint64_t codes = direct ? n.row_bytes : add_gathering(n, straight, bill);
  bill.add(straight ? Piece("straight_pin") : "looped_pin", written_pins, n.pins());
  const std::uint64_t reach = codes * n.feature_bytes();
  if (straight) {
    // Instructions hold only small offsets and constants.
    if (!direct) bill.add("gathered_pin", n.pins());
    if (reach > 32) bill.add("pin_past_32", n.pins());
    // A Cortex-M0 may keep the address of each far code on its stack, for the next pin to read it.
    if (direct) bill.add("far_code", std::min(n.pins() / 2, beyond(reach, 32)), 0);
    if (!direct && reach > 128) bill.add("far_gathered_pin", n.pins());
    if (reach > 256) bill.add("pin_past_256", n.pins());
    if (reach > 2048) bill.add("pin_past_2048", n.pins());
    if (n.feature_bytes() > 1)
      bill.add(n.feature_bytes() == 2 ? Piece("threshold_16") : "threshold_32", n.pins());
  } else if (n.feature_bytes() > 1) {
    bill.add("looped_long_code", written_pins, n.pins());
  }
  bill.add(straight ? Piece("straight_table") : "looped_table", written_tables, tables);
  if (!unrolled)
    bill.add("word_loop", written_tables + 2 * written_groups, (tables + 2 * groups) * words);
  if (words > 1) bill.add("further_word", written_tables, tables);
  // A word goes whole into its first sum, and masked into each of the others.
  bill.add(straight ? Piece("straight_word") : "looped_word", written_tables * written_words,
           tables * words);
  bill.add(!unrolled  ? Piece("word_loop_sum")
           : straight ? Piece("straight_sum")
                      : "looped_sum",
           written_tables * written_words * (plan.phases - 1), tables * (sums - words));
  if (plan.phases > 3) bill.add("fourth_sum", written_tables * written_words, tables * words);
  // Only a few sums stay in registers.
  constexpr std::array<std::uint64_t, 3> registers = {4, 2, 8};
  const std::uint64_t most_held = registers.at(static_cast<std::size_t>(processor));
  const std::uint64_t held = unrolled ? std::min(sums, most_held) : 0;
  bill.add("stored_sum", written_tables * (written_words * plan.phases - held),
           tables * (sums - held));
  if (!straight && index_bytes(codes) > 1) bill.add("far_looped_pin", written_pins, n.pins());
  if (!straight) bill.add("looped_group", 1, groups);
  bill.add("emptied_sum", written_groups * written_words * plan.phases, groups * sums);
  bill.add(straight ? Piece("straight_total") : "looped_total",
           written_groups * written_words * plan.total_phases, groups * totals);
  if (straight && unrolled) bill.add("stored_total", groups * beyond(totals + sums, 2 * most_held));
  bill.add("cleared_total", straight ? totals : written_words * plan.total_phases, totals);
  if (straight && !unrolled) bill.add("straight_class_in_memory", n.classes);
  bill.add(straight ? Piece("straight_class") : "looped_class", straight ? n.classes : 1,
           n.classes);
  if (n.has_head() || n.gives_probabilities)
    bill.add("stored_score", straight ? n.classes : 1, n.classes);
  if (!straight && words > 1) bill.add("class_word", 1, n.classes);

  bill.constant_bytes += n.entry_bytes();
  if (!straight) {
    const std::uint64_t alignment =
        std::max({std::min(layout.entry_bytes(), 4U), index_bytes(codes), n.feature_bytes()});
    const auto aligned = [](std::uint64_t bytes, std::uint64_t to) {
      return (bytes + to - 1) / to * to;
    };
    const std::uint64_t fan_in = n.fan_in;
    const std::uint64_t pin_bytes =
        aligned(fan_in * index_bytes(codes), n.feature_bytes()) + fan_in * n.feature_bytes();
    bill.constant_bytes += tables * aligned(pin_bytes, alignment) +
                           std::uint64_t{n.classes} * (2 + index_bytes(words));
  }
  return 4 * (totals + sums) + (direct ? 0 : reach);
}

/// `init`, `learn` and `predict`. No instructions are promised. It returns the bytes of a lesson's
/// arrays on the stack.
std::uint64_t add_learner(const Footprint& n, Bill& bill) {
  const bool is_alarm = n.classes == 1 && !n.gives_number;
  const std::uint64_t state_bytes = n.counter_bytes() + (is_alarm ? sizeof(AlarmHead::State) : 0);
  bill.add(is_alarm         ? Piece("alarm_lessons")
           : n.gives_number ? Piece("number_lessons")
                            : "class_lessons",
           1, 0);
  bill.add(n.slide.slides() ? Piece("sliding_lessons")
           : n.is_wide()    ? Piece("wide_lessons")
                            : "plain_lessons",
           1, 0);
  bill.add("lesson_pin", n.fan_in, 0);
  if (n.counter_bytes() < n.weights()) bill.add("nibble_lessons", 1, 0);
  if (n.is_balanced) bill.add("balanced_lessons", 1, 0);
  if (n.decides) bill.add("decided_lessons", 1, 0);
  // Wide tables classify without the encoded bits, but learn from them.
  if (n.is_wide()) add_encoding(n, /*timed=*/false, bill);
  // The counters that it starts from, and a head start for each class.
  bill.constant_bytes +=
      state_bytes + (n.is_balanced ? n.classes * index_bytes(n.highest_score()) : 0);
  bill.variable_bytes += state_bytes;
  return n.bits() + n.classes * n.score_bytes();
}

}  // namespace

bool reads_row_directly(const Footprint& footprint) {
  return footprint.kinds.size() == 1 && footprint.kinds[0].type == FeatureType::u8 &&
         footprint.kinds[0].comparison == Comparison::greater;
}

Bill bill_for_code(const Footprint& n, const CodePlan& plan, Processor processor) {
  Bill bill = n.front_end ? n.front_end->code : Bill{};
  bill.add("export");
  std::uint64_t stack_bytes = n.slide.slides() ? add_sliding_tables(n, bill)
                              : n.is_wide()    ? add_wide_tables(n, plan, processor, bill)
                                               : add_plain_tables(n, bill);
  if (n.has_head()) {
    bill.add(n.decides ? Piece("decision") : "one_score");
    stack_bytes += n.classes * n.score_bytes();
  }
  if (n.gives_probabilities) {
    bill.add("probabilities");
    bill.add("probability", 0, n.classes);
  }
  // A lesson and a classification share the stack.
  if (n.counter_bits != 0) stack_bytes = std::max(stack_bytes, add_learner(n, bill));
  bill.variable_bytes += stack_bytes;
  // Instructions hold only small offsets.
  if (stack_bytes > 256) bill.add("stack_past_256", 1, 0);
  if (stack_bytes > 2048) bill.add("stack_past_2048", 1, 0);
  return bill;
}

std::vector<CodePlan> forms_of_code(const Footprint& footprint) {
  if (!footprint.is_wide()) return {{}};
  const WeightLayout layout = footprint.layout();
  // Compilers take minutes over more lines than this.
  constexpr std::uint64_t most_straight_pins = 2400;
  std::vector<CodePlan> forms;
  for (unsigned phases = std::min(2U, layout.lanes_of(0));
       phases <= std::min(4U, layout.lanes_of(0)); ++phases) {
    CodePlan plan{.phases = phases, .total_phases = phases};
    while (layout.capacity(plan.total_phases) < footprint.tables()) plan.total_phases += phases;
    plan.total_phases = std::min(plan.total_phases, layout.lanes_of(0));
    forms.push_back(plan);
    plan.straight = true;
    if (footprint.pins() + footprint.classes <= most_straight_pins) forms.push_back(plan);
  }
  return forms;
}

CodePlan plan_code(const Footprint& footprint, const CodeLimits& limits) {
  const auto price = [&](const CodePlan& plan, const Footprint& n) {
    return bill_for_code(n, plan, limits.processor).on(limits.processor);
  };
  std::vector<CodePlan> plans = forms_of_code(footprint);
  for (CodePlan& plan : plans) plan.cost = price(plan, footprint);
  const auto demerit = [&](const CodePlan& plan) {
    const double whole = strain(limits.judge(plan.cost));
    double alone = whole;
    // Where the rest cannot fit, the classifier still keeps its promise.
    if (whole > 1 && (footprint.counter_bits != 0 || footprint.gives_probabilities)) {
      Footprint bare = footprint;
      bare.counter_bits = 0;
      bare.gives_probabilities = false;
      alone = strain(limits.judge(price(plan, bare)));
    }
    // Lines cost flash, so they are written only if it is there for them, or a loop is too slow.
    return std::tuple(whole > 1, std::max(1.0, alone), plan.straight && !limits.flash_bytes,
                      plan.cost.instructions);
  };
  return std::ranges::min(plans, {}, demerit);
}

}  // namespace polycirc::host
