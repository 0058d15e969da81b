#include "tests/firmware/simulated_board.hpp"

#include <cstring>
#include <stdexcept>
#include <utility>

#include "firmware/platform.hpp"
#include "polycirc/random.hpp"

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

std::span<const std::uint8_t> platform::store_area() {
  return board->flash.bytes;
}

std::size_t platform::erase_page(const std::uint8_t* page) {
  board->flash.erase(static_cast<std::size_t>(page - store_area().data()));
  return board->flash.reported_page_bytes;
}

void platform::program_word(const std::uint8_t* place, std::uint32_t word) {
  board->flash.program(static_cast<std::size_t>(place - store_area().data()), word);
}

bool platform::flash_refused() {
  return board->flash.refuse_at == board->flash.operations - 1;
}

namespace test {

void NorFlash::erase(std::size_t offset) {
  if (offset % page_bytes != 0) throw std::logic_error("an erase is not on a page boundary");
  change(offset, std::vector<std::uint8_t>(page_bytes, 0xFF));
}

void NorFlash::program(std::size_t offset, std::uint32_t word) {
  if (offset % 4 != 0) throw std::logic_error("a write is not aligned");
  std::vector<std::uint8_t> wanted;
  for (std::size_t i = 0; i < 4; ++i) {
    if (bytes.at(offset + i) != 0xFF && !stuck)
      throw std::logic_error("a word was not erased first");
    wanted.push_back(static_cast<std::uint8_t>(word >> (8 * i)));
  }
  change(offset, wanted);
}

void NorFlash::change(std::size_t offset, const std::vector<std::uint8_t>& wanted) {
  const bool cut = cut_at == operations++;
  Random random(operations);
  for (std::size_t i = 0; i < wanted.size() && !stuck; ++i) {
    unsigned reached = 0xFF;
    for (unsigned bit = 0; bit < 8 && cut; ++bit) {
      if (random.below(8) >= eighths_done) reached &= ~(1U << bit);
    }
    std::uint8_t& byte = bytes.at(offset + i);
    byte = static_cast<std::uint8_t>((byte & ~reached) | (wanted[i] & reached));
  }
  if (cut) throw PowerCut{};
}

SimulatedBoard::SimulatedBoard(std::span<const std::uint8_t> built_in_model,
                               std::size_t scratch_bytes, std::size_t ram_bytes)
    : built_in_model_(built_in_model.begin(), built_in_model.end()),
      scratch_(scratch_bytes),
      ram_(ram_bytes) {
  board = this;
  restart();
}

SimulatedBoard::~SimulatedBoard() {
  board = nullptr;
}

void SimulatedBoard::restart() {
  sent.clear();
  // A loop would be most of the time of the tests of power cuts, which are not optimised.
  std::memset(ram_.data(), 0xA5, ram_.size());
  device_.emplace(built_in_model_, scratch_, ram_);
}

void SimulatedBoard::reflash(std::span<const std::uint8_t> built_in_model) {
  built_in_model_.assign(built_in_model.begin(), built_in_model.end());
  restart();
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
