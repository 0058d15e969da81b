// What the firmware does to an nRF52's user registers, on chips of several revisions.

#include <fmt/format.h>

#include "deploy/firmware.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/models.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

struct Nrf52 {
  std::uint32_t part;
  std::uint32_t build_code;
  std::uint32_t protection;
  /// In hexadecimal: each write to APPROTECT.DISABLE, and then UICR.APPROTECT and both PSELRESET.
  std::string_view expected;
};

std::string script_for(const Nrf52& chip, const std::string& log) {
  return fmt::format(
      R"resc(mach create
machine LoadPlatformDescription $ORIGIN/board.repl
sysbus LoadBinary $ORIGIN/firmware.bin 0
sysbus WriteDoubleWord 0x10000100 {1:#x}
sysbus WriteDoubleWord 0x10000104 {2:#x}
sysbus WriteDoubleWord 0x10001200 0xFFFFFFFF
sysbus WriteDoubleWord 0x10001204 0xFFFFFFFF
sysbus WriteDoubleWord 0x10001208 {3:#x}
sysbus SetHookBeforePeripheralWrite clock "if offset == 0x558: import System; System.IO.File.AppendAllText('{0}', '%x ' % value)"
macro reset "cpu VectorTableOffset 0"
runMacro $reset
emulation RunFor "0.01"
python "import System; System.IO.File.AppendAllText('{0}', ' '.join('%x' % self.Machine.SystemBus.ReadDoubleWord(0x10001200 + at) for at in (8, 0, 4)))"
Clear
)resc",
      log, chip.part, chip.build_code, chip.protection);
}

TEST_CASE("an nRF52's debug port stays open unless its user locked it, and its reset button works",
          "[further]") {
  constexpr std::uint32_t erased = 0xFFFFFFFF;
  constexpr std::array<Nrf52, 5> chips = {{
      {0x52840, 0x41414630 /* AAF0 */, erased, "5a 5a 5a 12 12"},
      {0x52840, 0x41414630, 0, "0 0 0 12 12"},
      {0x52840, 0x41414430 /* AAD0 */, erased, "ffffffff 12 12"},
      {0x52833, 0x41414230 /* AAB0 */, erased, "5a 5a 5a 12 12"},
      {0x52833, 0x41414131 /* AAA1 */, erased, "ffffffff 12 12"},
  }};
  const Sandbox sandbox;
  sandbox.add(host::build_firmware(*random_model(), host::board_named("nrf52840-dk"), false).files);
  std::string script = "logLevel 3\n";
  for (std::size_t i = 0; i < chips.size(); ++i)
    script += script_for(chips.at(i), sandbox.file(fmt::format("chip{}", i)));
  for (const std::string part : {"cortex_m4.repl", "nrf52.repl"})
    sandbox.add({{part, host::read_file(project_file("sim/" + part))}});
  sandbox.add({{"chips.resc", script}, {"board.repl", R"(using "nrf52.repl"
flash: Memory.MappedMemory @ sysbus 0
    size: 0x100000
factory_and_user_registers: Memory.MappedMemory @ sysbus 0x10000000
    size: 0x2000
ram: Memory.MappedMemory @ sysbus 0x20000000
    size: 0x40000
)"}});
  const Outcome ran =
      sandbox.attempt({"renode", "--console", "--disable-gui", "--plain", "--config", "config"},
                      fmt::format("include @{}\nquit\n", sandbox.file("chips.resc")));
  CAPTURE(ran.output);
  for (std::size_t i = 0; i < chips.size(); ++i)
    CHECK(sandbox.read(fmt::format("chip{}", i)) == chips.at(i).expected);
}

}  // namespace
}  // namespace polycirc::test
