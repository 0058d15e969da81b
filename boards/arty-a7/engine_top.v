// The engine on an Arty A7, at 25 MHz. LD4 to LD6 show an answer, a refused image and an overrun.
`default_nettype none

module top (
    input  wire       clock_i,
    input  wire       uart_rx_i,
    output wire       uart_tx_o,
    output wire       flash_select_n_o,
    output wire       flash_clock_o,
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
    output wire       flash_hold_n_o
);
  assign {flash_protect_n_o, flash_hold_n_o} = 2'b11;

  wire feedback, divided, clock, locked;
  PLLE2_BASE #(.CLKIN1_PERIOD(10.0), .CLKFBOUT_MULT(10), .CLKOUT0_DIVIDE(40)) pll (
      .CLKIN1(clock_i), .CLKFBIN(feedback), .CLKFBOUT(feedback), .CLKOUT0(divided), .LOCKED(locked), .RST(1'b0), .PWRDWN(1'b0)
  );
  BUFG buffer (.I(divided), .O(clock));

  classifier_board #(
      `include "classifier_board.vh"
  ) board (
      .clock_i(clock), .locked_i(locked), .uart_rx_i(uart_rx_i), .uart_tx_o(uart_tx_o),
      .flash_select_n_o(flash_select_n_o), .flash_clock_o(flash_clock_o), .flash_data_o(flash_data_o), .flash_data_i(flash_data_i),
      .mic_clock_o(mic_clock_o), .mic_select_o(mic_select_o), .mic_data_i(mic_data_i), .answer_o(answer_o), .strobe_o(strobe_o),
      .button_i(button_i), .led_o(led_o), .refused_o(refused_o), .overrun_o(overrun_o)
  );
endmodule

`default_nettype wire
