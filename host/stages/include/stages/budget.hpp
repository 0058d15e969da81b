#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/image.hpp"
#include "polycirc/image/model.hpp"
#include "support/range.hpp"

namespace polycirc::host {

/// The instruction sets that the cost of C is known for.
enum class Processor : std::uint8_t {
  /// Cortex-M3 and up.
  thumb2,
  /// Cortex-M0 and M0+.
  thumb1,
  rv32,
};

/// "a Cortex-M4"
std::string_view describe(Processor processor);

/// The families of FPGA that the cost of Verilog is known for. Model files hold these numbers.
enum class Fabric : std::uint8_t { xc7, ice40, ecp5, gowin };

/// "an iCE40"
std::string_view describe(Fabric fabric);
constexpr unsigned lut_inputs(Fabric fabric) {
  return fabric == Fabric::xc7 ? 6 : 4;
}

struct ProcessorBudget {
  Processor processor = Processor::thumb2;
  std::uint64_t flash_bytes = 0;
  std::uint64_t ram_bytes = 0;
  /// For one saved state of a learner.
  std::uint64_t saving_bytes = 0;
};

struct EngineBudget {
  engine::Limits limits = {};
  std::uint64_t clock_hz = 0;
  /// That the board's serial port takes to send one number of an answer.
  std::uint32_t clocks_per_word = 0;
  /// The most that a model may work, if that is less than the clock allows.
  std::optional<std::uint64_t> clocks_per_second = {};
  /// The same for layers, which would fill any budget.
  std::optional<std::uint64_t> clocks_for_layers = {};
};

struct LogicBudget {
  Fabric fabric = Fabric::xc7;
  std::uint64_t logic_cells = 0;
  std::uint64_t block_rams = 0;
  std::uint64_t block_ram_bits = 0;
  /// If the board can have the engine in place of a model's own core.
  std::optional<EngineBudget> engine = {};
};

/// The room that a board has for a model with our firmware or top level, in plain numbers.
struct Budget {
  /// For messages.
  std::string name;
  std::variant<ProcessorBudget, LogicBudget, EngineBudget> room;
};

/// One of the things that a chip can run out of.
struct Cost {
  std::string_view resource;
  std::uint64_t needed = 0;
  std::uint64_t available = 0;
  /// What follows the number in its flag.
  std::string_view unit = {};

  [[nodiscard]] bool fits() const { return needed <= available; }
};

/// Bounds on classifying a row with a model's C. The RAM is its stack, without the row itself. A
/// learner adds its code, its state and the stack of a lesson, but no instructions.
struct CodeCost {
  std::uint64_t flash_bytes = 0;
  std::uint64_t ram_bytes = 0;
  std::uint64_t instructions = 0;
  /// In the worst second of a stream, or zero if the model has no rate.
  std::uint64_t instructions_per_second = 0;
  /// With a gate: in a second for which it is closed, and in the longest call that takes a sample.
  std::uint64_t instructions_per_second_at_rest = 0;
  std::uint64_t instructions_per_call = 0;
};

/// Bounds on Verilog: the LUTs that Yosys makes of it, and the cells that nextpnr packs it into.
struct LogicCost {
  std::uint64_t luts = 0;
  std::uint64_t cells = 0;
};

/// What a user allows that C.
struct CodeLimits {
  Processor processor = Processor::thumb2;
  std::optional<std::uint32_t> flash_bytes = {};
  std::optional<std::uint32_t> ram_bytes = {};
  std::optional<std::uint32_t> instructions = {};
  /// Those are for a second of a stream, and not for an answer.
  bool per_second = false;

  [[nodiscard]] bool any() const { return flash_bytes || ram_bytes || instructions; }
  /// From `N` or `N/s`. An error calls the setting by its `name`.
  void set_instructions(std::string_view text, std::string_view name);
  /// One for each limit, named by its flag.
  [[nodiscard]] std::vector<Cost> judge(const CodeCost& cost) const;

  /// Those that a model was trained to, if any.
  static CodeLimits of(const Model& model);
  static constexpr std::string_view tag = "budg";
  [[nodiscard]] std::vector<std::uint8_t> section() const;
};

/// What a user allows a model's Verilog core.
struct LogicLimit {
  Fabric fabric = Fabric::xc7;
  std::uint32_t luts = 0;

  /// The one that a model was trained to.
  static std::optional<LogicLimit> of(const Model& model);
  static constexpr std::string_view tag = "luts";
  [[nodiscard]] std::vector<std::uint8_t> section() const;
};

inline constexpr Range allowed_limit{1, 0xFFFF'FFFF, /*in_k=*/true};

/// The largest share of its limit that any takes. They all fit if it is at most 1.
double strain(std::span<const Cost> costs);
/// "--flash 412 and --ram 56": those that do not fit, each with what it needs.
std::string needs_text(std::span<const Cost> costs);

}  // namespace polycirc::host
