// A board's engine in Verilator's C++ model, driven only through its pins.

#include <memory>

#include "clocked.hpp"
#include "engine_board.hpp"
#include "serve_words.hpp"

int main() {
  using polycirc::sim::Clocked;
  using polycirc::sim::EngineBoard;
  std::unique_ptr<Clocked> chip;
  const auto tick = [&chip](const EngineBoard::Inputs& in) {
    Clocked& top = *chip;
    top->locked_i = 1;
    top->uart_rx_i = in.uart_rx;
    top->flash_data_i = in.flash_data;
    top->mic_data_i = in.mic_data;
    top->button_i = in.button;
    top.settle(top->clock_i);
    top.rise(top->clock_i);
    return EngineBoard::Outputs{
        top->uart_tx_o != 0,    top->flash_select_n_o != 0, top->flash_clock_o != 0,
        top->flash_data_o != 0, top->mic_clock_o != 0,      top->mic_select_o != 0,
        top->answer_o,          top->strobe_o != 0,         top->led_o != 0,
        top->refused_o != 0,    top->overrun_o != 0};
  };
  EngineBoard bench({CLOCK_HZ, BAUD, IMAGE_ADDRESS}, [&] {
    chip.reset();
    chip = std::make_unique<Clocked>();
    return EngineBoard::Tick(tick);
  });
  return polycirc::sim::serve_words(bench, [&chip] {
    if (chip) chip->flush();
  });
}
