#include "deploy/firmware.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <set>
#include <sstream>
#include <thread>

#include "embedded/deploy.hpp"
#include "firmware/identity.hpp"
#include "firmware/workspace.hpp"
#include "image_tools.hpp"
#include "polycirc/netlist/source.hpp"
#include "stages/answers.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

/// What to build, and what to tell the user if it does not fit.
struct FirmwareJob {
  /// The CMake project, among the embedded sources.
  std::string project;
  Command settings;
  /// RAM that the stack may borrow from.
  std::uint64_t scratch_bytes = 0;
  std::uint64_t model_bytes = 0;
  std::string advice_for_flash;
  std::string advice_for_ram;
};

void check_fits(const Firmware& image, const Board& board, const FirmwareJob& job,
                std::string_view at_least) {
  const Mcu& mcu = std::get<Mcu>(board.chip);
  if (image.flash_bytes > mcu.image_bytes()) {
    const std::string share = job.model_bytes == 0 ? ""
                                                   : fmt::format(", {} of them for the model",
                                                                 with_commas(job.model_bytes));
    throw InputError("the firmware needs {}{} of flash{}, and {} has {} beside its store. {}",
                     at_least, counted(image.flash_bytes, "byte"), share, board.name,
                     with_commas(mcu.image_bytes()), job.advice_for_flash);
  }
  if (image.ram_bytes > mcu.ram_bytes) {
    throw InputError("the firmware needs {}{} of RAM, and {} has {}. {}", at_least,
                     counted(image.ram_bytes, "byte"), board.name, with_commas(mcu.ram_bytes),
                     job.advice_for_ram);
  }
}

std::vector<Tool> firmware_tools(const Mcu& mcu) {
  return {{"cmake", "cmake"}, {"make", "make"}, {mcu.toolchain + "-g++", "gcc-" + mcu.toolchain}};
}

/// The compiler's package does not depend on the headers, so they can be missing without it.
void require_headers(const Mcu& mcu, const TemporaryFolder& folder) {
  // Debian's, which serve every toolchain.
  const Path debian = "/usr/include/newlib";
  if (exists(debian / "c++") && exists(debian / "stdlib.h")) return;
  folder.add({{"probe.cpp", "#include <algorithm>\n"}});
  if (!Process({mcu.toolchain + "-g++", "-E", "probe.cpp", "-o", "probe.ii"}, folder.path())
           .succeeds()) {
    throw Failure(
        "{}-g++ has no C++ headers. On Debian: sudo apt install libstdc++-arm-none-eabi-dev "
        "libnewlib-dev",
        mcu.toolchain);
  }
}

void compile(const Path& folder, const std::string& project, Command settings) {
  settings.insert(settings.begin(), {"cmake", "-G", "Unix Makefiles", "-S", project, "-B", "out"});
  run(settings, folder);
  run({"cmake", "--build", "out", "-j", std::to_string(std::thread::hardware_concurrency())},
      folder);
}

std::uint64_t aligned(std::uint64_t bytes) {
  return (bytes + 15) / 16 * 16;
}

/// The stack that has to be its own. The checking of a model, and a fault, may borrow the scratch.
std::uint64_t measure_stack(const Mcu& mcu, const Path& folder, std::uint64_t scratch_bytes) {
  std::vector<std::string> graphs;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / "out")) {
    if (entry.path().extension() == ".ci") graphs.push_back(read_file(entry.path()));
  }
  const std::string code = run({mcu.toolchain + "-objdump", "-d", "out/firmware.elf"}, folder);
  constexpr std::uint64_t fault_bytes = 48;  // the processor's own frame, and the handler's
  const std::uint64_t deepest = stack_bound(graphs, "firmware_main", {}, code) + fault_bytes;
  const std::vector<std::string> checks = {"6Device5judge", "6Device9use_model"};
  return aligned(std::max(stack_bound(graphs, "firmware_main", checks, code),
                          deepest - std::min(deepest, scratch_bytes)));
}

/// Reads the line under the heading of `size -B`: text, data, bss.
void measure_sections(const Mcu& mcu, const Path& folder, Firmware& image) {
  const std::string report = run({mcu.toolchain + "-size", "-B", "out/firmware.elf"}, folder);
  std::istringstream numbers(report.substr(report.find('\n')));
  std::uint64_t text = 0;
  std::uint64_t data = 0;
  std::uint64_t bss = 0;
  if (!(numbers >> text >> data >> bss))
    throw Failure("cannot read the firmware's size:\n{}", report);
  image.flash_bytes = text + data;
  image.ram_bytes = data + bss;
}

