#include "tests/firmware/simulated_board.hpp"

#include <algorithm>
#include <utility>

#include "firmware/platform.hpp"

namespace polycirc {
namespace {
test::SimulatedBoard* board = nullptr;
}

void platform::send(std::uint8_t byte) {
  board->sent.push_back(byte);
}

void platform::start_timer() {}

std::uint32_t platform::read_timer() {
  return 1;
}

namespace test {

SimulatedBoard::SimulatedBoard(std::span<const std::uint8_t> built_in_model, std::size_t ram_bytes)
    : built_in_model_(built_in_model.begin(), built_in_model.end()), ram_(ram_bytes) {
  board = this;
  restart();
}

SimulatedBoard::~SimulatedBoard() {
  board = nullptr;
}

void SimulatedBoard::restart() {
  sent.clear();
  std::ranges::fill(ram_, std::byte{0xA5});
  device_.emplace(built_in_model_, ram_);
}

void SimulatedBoard::send(std::span<const std::uint8_t> bytes, host::Duration /*patience*/) {
  std::vector<std::uint8_t> arriving(bytes.begin(), bytes.end());
  to_board(arriving);
  for (const std::uint8_t byte : arriving) device_->receive(byte);
}

std::vector<std::uint8_t> SimulatedBoard::receive(host::Duration /*patience*/) {
  std::vector<std::uint8_t> arriving = std::exchange(sent, {});
  if (!arriving.empty()) to_host(arriving);
  return arriving;
}

}  // namespace test
}  // namespace polycirc
