// The bounds that a budget promises, held against the compiled C on emulated chips.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "deploy/connection.hpp"
#include "emit/c_export.hpp"
#include "model/host_target.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/signal_models.hpp"

namespace polycirc::test {
namespace {

using host::CodeCost;
using host::Command;

/// For each classifier it prints its wrong answers, its most ticks and its deepest stack.
constexpr std::string_view measuring_program = R"(
#include "firmware/print.hpp"
#include "firmware/runtime.hpp"
struct Entry {
  uint16_t (*classify)(const uint8_t*);
  const uint8_t* rows;
  uint32_t row_bytes;
  const uint16_t* classes;
};
#include "entries.hpp"
void polycirc::firmware::run(std::span<std::byte>) {
  constexpr uint32_t paint = 0xA55A3CC3, painted_words = 1500;
  for (const Entry& entry : entries) {
    uint32_t wrong = 0, ticks = 0, words = painted_words;
    volatile uint32_t* top;
#ifdef __riscv
    asm volatile("mv %0, sp" : "=r"(top));
#else
    asm volatile("mov %0, sp" : "=r"(top));
#endif
    for (uint32_t r = 0; r < row_count; ++r) {
      const uint8_t* const row = entry.rows + r * entry.row_bytes;
      platform::start_timer();
      wrong += entry.classify(row) != entry.classes[r];
      const uint32_t taken = platform::read_timer();
      if (taken > ticks) ticks = taken;
    }
    for (uint32_t i = 1; i <= painted_words; ++i) *(top - i) = paint;
    entry.classify(entry.rows);
    while (words > 0 && *(top - words) == paint) --words;
    for (const uint32_t number : {wrong, ticks, 4 * words}) print(number), print(" ");
  }
  print("\n");
  for (;;) platform::receive();
}
)";

/// Several exports in one image, since a build takes far longer than a run.
class Bench : public Sandbox {
 public:
  static constexpr std::size_t row_count = 12;

  explicit Bench(const std::string& board) : board_(host::board_named(board)) {}

  [[nodiscard]] const host::Mcu& chip() const { return std::get<host::Mcu>(board_.chip); }

  /// Returns the bounds that the export states.
  CodeCost enter(const Model& model, host::CodeLimits limits) {
    limits.processor = chip().processor;
    const std::string name = add_export(model, {.limits = limits});
    CodeCost bounds = host::plan_code(host::Footprint(model, false), limits).cost;
    const std::optional<FrontEnd> front_end = FrontEnd::of(model);
    entries_ += fmt::format(", {{{0}_{1}, {0}_rows, {2}, {0}_classes}}", name,
                            front_end ? "hop" : "classify", model.row_bytes());
    if (front_end) {
      add_hop(name, front_end->framing);
      bounds.ram_bytes -= model.row_bytes() + 4;  // the stream is not on the stack
    }
    return bounds;
  }

  /// The same for a lesson. The states share one array, so the bound on RAM is that of the stack.
  CodeCost enter_learner(const Model& model) {
    const host::CodeLimits limits{.processor = chip().processor};
    const std::string name = add_export(model, {.learner = true, .limits = limits});
    const std::string header = read(name + ".h");
    const std::uint64_t state_bytes = std::stoull(header.substr(header.find("counters[") + 9));
    declarations_ += fmt::format(
        "uint16_t {0}_lesson(const uint8_t* row) {{\n  static_assert(sizeof({0}_state_t) <= sizeof "
        "state);\n  {0}_init(({0}_state_t*)state);\n"
        "  return {0}_learn(({0}_state_t*)state, row, 0);\n}}\n",
        name);
    entries_ +=
        fmt::format(", {{{0}_lesson, {0}_rows, {1}, {0}_classes}}", name, model.row_bytes());
    CodeCost bounds = host::plan_code(host::Footprint(model, true), limits).cost;
    bounds.ram_bytes -= std::min(bounds.ram_bytes, state_bytes);
    return bounds;
  }

