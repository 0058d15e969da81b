// The flash stores and the serial protocol of each release. Never regenerate the files.

#include <algorithm>
#include <fstream>
#include <iterator>

#include "tests/firmware/simulated_board.hpp"
#include "tests/released/exchanges.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

Bytes stored_bytes(const std::string& name) {
  std::ifstream file(project_file("tests/released/stored/" + name), std::ios::binary);
  REQUIRE(file.is_open());
  return {std::istreambuf_iterator<char>(file), {}};
}

void check_replies(SimulatedBoard& board, const std::string& recording) {
  for (const Exchange& exchange : read_exchanges(recording)) {
    CAPTURE(recording, exchange.name);
    board.send(exchange.request, {});
    REQUIRE(board.receive({}) == exchange.reply);
  }
}

void restart_with(SimulatedBoard& board, const std::string& flash) {
  const Bytes image = stored_bytes(flash);
  REQUIRE(image.size() <= board.flash.bytes.size());
  std::ranges::copy(image, board.flash.bytes.begin());
  board.restart();
}

TEST_CASE("a flash record of version 1 is restored") {
  SimulatedBoard board(stored_bytes("version1.pcirc"));
  restart_with(board, "version1.slot");
  check_replies(board, "stored/version1.serial");
}

TEST_CASE("a released store gives back its loaded model and its counters") {
  SimulatedBoard board(stored_bytes("bytes.pcirc"));
  restart_with(board, "loaded.flash");
  check_replies(board, "stored/loaded.serial");
}

TEST_CASE("every released request to a model gets the reply that it got") {
  SimulatedBoard board(stored_bytes("bytes.pcirc"));
  check_replies(board, "interface/model.serial");
  board.restart();
  check_replies(board, "stored/loaded.serial");
}

TEST_CASE("released requests to a stream, and to each head, get the replies that they got") {
  const std::string model = GENERATE("filters", "moves", "probable", "number", "alarm");
  SimulatedBoard board(stored_bytes(model + ".pcirc"));
  check_replies(board, "interface/" + model + ".serial");
}

TEST_CASE("a released store gives back an alarm's counters and its threshold") {
  SimulatedBoard board(stored_bytes("alarm.pcirc"));
  restart_with(board, "alarm.flash");
  check_replies(board, "stored/alarm_restored.serial");
}

}  // namespace
}  // namespace polycirc::test
