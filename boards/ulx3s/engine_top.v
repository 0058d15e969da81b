// The engine on a ULX3S. LEDs 0 to 2 show an answer, a refused image and an overrun.
`default_nettype none

module top (
    input  wire       clock_i,
    input  wire       uart_rx_i,
    output wire       uart_tx_o,
    output wire       flash_select_n_o,
    output wire       flash_data_o,
    input  wire       flash_data_i,
    output wire       mic_clock_o,
    output wire       mic_select_o,
    input  wire       mic_data_i,
    output wire [7:0] answer_o,
    output wire       strobe_o,
    input  wire       button_i,
    output wire       led_o,
    output wire       refused_o,
    output wire       overrun_o,
    output wire       flash_protect_n_o,
    output wire       flash_hold_n_o,
    output wire       wifi_gpio0_o
);
  // Unless this is high, the board's ESP32 may take over and reset the FPGA.
  assign wifi_gpio0_o = 1'b1;
  assign {flash_protect_n_o, flash_hold_n_o} = 2'b11;

  // The flash's clock is the configuration's own pin, which only this cell reaches.
  wire flash_clock;
  USRMCLK flash_clock_pin (.USRMCLKI(flash_clock), .USRMCLKTS(1'b0));

  classifier_board #(
      `include "classifier_board.vh"
  ) board (
      .clock_i(clock_i), .locked_i(1'b1), .uart_rx_i(uart_rx_i), .uart_tx_o(uart_tx_o),
      .flash_select_n_o(flash_select_n_o), .flash_clock_o(flash_clock), .flash_data_o(flash_data_o), .flash_data_i(flash_data_i),
      .mic_clock_o(mic_clock_o), .mic_select_o(mic_select_o), .mic_data_i(mic_data_i), .answer_o(answer_o), .strobe_o(strobe_o),
      .button_i(button_i), .led_o(led_o), .refused_o(refused_o), .overrun_o(overrun_o)
  );
endmodule

`default_nettype wire