  [[nodiscard]] std::vector<CodeCost> measure() const {
    build();
    const auto connection =
        host::Connection::emulated(board_, {{"firmware.elf", read("out/bench.elf")}});
    std::string line;
    while (!line.ends_with('\n')) {
      const Bytes more = connection->channel().receive(std::chrono::seconds(60));
      REQUIRE(!more.empty());
      line += host::text_of(more);
    }
    std::istringstream numbers(line);
    std::vector<CodeCost> costs;
    double wrong = 0;
    double idle_ticks = 0;
    std::uint64_t stack = 0;
    numbers >> wrong >> idle_ticks >> stack;
    for (double ticks = 0; numbers >> wrong >> ticks >> stack;) {
      CAPTURE(costs.size());
      CHECK(wrong == 0);
      constexpr double idle_instructions = 2;
      const double instructions =
          (ticks - idle_ticks) * connection->cost_per_tick() + idle_instructions;
      costs.push_back({flash_of(costs.size()), stack, static_cast<std::uint64_t>(instructions)});
    }
    REQUIRE(costs.size() == count_);
    return costs;
  }

 private:
  /// Returns its name.
  std::string add_export(const Model& model, host::CExportOptions options) {
    options.name = fmt::format("m{}", count_++);
    add(host::export_c(model, options));
    const host::Rows rows = probing_rows(model, row_count);
    declarations_ += fmt::format(
        "#include \"{0}.h\"\nconst uint8_t {0}_rows[] = {{{1}}};\nconst uint16_t {0}_classes[] = "
        "{{{2}}};\n",
        options.name, fmt::join(rows.bytes, ","),
        fmt::join(host::open_host(model, false)->run(rows.view(), {}).classes, ","));
    return options.name;
  }

  /// All the calls that one answer takes. The row stands in for the stream's, to keep the answer
  /// known.
  void add_hop(const std::string& name, const Framing& framing) {
    declarations_ += fmt::format(
        "uint16_t {0}_hop(const uint8_t* row) {{\n  static {0}_stream_t stream;\n  static int16_t "
        "sample[{1}];\n  stream.samples = {2};\n"
        "  for (int i = {3}; i > 0; --i) {0}_{4}(&stream, sample);\n  return "
        "{0}_classify(row);\n}}\n",
        name, framing.channels, framing.is_windowed() ? framing.capacity : 0,
        framing.is_windowed() ? framing.hop : framing.capacity,
        framing.is_windowed() ? "gather" : "push");
  }

  void build() const {
    add({{"main.cpp", std::string(measuring_program)},
         {"entries.hpp",
          fmt::format(
              "{}const uint32_t row_count = {};\nuint16_t idle(const uint8_t*) {{ return 0; }}\n"
              "Entry entries[] = {{{{idle, m0_rows, 0, m0_classes}}{}}};\n",
              declarations_, row_count, entries_)},
         {"CMakeLists.txt", fmt::format(R"(cmake_minimum_required(VERSION 3.22)
include("{}")
project(bench LANGUAGES C CXX)
file(GLOB sources m?.c m??.c)
add_library(models OBJECT ${{sources}})
target_compile_options(models PRIVATE -ffunction-sections -fdata-sections -Wall -Wextra -Wconversion -Werror)
if(POLYCIRC_BOARD STREQUAL hifive1)  # its compiler comes with no C library
  target_compile_options(models PRIVATE -ffreestanding)
endif()
polycirc_add_image(bench main.cpp $<TARGET_OBJECTS:models>))",
                                        project_file("firmware/image.cmake"))}});
    run({"cmake", "-G", "Ninja", "-S", ".", "-B", "out", "-DPOLYCIRC_BOARD=" + board_.name,
         "-DPOLYCIRC_STACK_BYTES=8192"});
    run({"cmake", "--build", "out"});
  }

