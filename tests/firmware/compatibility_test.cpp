// Files that users may have stored. Never regenerate these fixtures: add to them.

#include <algorithm>

#include "host/targets/device_client.hpp"
#include "tests/firmware/simulated_board.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

const std::string fixtures = project_file("tests/fixtures/");

TEST_CASE("a model file of version 1 gives the answers that it always gave") {
  CHECK(Sandbox()
            .run(cli({"predict", fixtures + "version1.pcirc", fixtures + "rows.csv", "--scores"}))
            .output == host::read_file(fixtures + "version1.scores"));
}

TEST_CASE("a flash record of version 1 is restored") {
  SimulatedBoard board(StoredModel::load(fixtures + "version1.pcirc")->bytes());
  std::ranges::copy(host::read_file(fixtures + "version1.slot"), board.flash.bytes.begin());
  board.restart();
  host::DeviceClient device(board, {});
  CHECK(device.store_status().sequence == 7);
  CHECK(device.read_counters(4) == std::vector<std::int8_t>{3, -2, 3, -2});
}

}  // namespace
}  // namespace polycirc::test
