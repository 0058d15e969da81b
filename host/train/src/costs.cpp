#include "train/costs.hpp"

#include <algorithm>
#include <bit>

#include "hw/design.hpp"
#include "model/logic_cost.hpp"
#include "polycirc/arena.hpp"
#include "polycirc/link/protocol.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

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
  const std::uint64_t stream_bytes = n.front_end ? 256 + front_end.work_bytes + n.input_bytes() : 0;
  const std::uint64_t for_heads = n.has_head() ? 3 * 1024 : 0;
  const std::uint64_t for_encoder = n.slide.slides()
                                        ? std::uint64_t{3} * 1024 + sizeof(BitPlane) * n.planes
                                        : n.bits() * (index_bytes(n.row_bytes) + n.feature_bytes());
  const std::uint64_t model = for_signals + for_heads + for_encoder +
                              n.pins() * index_bytes(n.bits()) + n.entry_bytes() + counters +
                              std::uint64_t{4} * n.classes;
  const std::uint64_t ram = stack_bytes + (n.has_head() ? 160 : 0) + (n.slide.slides() ? 256 : 0) +
                            Arena::bytes_for<std::uint32_t>(n.classes) + n.bits() +
                            link::request_buffer_bytes(n.input_bytes()) + stream_bytes +
                            (counters == 0 ? 0 : counters + n.entry_bytes());
  std::vector<Cost> costs = {{"bytes of flash", code_bytes + model, room.flash_bytes},
                             {"bytes of RAM", ram, room.ram_bytes}};
  if (counters > 0) costs.push_back({"bytes for saving", counters + 64, room.saving_bytes});
  return costs;
}

LogicForm form_of(const Footprint& n, Fabric fabric, bool on_board) {
  return {fabric, on_board,
          n.counter_bits == 0 ? 0 : hw::default_lanes(std::vector(n.classes, n.tables_per_class))};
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
  const LogicForm form = form_of(n, room.fabric, /*on_board=*/true);
  std::uint64_t blocks = 0;
  for (const auto& [words, width] : memories_of(n, form)) blocks += block_rams(room, words, width);
  if (!n.slide.slides() && !n.front_end) {  // the byte encoder's program
    blocks +=
        block_rams(room, n.bits() + 1, std::bit_width(n.row_bytes) + 2 + 9 * n.feature_bytes());
  }
  const std::uint64_t cells = bill_for_logic(n, form).on(room.fabric).cells;
  // A fuller chip may not route, and the multiplexers of a learner's wiring are the hardest.
  return {{"logic cells", cells, room.logic_cells * (n.counter_bits == 0 ? 9 : 7) / 10},
          {"block RAMs", blocks, room.block_rams}};
}

}  // namespace

Footprint as_asked(Footprint footprint, const TrainOptions& options) {
  footprint.decides = options.unknown_rate.has_value();
  footprint.gives_number = options.task == Task::regress;
  footprint.gives_probabilities = options.probabilities;
  footprint.is_balanced = options.fit_learner && options.balanced.value_or(false);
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
    const LogicForm form = form_of(footprint, options.fabric(), /*on_board=*/false);
    bounds.luts = bill_for_logic(footprint, form).on(form.fabric).luts;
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
        counted(footprint.input_bytes(), "byte"), remedy);
  };
  if (footprint.front_end && footprint.front_end->framing.is_windowed())
    throw refusal("windows", "Give a shorter --window");
  if (footprint.front_end) throw refusal("recordings", "Cut them into windows with --window");
  if (footprint.slide.slides()) throw refusal("pictures", "Make them smaller");
  throw refusal("rows", "Drop columns with --ignore");
}

}  // namespace polycirc::host