/// `folder` holds what the job's settings name.
Firmware build_image(const FirmwareJob& job, const Board& board, const TemporaryFolder& folder) {
  const Mcu& mcu = std::get<Mcu>(board.chip);
  require_tools(firmware_tools(mcu), "Firmware for " + board.name);
  require_headers(mcu, folder);
  note(fmt::format("Compiling the firmware for {}.", board.name));
  folder.add(embedded::deploy.under(""));
  for (const auto& [name, text] : board.files) folder.add({{"boards/chosen/" + name, text}});

  // The first link only measures. The second has the true stack and the chip's true sizes.
  Command settings = job.settings;
  settings.insert(settings.end(), {"-DPOLYCIRC_BOARD=chosen",
                                   fmt::format("-DPOLYCIRC_SCRATCH_BYTES={}", job.scratch_bytes),
                                   "-DPOLYCIRC_STACK_BYTES=0", "-DPOLYCIRC_MEASURE=ON"});
  compile(folder.path(), job.project, settings);
  Firmware image{.files = {}, .model_bytes = job.model_bytes};
  measure_sections(mcu, folder.path(), image);
  image.stack_bytes = measure_stack(mcu, folder.path(), job.scratch_bytes);
  image.ram_bytes += image.stack_bytes;
  check_fits(image, board, job, "");
  compile(folder.path(), job.project,
          {fmt::format("-DPOLYCIRC_STACK_BYTES={}", image.stack_bytes), "-DPOLYCIRC_MEASURE=OFF"});
  measure_sections(mcu, folder.path(), image);

  for (const std::string& name : firmware_names(mcu)) {
    image.files[name] = name.ends_with(".uf2") ? to_uf2(image.files.at("firmware.bin"),
                                                        mcu.flash_origin, mcu.uf2_family.value())
                                               : read_file(folder.path() / "out" / name);
  }
  return image;
}

}  // namespace

std::vector<std::string> firmware_names(const Mcu& mcu) {
  std::vector<std::string> names = {"firmware.elf", "firmware.hex", "firmware.bin"};
  if (mcu.uf2_family) names.emplace_back("firmware.uf2");
  return names;
}

void require_emulator(const Board& board) {
  const Mcu& mcu = std::get<Mcu>(board.chip);
  if (!mcu.emulator) {
    throw InputError("{} names no emulator in its board.json. Flash it, and give --port.",
                     board.name);
  }
  std::vector<Tool> tools = firmware_tools(mcu);
  tools.push_back(mcu.emulator->tool);
  require_tools(tools, "Emulating " + board.name);
}

StoredModel device_model(const Model& model, bool learner) {
  StoredModel bare(
      model, {.learning_state = learner ? model.learning_state() : std::nullopt, .strip = true});
  if (!bare->learning_state()) return bare;
  const auto identity = std::bit_cast<std::array<std::uint8_t, sizeof(firmware::Identity)>>(
      firmware::Identity{.meaning_id = meaning_id(model),
                         .bare_checksum = link::FieldReader(bare->bytes().last(4)).integer(4)});
  return with_section(*bare, {firmware::Identity::tag, identity});
}

Firmware build_firmware(const Model& model, const Board& board, bool learner, bool all_kinds) {
  if (learner) require_learning_state(model);
  check_fits_protocol(model, board);
  const StoredModel stripped = device_model(model, learner);
  const auto [scratch_bytes, lasting_bytes] = firmware::Workspace(*stripped, learner);
  const bool takes_samples = framing_of(model).has_value();
  std::set<std::string_view> kinds;
  for (std::uint32_t i = 0; i < model.stage_count() && !all_kinds; ++i)
    kinds.insert(model.stage(i).name());
  const std::string fit_advice =
      fmt::format("Train with --fit {}{}.", board.name, learner ? " --learner" : "");
  const TemporaryFolder folder;
  const FirmwareJob job{
      .project = "firmware",
      .settings = {"-DPOLYCIRC_MODEL=" + (folder.path() / "model.pcirc").string(),
                   fmt::format("-DPOLYCIRC_LEARNER={}", learner),
                   fmt::format("-DPOLYCIRC_KINDS={}", fmt::join(kinds, ",")),
                   fmt::format("-DPOLYCIRC_COUNTER_BYTES={}", lasting_bytes)},
      .scratch_bytes = aligned(scratch_bytes),
      .model_bytes = stripped->bytes().size(),
      .advice_for_flash = takes_samples
                              ? fit_advice
                              : fmt::format("Train with fewer --tables or a lower --fan-in{}.",
                                            learner ? ", or with --no-counters" : ""),
      .advice_for_ram = takes_samples ? fit_advice
                        : learner
                            ? "Train with --counter-bits 4, fewer --tables or a lower --fan-in."
                            : "Train with fewer columns (--ignore) or fewer --bits."};
  check_fits(
      {.files = {}, .flash_bytes = job.model_bytes, .ram_bytes = job.scratch_bytes + lasting_bytes},
      board, job, "more than ");
  folder.add({{"model.pcirc", std::string(text_of(stripped->bytes()))}});
  return build_image(job, board, folder);
}

Firmware build_firmware(const netlist::Trainable& learner, const Board& board) {
  const TemporaryFolder folder;
  folder.add(netlist::to_c(learner, "classifier"));
  return build_image({.project = "firmware/circuit",
                      .settings = {"-DPOLYCIRC_CIRCUIT=" + folder.path().string()},
                      .advice_for_flash = "Use a circuit with fewer gates.",
                      .advice_for_ram = "Use a circuit with fewer gates or parameters."},
                     board, folder);
}

}  // namespace polycirc::host
