#include "train/costs.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "hw/design.hpp"
#include "polycirc/arena.hpp"
#include "polycirc/link/protocol.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

std::uint32_t input_bytes(const Footprint& n) {
  return n.front_end ? n.front_end->framing.row_bytes() : n.row_bytes;
}

std::vector<Cost> costs_on(const Footprint& n, const ProcessorBudget& room) {
  constexpr std::uint64_t code_bytes = std::uint64_t{16} * 1024;
  constexpr std::uint64_t stack_bytes = 1920;
  const auto index_bytes = [](std::uint64_t count) {
    return IndexSpan::width_for(static_cast<std::uint32_t>(count));
  };
  const std::uint64_t counters = n.counter_bytes();
  const FrontEndCost front_end = n.front_end.value_or(FrontEndCost{});
  // The firmware then has more code, and a row for the stream beside that of a request.
  const std::uint64_t for_signals =
      n.front_end ? std::uint64_t{5} * 1024 + front_end.file_bytes : 0;
  const std::uint64_t stream_bytes = n.front_end ? 256 + front_end.work_bytes + input_bytes(n) : 0;
  const std::uint64_t for_heads = n.has_head() ? 3 * 1024 : 0;
  const std::uint64_t for_encoder = n.slide.slides()
                                        ? std::uint64_t{3} * 1024 + sizeof(BitPlane) * n.planes
                                        : n.bits() * (index_bytes(n.row_bytes) + n.feature_bytes());
  const std::uint64_t model = for_signals + for_heads + for_encoder +
                              n.pins() * index_bytes(n.bits()) + n.entry_bytes() + counters +
                              std::uint64_t{4} * n.classes;
  const std::uint64_t ram = stack_bytes + (n.has_head() ? 160 : 0) + (n.slide.slides() ? 256 : 0) +
                            Arena::bytes_for<std::uint32_t>(n.classes) + n.bits() +
                            link::request_buffer_bytes(input_bytes(n)) + stream_bytes +
                            (counters == 0 ? 0 : counters + n.entry_bytes());
  std::vector<Cost> costs = {{"bytes of flash", code_bytes + model, room.flash_bytes},
                             {"bytes of RAM", ram, room.ram_bytes}};
  if (counters > 0) costs.push_back({"bytes for saving", counters + 64, room.saving_bytes});
  return costs;
}

std::uint64_t all_score_bits(const Footprint& n) {
  return std::bit_width(n.highest_score()) * n.classes;
}

/// Of the tables and the adders. The constants in this file are fitted to designs of 30 to 1,200
/// tables, so as to lie just above them all.
std::uint64_t voting_luts(const Footprint& n, const LogicBudget& room) {
  const unsigned extra_pins = n.fan_in - std::min(n.fan_in, room.lut_inputs);
  // A bit of a weight and its share of the adders, in tenths, by the pins beyond a LUT's.
  constexpr std::array<std::uint64_t, 3> on_four_inputs = {29, 58, 110};
  const std::uint64_t tenths = room.lut_inputs == 6 ? 20
                               : room.plain_cells && extra_pins == 2
                                   ? 85
                                   : on_four_inputs.at(extra_pins);
  const std::uint64_t carry_tenths = n.weight_bits > 1 ? 20 : 0;
  return (n.weights() >> n.fan_in) * (n.layout().weight_bits * tenths + carry_tenths) / 10;
}

/// Of the encoder that makes all its comparisons at once.
std::uint64_t comparing_luts(const Footprint& n, const LogicBudget& room) {
  std::uint64_t luts = 0;
  std::uint64_t left = n.pins();
  for (const auto& [inputs, count] : n.bits_by_inputs) {
    const std::uint64_t bits = std::min(count, left);
    left -= bits;
    // Each LUT of a chain takes the one before, and as many new inputs as are left.
    luts += bits * ((inputs + room.lut_inputs - 3) / (room.lut_inputs - 1));
  }
  return luts;
}

/// Each score is compared with a constant, and so may a lead be.
std::uint64_t head_luts(const Footprint& n) {
  return n.has_head() ? 8 + 2 * all_score_bits(n) : 0;
}

