// The pieces of the Verilog in hw/. The front end's are in front_end_cost.cpp.

#include "model/logic_cost.hpp"

#include <bit>

#include "polycirc/link/protocol.hpp"
#include "price_list.hpp"

namespace polycirc::host {
namespace {

std::uint64_t parts_of(std::uint64_t whole, std::uint64_t part) {
  return (whole + part - 1) / part;
}

std::uint64_t score_bits(const Footprint& n) {
  return std::bit_width(n.highest_score());
}

std::uint64_t channels_of(const Footprint& n) {
  return n.row_bytes / n.slide.plane_bits();
}

/// The most columns or lines of the window that sliding tables read. A table's tile may lie nearly
/// a whole tile beyond its pins.
std::uint64_t window_side(std::uint64_t plane_side, unsigned positions) {
  return std::min<std::uint64_t>(plane_side, patch_side + 2 * positions - 2) - positions + 1;
}

/// Yosys puts a RAM into LUTs, or on an iCE40 into flip-flops, if by its libraries that is cheaper.
void add_memory(const Memory& memory, Fabric fabric, Bill& bill) {
  const auto [words, width] = memory;
  if (fabric == Fabric::ice40) {
    if (words * width <= 64 * parts_of(width, 16)) bill.add("flip_flop_ram_bit", words * width);
    return;
  }
  // A Xilinx's four LUTs hold 32 words of six bits, or 64 of three. Elsewhere six hold 16 of four.
  const bool is_xilinx = fabric == Fabric::xc7;
  const std::uint64_t banks = parts_of(words, is_xilinx ? 64 : 16);
  const std::uint64_t bits_each = !is_xilinx ? 4 : words <= 32 ? 6 : 3;
  const std::uint64_t slices = banks * parts_of(width, bits_each);
  const std::uint64_t choices = (banks - 1) * width;
  const std::uint64_t weight = is_xilinx ? slices + 7 * banks * width / bits_each : 4 * slices;
  if (weight + choices / 2 > 129 * parts_of(width, 36)) return;
  bill.add("ram_lut", slices * (is_xilinx ? 4 : 6));
  bill.add("ram_choice_bit", choices);
}

/// The encoder that makes all its comparisons at once.
void add_comparisons(const Footprint& n, Bill& bill) {
  // Of the bits that the tables may read, they are taken to read the dearest.
  const auto sum = [&](const Footprint::Tally& tally, unsigned free_inputs) {
    std::uint64_t inputs = 0;
    std::uint64_t left = n.pins();
    for (const auto& [each, count] : tally) {
      inputs += std::min(count, left) * beyond(each, free_inputs);
      left = beyond(left, count);
    }
    return inputs;
  };
  bill.add("comparison", n.bits());
  bill.add("compared_bit", sum(n.bits_by_inputs, 2));
  bill.add("compared_bit_past_6", sum(n.bits_by_inputs, 6));
  bill.add("unshared_compared_bit", sum(n.first_bits_by_inputs, 1));
  if (!n.front_end) bill.add("compared_high_bit", sum(n.features_by_high_bits, 0));
}

/// A vote is one bit of a table's output for one class.
void add_fixed_network(const Footprint& n, Bill& bill) {
  bill.add("vote", n.votes_with_over(0));
  bill.add("vote_past_2_pins", n.votes_with_over(2));
  bill.add("vote_past_4_pins", n.votes_with_over(4));
  bill.add("vote_past_5_pins", n.votes_with_over(5));
  bill.add("turn", n.turns_in_large_tables());
  if (n.weight_bits > 1) {
    bill.add("added_weight", std::uint64_t{n.tables_per_class - 1} * n.classes);
    bill.add("added_weight_bit", std::uint64_t{n.tables_per_class - 1} * n.classes * n.weight_bits);
  } else {
    bill.add("counted_vote", n.votes_with_over(0));
  }
  bill.add("ranked_bit", (n.classes - 1) * score_bits(n));
  bill.add("carried_score_bit", n.classes * score_bits(n) * std::bit_width(n.classes - 1));
}

void add_sliding_network(const Footprint& n, Bill& bill) {
  const Slide& slide = n.slide;
  const std::uint64_t across = slide.width / slide.columns;
  const std::uint64_t down = slide.height / slide.rows;
  // These read registers, so they cost otherwise than votes that merge with their comparisons.
  bill.add("sliding_vote", n.votes_with_over(0));
  bill.add("sliding_vote_past_2_pins", n.votes_with_over(2));
  bill.add("sliding_vote_past_4_pins", n.votes_with_over(4));
  bill.add("sliding_vote_past_5_pins", n.votes_with_over(5));
  bill.add("sliding_turn", n.turns_in_large_tables());
  bill.add("scan_bit", std::bit_width(slide.width) + std::bit_width(slide.height));
  bill.add("plane", n.planes);
  bill.add("contrast_channel", std::min<std::uint64_t>(n.contrast_planes, channels_of(n)));
  const std::uint64_t window =
      window_side(slide.width, slide.columns) * window_side(slide.height, slide.rows) * n.planes;
  bill.add("window_bit", window);
  // Registers beyond the last that a pin reads are left out.
  bill.add("read_window_bit", std::min(window, 4 * n.votes_with_over(0) * n.fan_in));
  const std::uint64_t tiles = std::min(across * down, n.tables());
  bill.add("tile", tiles);
  bill.add("tile_edge", std::min(across, n.tables()) + std::min(down, n.tables()));
  bill.add("sliding_table", n.tables());
  // A class's adders have an input for each table of its fullest tile, which has about twice its
  // share.
  const std::uint64_t each = n.tables_per_class;
  bill.add("sliding_adder_input", n.classes * std::min(each, 2 * each / tiles + 2));
  bill.add("class_total_bit", n.classes * score_bits(n));
}

void add_learning_network(const Footprint& n, std::uint64_t lanes, Bill& bill) {
  bill.add("learner");
  bill.add("learner_score_bit", score_bits(n));
  bill.add("lane", lanes);
  bill.add("lane_counter_bit", lanes * n.counter_bits);
  bill.add("wired_pin", beyond(n.pins(), lanes * n.fan_in));
  bill.add("class_table_bit", n.classes * std::bit_width(n.tables()));
  bill.add("learnt_score_bit", n.classes * score_bits(n));
  if (n.classes == 1) bill.add(n.gives_number ? Piece("number_rule") : "alarm_rule");
}

void add_board(const Footprint& n, Bill& bill) {
  bill.add("uart");
  bill.add("row_address_bit", std::bit_width(n.input_bytes()));
  bill.add("sent_bit", n.classes * (score_bits(n) + (n.gives_probabilities ? 16 : 0)));
  if (n.counter_bits != 0) bill.add("uart_learner");
  if (n.front_end) {
    bill.add("sample_bit", 32 + 8 * n.front_end->framing.sample_bytes());
  } else if (!n.slide.slides()) {
    bill.add("comparator_byte", n.feature_bytes());
    bill.add("stored_bit", n.bits());
    // The encoder's program is logic until it is worth a block RAM.
    bill.add("program_bit", std::min<std::uint64_t>(n.bits(), 128) * (6 + 8 * n.feature_bytes()));
  }
}

}  // namespace

std::vector<Memory> memories_of(const Footprint& n, const LogicForm& form) {
  std::vector<Memory> memories;
  if (form.on_board) memories.push_back({link::request_buffer_bytes(n.input_bytes()), 8});
  if (n.slide.slides()) {
    memories.push_back({n.slide.width, (window_side(n.slide.height, n.slide.rows) - 1) * n.planes});
    memories.insert(memories.end(), std::min<std::uint64_t>(n.contrast_planes, channels_of(n)),
                    {n.slide.width, 8});
  }
  if (n.front_end && !n.front_end->framing.is_windowed()) {
    const Framing& framing = n.front_end->framing;
    memories.push_back({framing.capacity, std::uint64_t{8} * framing.sample_bytes()});
  }
  if (n.counter_bits != 0) {
    const std::uint64_t slots = std::max<std::uint64_t>(2, parts_of(n.tables(), form.lanes));
    memories.insert(memories.end(), form.lanes, {slots << n.fan_in, n.counter_bits});
  }
  return memories;
}

Bill bill_for_logic(const Footprint& n, const LogicForm& form) {
  Bill bill = n.front_end ? n.front_end->logic : Bill{};
  bill.add("core");
  // A board takes a row a byte at a time, through one comparator.
  if (!n.slide.slides() && (n.front_end || !form.on_board)) add_comparisons(n, bill);
  if (n.slide.slides()) {
    add_sliding_network(n, bill);
  } else if (n.counter_bits != 0) {
    add_learning_network(n, form.lanes, bill);
  } else {
    add_fixed_network(n, bill);
  }
  if (n.has_head()) bill.add("head_bit", n.classes * score_bits(n));
  if (n.gives_probabilities) {
    bill.add("softmax");
    bill.add("softmax_class", n.classes);
  }
  if (form.on_board) add_board(n, bill);
  for (const Memory& memory : memories_of(n, form)) add_memory(memory, form.fabric, bill);
  return bill;
}

}  // namespace polycirc::host