  /// All that `classify`, a stream and a learner reach. Only an FFT's long products may need a
  /// library, and a learner memcpy and memset, which every program has.
  [[nodiscard]] std::uint64_t flash_of(std::size_t index) const {
    Command link = {chip().toolchain + "-ld",
                    "--gc-sections",
                    "-e",
                    fmt::format("m{}_classify", index),
                    fmt::format("out/CMakeFiles/models.dir/m{}.c.obj", index),
                    "-o",
                    "alone"};
    if (chip().processor == host::Processor::rv32) link.emplace_back("-melf32lriscv");
    for (const char* call : {"begin", "push", "finish", "init", "learn", "predict"})
      link.push_back(fmt::format("--undefined=m{}_{}", index, call));
    if (chip().processor == host::Processor::thumb1 &&
        read(fmt::format("m{}.c", index)).find("Hartley") != std::string::npos) {
      const std::string line =
          run({"arm-none-eabi-gcc", "-mcpu=cortex-m0", "-print-libgcc-file-name"}).output;
      link.push_back(line.substr(0, line.find('\n')));
    }
    if (read(fmt::format("m{}.h", index)).find("_state_t") != std::string::npos)
      link.insert(link.end(), {"--defsym=memcpy=0x10000", "--defsym=memset=0x10000"});
    run(link);
    const std::string sizes = run({chip().toolchain + "-size", "-B", "alone"}).output;
    std::istringstream numbers(sizes.substr(sizes.find('\n')));
    std::uint64_t text = 0;
    std::uint64_t data = 4;
    std::uint64_t bss = 4;
    numbers >> text >> data >> bss;
    CHECK(data + bss < 4);  // the linker pads the last section
    return text;
  }

  const host::Board& board_;
  std::size_t count_ = 0;
  std::string declarations_ = "[[maybe_unused]] static uint8_t state[3300];\n";
  std::string entries_;
};

std::vector<ModelRecipe> shapes_to_bound() {
  const auto bytes = [](std::size_t count) { return std::vector(count, FeatureType::u8); };
  return {
      {.bits = 120, .class_sizes = {30, 30, 30}},
      {.features = bytes(300),
       .bits = 400,
       .class_sizes = Numbers(10, 20),
       .fan_in = 4,
       .only_thresholds = true},
      {.features = bytes(16),
       .bits = 90,
       .class_sizes = Numbers(26, 20),
       .fan_in = 5,
       .weight_bits = 1,
       .only_thresholds = true},
      {.features = bytes(784),
       .bits = 200,
       .class_sizes = Numbers(10, 50),
       .fan_in = 4,
       .weight_bits = 3,
       .only_thresholds = true},
      {.features = bytes(36),
       .bits = 9,
       .class_sizes = {1, 1},
       .fan_in = 2,
       .weight_bits = 4,
       .only_thresholds = true},
      {.features = std::vector(20, FeatureType::i16),
       .bits = 100,
       .class_sizes = Numbers(6, 24),
       .weight_bits = 2},
      {.class_sizes = Numbers(40, 12), .fan_in = 3, .weight_bits = 4},
      {.class_sizes = Numbers(3, 300),
       .fan_in = 2,
       .weight_bits = 8,
       .counter_bits = 8,
       .unanimous = true},
      {.class_sizes = Numbers(5, 9), .fan_in = 3, .weight_bits = 3, .head = RandomHead::decision},
      {.bits = 60, .class_sizes = {40}, .head = RandomHead::alarm},
      {.features = bytes(8),
       .bits = 60,
       .class_sizes = {24},
       .fan_in = 4,
       .weight_bits = 8,
       .counter_bits = 8,
       .only_thresholds = true,
       .head = RandomHead::number},
      {.bits = 1, .class_sizes = Numbers(10, 12), .only_thresholds = true, .slide = {16, 16, 8, 8}},
      {.bits = 5, .fan_in = 4, .slide = {9, 8, 4, 4}, .channels = 3},
      {.features = {FeatureType::i32}, .bits = 3, .fan_in = 5, .slide = {12, 4, 6, 1}}};
}

