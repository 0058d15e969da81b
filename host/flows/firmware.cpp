#include "host/flows/firmware.hpp"

#include <algorithm>
#include <sstream>
#include <thread>

#include "firmware/workspace.hpp"
#include "host/flows/stack_bound.hpp"
#include "host/support/error.hpp"
#include "host/support/progress.hpp"
#include "host/support/sources.hpp"
#include "host/support/text.hpp"

namespace polycirc::host {
namespace {

void check_fits(const Firmware& image, const Board& board, bool learner,
                std::string_view at_least) {
  const Mcu& mcu = std::get<Mcu>(board.chip);
  if (image.flash_bytes > mcu.image_bytes()) {
    throw InputError(
        "the firmware needs {}{} of flash, {} of them for the model, and {} has {} beside its "
        "store. Train with "
        "fewer --tables or a lower --fan-in{}.",
        at_least, counted(image.flash_bytes, "byte"), with_commas(image.model_bytes), board.name,
        with_commas(mcu.image_bytes()), learner ? ", or with --no-counters" : "");
  }
  if (image.ram_bytes > mcu.ram_bytes) {
    throw InputError("the firmware needs {}{} of RAM, and {} has {}. Train with {}.", at_least,
                     counted(image.ram_bytes, "byte"), board.name, with_commas(mcu.ram_bytes),
                     learner ? "--counter-bits 4, fewer --tables or a lower --fan-in"
                             : "fewer columns (--ignore) or fewer --bits");
  }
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

void compile(const Path& folder, Command settings) {
  settings.insert(settings.begin(),
                  {"cmake", "-G", "Unix Makefiles", "-S", "firmware", "-B", "out"});
  run(settings, folder);
  run({"cmake", "--build", "out", "-j", std::to_string(std::thread::hardware_concurrency())},
      folder);
}

std::uint64_t aligned(std::uint64_t bytes) {
  return (bytes + 15) / 16 * 16;
}

/// The stack that has to be its own. The checking of a model, and a fault, may borrow the scratch.
std::uint64_t measure_stack(const Path& folder, std::uint64_t scratch_bytes) {
  std::vector<std::string> graphs;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / "out")) {
    if (entry.path().extension() == ".ci") graphs.push_back(read_file(entry.path()));
  }
  constexpr std::uint64_t fault_bytes = 48;  // the processor's own frame, and the handler's
  const std::uint64_t deepest = stack_bound(graphs, "firmware_main") + fault_bytes;
  const std::vector<std::string> checks = {"6Device5judge", "6Device5adopt"};
  return aligned(std::max(stack_bound(graphs, "firmware_main", checks),
                          deepest - std::min(deepest, scratch_bytes)));
}

/// Reads the line under the heading of `size -B`: text, data, bss.
void measure_sections(const Mcu& mcu, const Path& folder, Firmware& image) {
  const std::string table = run({mcu.toolchain + "-size", "-B", "out/firmware.elf"}, folder);
  std::istringstream numbers(table.substr(table.find('\n')));
  std::uint64_t text = 0;
  std::uint64_t data = 0;
  std::uint64_t bss = 0;
  if (!(numbers >> text >> data >> bss))
    throw Failure("cannot read the firmware's size:\n{}", table);
  image.flash_bytes = text + data;
  image.ram_bytes = data + bss;
}

}  // namespace

std::vector<Tool> firmware_tools(const Mcu& mcu) {
  return {{"cmake", "cmake"}, {"make", "make"}, {mcu.toolchain + "-g++", "gcc-" + mcu.toolchain}};
}

StoredModel device_model(const Model& model, bool learner) {
  return {model,
          {.learning_state = learner ? model.learning_state() : std::nullopt, .strip = true}};
}

Firmware build_firmware(const Model& model, const Board& board, bool learner) {
  const Mcu& mcu = std::get<Mcu>(board.chip);
  check_fits_protocol(model, board);
  const StoredModel stripped = device_model(model, learner);
  const std::uint64_t scratch_bytes = aligned(firmware::Workspace::scratch_bytes(*stripped));
  const std::uint64_t counter_bytes = firmware::Workspace::learner_bytes(*stripped);
  Firmware image{.files = {},
                 .flash_bytes = stripped->bytes().size(),
                 .model_bytes = stripped->bytes().size(),
                 .ram_bytes = scratch_bytes + counter_bytes};
  check_fits(image, board, learner, "more than ");

  require_tools(firmware_tools(mcu), "Firmware for " + board.name);
  const TemporaryFolder folder;
  require_headers(mcu, folder);
  note(fmt::format("Compiling the firmware for {}.", board.name));
  folder.add(sources_under(""));
  folder.add({{"model.pcirc", std::string(text_of(stripped->bytes()))}});

  // The first link only measures. The second has the true stack and the chip's true sizes.
  compile(folder.path(), {"-DPOLYCIRC_BOARD=" + board.name,
                          "-DPOLYCIRC_MODEL=" + (folder.path() / "model.pcirc").string(),
                          fmt::format("-DPOLYCIRC_LEARNER={}", learner),
                          fmt::format("-DPOLYCIRC_SCRATCH_BYTES={}", scratch_bytes),
                          fmt::format("-DPOLYCIRC_COUNTER_BYTES={}", counter_bytes),
                          "-DPOLYCIRC_STACK_BYTES=0", "-DPOLYCIRC_MEASURE=ON"});
  measure_sections(mcu, folder.path(), image);
  image.stack_bytes = measure_stack(folder.path(), scratch_bytes);
  image.ram_bytes += image.stack_bytes;
  check_fits(image, board, learner, "");
  compile(folder.path(),
          {fmt::format("-DPOLYCIRC_STACK_BYTES={}", image.stack_bytes), "-DPOLYCIRC_MEASURE=OFF"});
  measure_sections(mcu, folder.path(), image);

  for (const char* const name : {"firmware.elf", "firmware.hex", "firmware.bin"}) {
    image.files[name] = read_file(folder.path() / "out" / name);
  }
  return image;
}

}  // namespace polycirc::host
