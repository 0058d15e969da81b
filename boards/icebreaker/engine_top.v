// The engine on an iCEBreaker. The green LED shows an answer, and the red one a refused image.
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
    input  wire       button_n_i,
    output wire       led_n_o,
    output wire       refused_n_o,
    output wire       overrun_o,
    output wire       flash_protect_n_o,
    output wire       flash_hold_n_o
);
  wire led, refused;
  assign {led_n_o, refused_n_o} = ~{led, refused};
  assign {flash_protect_n_o, flash_hold_n_o} = 2'b11;

  // 12 MHz times 85 / 64. At 12 MHz itself, a microphone's clock for 48 kHz would have periods too short.
  wire clock, locked;
  SB_PLL40_PAD #(.DIVR(4'd0), .DIVF(7'd84), .DIVQ(3'd5), .FILTER_RANGE(3'd1), .PLLOUT_SELECT("GENCLK_HALF")) pll (
      .PACKAGEPIN(clock_i), .PLLOUTGLOBAL(clock), .LOCK(locked), .RESETB(1'b1), .BYPASS(1'b0)
  );

  classifier_board #(
      `include "classifier_board.vh"
  ) board (
      .clock_i(clock), .locked_i(locked), .uart_rx_i(uart_rx_i), .uart_tx_o(uart_tx_o),
      .flash_select_n_o(flash_select_n_o), .flash_clock_o(flash_clock_o), .flash_data_o(flash_data_o), .flash_data_i(flash_data_i),
      .mic_clock_o(mic_clock_o), .mic_select_o(mic_select_o), .mic_data_i(mic_data_i), .answer_o(answer_o), .strobe_o(strobe_o),
      .button_i(!button_n_i), .led_o(led), .refused_o(refused), .overrun_o(overrun_o)
  );
endmodule

`default_nettype wire