std::vector<SignalRecipe> streams_to_bound() {
  return {{.framing = {.channels = 3, .capacity = 128, .hop = 32, .length = 128},
           .measures = 40,
           .most_taps = 4,
           .weight_bits = 3},
          {.framing = {.channels = 2, .capacity = 90, .length = 60}, .measures = 12},
          {.framing = {.capacity = 256, .hop = 256, .length = 256},
           .frames = 7,
           .frame_bits = 6,
           .measures = 8},
          {.framing = {.capacity = 600, .length = 8, .fitting = Fitting::repeat},
           .frames = 1,
           .frame_bits = 9,
           .measures = 2}};
}

TEST_CASE("the compiled C is right, and within its bounds, on M0, M4 and RV32", "[slow]") {
  const std::string board = GENERATE("microbit", "mps2-an386", "hifive1");
  CAPTURE(board);
  Bench bench(board);
  std::vector<CodeCost> bounds;
  for (const ModelRecipe& recipe : shapes_to_bound()) {
    const StoredModel model = random_model(recipe);
    bounds.push_back(bench.enter(*model, {}));
    if (recipe.weight_bits != 0) bounds.push_back(bench.enter(*model, {.flash_bytes = 1 << 20}));
  }

  for (const SignalRecipe& recipe : streams_to_bound())
    bounds.push_back(bench.enter(*signal_model(recipe), {}));

  const Outcome trained = bench.run(
      cli({"train", project_file("examples/data/digits-train.csv"), "--fit", board, "--flash", "3K",
           "--ram", "120", "--instructions", "900", "--epochs", "8", "-o", "m", "--json"}));
  const StoredModel model = StoredModel::load(bench.file("m"));
  const CodeCost promised = bounds.emplace_back(bench.enter(*model, host::CodeLimits::of(*model)));
  CHECK(static_cast<double>(promised.instructions) == trained.number("instructions_per_row"));
  CHECK(
      (promised.flash_bytes <= 3072 && promised.ram_bytes <= 120 && promised.instructions <= 900));

  const std::vector<CodeCost> costs = bench.measure();
  for (std::size_t i = 0; i < costs.size(); ++i) {
    CAPTURE(i);
    CHECK(costs[i].flash_bytes <= bounds[i].flash_bytes);
    CHECK(costs[i].ram_bytes <= bounds[i].ram_bytes);
    CHECK(costs[i].instructions <= bounds[i].instructions);
    // A bound that is far too high would waste the budget, and a count of nothing is a fault.
    CHECK(bounds[i].flash_bytes < 2 * costs[i].flash_bytes + 150);
    CHECK(bounds[i].instructions < 2 * costs[i].instructions + 50);
  }
  // Only for lines does the stack have to allow for spills that may not happen.
  CHECK(bounds[0].ram_bytes < 2 * costs[0].ram_bytes);
}

TEST_CASE("a learner's bounds cover its code, its state and the stack of a lesson", "[slow]") {
  const std::string board = GENERATE("microbit", "mps2-an386", "hifive1");
  CAPTURE(board);
  Bench bench(board);
  std::vector<CodeCost> bounds;
  for (ModelRecipe recipe : shapes_to_bound()) {
    while (host::Footprint(*random_model(recipe), true).counter_bytes() > 3200) {
      for (std::uint32_t& size : recipe.class_sizes) size = (size + 1) / 2;
    }
    // A trained model keeps no bit that no table reads.
    const std::uint64_t pins = host::Footprint(*random_model(recipe), true).pins();
    recipe.bits = std::min(recipe.bits, static_cast<std::uint32_t>(pins));
    bounds.push_back(bench.enter_learner(*random_model(recipe)));
  }
  bounds.push_back(bench.enter_learner(*random_model({.head_starts = {0, 3, 1}})));
  bounds.push_back(bench.enter_learner(*signal_model({.measures = 6})));
  const std::vector<CodeCost> costs = bench.measure();
  for (std::size_t i = 0; i < costs.size(); ++i) {
    CAPTURE(i);
    CHECK(costs[i].flash_bytes <= bounds[i].flash_bytes);
    CHECK(costs[i].ram_bytes <= bounds[i].ram_bytes);
    CHECK(bounds[i].flash_bytes < 2 * costs[i].flash_bytes + 300);
  }
}

}  // namespace
}  // namespace polycirc::test