/// The most columns or lines of the window that sliding tables read. A table's tile may lie nearly
/// a whole tile beyond its pins.
std::uint64_t window_side(std::uint64_t plane_side, unsigned positions) {
  return std::min<std::uint64_t>(plane_side, patch_side + 2 * positions - 2) - positions + 1;
}

/// What the line buffers hold for each column: the planes, and the channels that are compared.
std::uint64_t buffered_bits(const Footprint& n) {
  const std::uint64_t channels = n.row_bytes / n.slide.plane_bits();
  return (window_side(n.slide.height, n.slide.rows) - 1) * n.planes +
         (n.contrast_planes > 0 ? 8 * channels : 0);
}

/// Of the core that takes pixels.
std::uint64_t sliding_luts(const Footprint& n, const LogicBudget& room) {
  const Slide& slide = n.slide;
  const bool small = room.lut_inputs < 6;
  const std::uint64_t channels = n.row_bytes / slide.plane_bits();
  const std::uint64_t across = slide.width / slide.columns;
  const std::uint64_t down = slide.height / slide.rows;
  const std::uint64_t tiles =
      std::min(across * down, n.tables()) + (small ? 6 : 2) * (across + down);
  const std::uint64_t planes = (small ? 4 : 2) * std::uint64_t{n.planes} + n.contrast_planes +
                               (n.contrast_planes > 0 ? 20 * channels : 0);
  // Four LUTs hold 32 words of six bits, or 16 of four. An iCE40 uses block RAM.
  const std::uint64_t buffers = room.plain_cells ? 0
                                : small
                                    ? (buffered_bits(n) + 3) / 4 * 8 * ((slide.width + 15U) / 16)
                                    : (buffered_bits(n) + 5) / 6 * 5 * ((slide.width + 31U) / 32);
  return 70 + head_luts(n) + (small ? 5 : 4) * all_score_bits(n) / 2 + voting_luts(n, room) +
         tiles + planes + buffers;
}

std::uint64_t logic_cells(const Footprint& n, const LogicBudget& room) {
  if (n.slide.slides()) {
    const std::uint64_t window = window_side(n.slide.width, n.slide.columns) *
                                 window_side(n.slide.height, n.slide.rows) * n.planes;
    return 620 + 2 * all_score_bits(n) + sliding_luts(n, room) + (room.plain_cells ? window : 0);
  }
  // In plain cells, the flip-flop that holds an encoded bit takes a whole cell. So do those that
  // only delay a front end's totals.
  const std::uint64_t bits = n.front_end ? n.front_end->luts + comparing_luts(n, room) +
                                               (room.plain_cells ? n.front_end->flip_flops : 0)
                             : room.plain_cells ? n.bits()
                                                : 0;
  // The rule of a head: an alarm's state, or the choice of tables to move, and wider sums.
  const std::uint64_t rule = n.classes == 1 ? 600 : 0;
  if (n.counter_bits != 0)
    return 1200 + bits + rule + head_luts(n) + 2 * all_score_bits(n) + n.pins() * 9 / 10;
  return 620 + bits + head_luts(n) + 6 * all_score_bits(n) + voting_luts(n, room);
}

/// Of the core, with its encoder.
std::uint64_t core_luts(const Footprint& n, const LogicBudget& room) {
  if (n.slide.slides()) return sliding_luts(n, room);
  return 30 + head_luts(n) + 4 * all_score_bits(n) + voting_luts(n, room) +
         comparing_luts(n, room) + (n.front_end ? n.front_end->luts : 0);
}

/// In the shape that wastes least. The ninth bit of a byte is not counted on.
std::uint64_t block_rams(const LogicBudget& room, std::uint64_t words, std::uint64_t width) {
  const std::uint64_t block_bits = std::bit_floor(room.block_ram_bits);
  std::uint64_t fewest = words * width;
  for (std::uint64_t port = 2; port <= 16; port *= 2) {
    fewest = std::min(fewest,
                      (words * port + block_bits - 1) / block_bits * ((width + port - 1) / port));
  }
  return fewest;
}

std::vector<Cost> costs_on(const Footprint& n, const LogicBudget& room) {
  if ((n.counter_bits != 0 && (n.slide.slides() || (n.is_wide() && n.classes > 1))) ||
      (n.front_end && n.front_end->is_spectral))
    return {};
  const std::uint64_t step_bits = std::bit_width(n.row_bytes) + 2 + 9 * n.feature_bytes();
  std::uint64_t blocks = block_rams(room, link::request_buffer_bytes(input_bytes(n)), 8);
  if (n.slide.slides()) {
    blocks += block_rams(room, n.slide.width, buffered_bits(n)) +
              (n.contrast_planes > 0 ? n.row_bytes / n.slide.plane_bits() : 0);
  } else if (!n.front_end) {
    blocks += block_rams(room, n.bits() + 1, step_bits);
  } else if (const Framing& framing = n.front_end->framing; !framing.is_windowed()) {
    blocks += block_rams(room, framing.capacity, std::uint64_t{8} * framing.sample_bytes());
  }
  if (n.counter_bits != 0) {
    const unsigned lanes = hw::default_lanes(std::vector(n.classes, n.tables_per_class));
    blocks +=
        lanes * block_rams(room, (n.tables() + lanes - 1) / lanes << n.fan_in, n.counter_bits);
  }
  const std::uint64_t cells = logic_cells(n, room) * (room.bare_adders ? 5 : 4) / 4;
  // A fuller chip may not route, and the multiplexers of a learner's wiring are the hardest.
  return {{"logic cells", cells, room.logic_cells * (n.counter_bits == 0 ? 9 : 7) / 10},
          {"block RAMs", blocks, room.block_rams}};
}

}  // namespace

Footprint as_asked(Footprint footprint, const TrainOptions& options) {
  footprint.decides = options.unknown_rate.has_value();
  if (options.fit_learner)
    footprint.counter_bits = plan_counter_bits(footprint.weight_bits, options);
  return footprint;
}

std::vector<Cost> costs_on_board(const Footprint& footprint, const Budget& board) {
  return std::visit([&](const auto& chip) { return costs_on(footprint, chip); }, board.room);
}

Bounds bounds_of(Footprint footprint, const TrainOptions& options) {
  footprint = as_asked(std::move(footprint), options);
  Bounds bounds;
  if (options.code_limits.any()) bounds.code = plan_code(footprint, options.code_limits).cost;
  if (options.luts) {
    constexpr LogicBudget xilinx_7{.lut_inputs = 6};
    bounds.luts = core_luts(
        footprint, options.budget ? std::get<LogicBudget>(options.budget->room) : xilinx_7);
  }
  return bounds;
}

std::vector<Cost> costs_in_limits(const Footprint& footprint, const TrainOptions& options) {
  const Bounds bounds = bounds_of(footprint, options);
  std::vector<Cost> costs = options.code_limits.judge(bounds.code.value_or(CodeCost{}));
  if (options.luts) costs.push_back({"--luts", bounds.luts.value(), *options.luts});
  return costs;
}

std::uint32_t fit_tables_per_class(Footprint footprint, const TrainOptions& options) {
  footprint = as_asked(std::move(footprint), options);
  std::uint32_t& tables = footprint.tables_per_class;
  // Scores have to fit the serial protocol.
  tables = std::min(
      tables, link::max_score / footprint.layout().highest_weight() / footprint.slide.positions());
  for (; tables > 0; --tables) {
    if (footprint.weights() <= limits::weights &&
        strain(costs_in_limits(footprint, options)) <= 1 &&
        (!options.budget || strain(costs_on_board(footprint, *options.budget)) <= 1))
      break;
  }
  return tables;
}

void refuse_board(const Budget& board, const Footprint& footprint) {
  const auto refusal = [&](std::string_view inputs, std::string_view remedy) {
    return InputError(
        "{} has no room for even one table for each of {}, with {} of {}. {}, or choose a larger "
        "board.",
        board.name, counted(footprint.classes, "class"), inputs,
        counted(input_bytes(footprint), "byte"), remedy);
  };
  if (footprint.front_end && footprint.front_end->framing.is_windowed())
    throw refusal("windows", "Give a shorter --window");
  if (footprint.front_end) throw refusal("recordings", "Cut them into windows with --window");
  if (footprint.slide.slides()) throw refusal("pictures", "Make them smaller");
  throw refusal("rows", "Drop columns with --ignore");
}

}  // namespace polycirc::host
