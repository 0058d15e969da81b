// The engine on a Tang Nano 9K. Its first three LEDs show an answer, a refused image and an overrun.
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
    output wire       overrun_n_o
);
  wire led, refused, overrun;
  assign {led_n_o, refused_n_o, overrun_n_o} = ~{led, refused, overrun};

  // 27 MHz times 4 / 5. At 27 MHz itself, a microphone's clock for 48 kHz would have periods too short.
  wire clock, locked;
  rPLL #(.FCLKIN("27"), .IDIV_SEL(4), .FBDIV_SEL(3), .ODIV_SEL(32), .DEVICE("GW1NR-9C")) pll (
      .CLKIN(clock_i), .CLKOUT(clock), .LOCK(locked), .CLKFB(1'b0), .RESET(1'b0), .RESET_P(1'b0),
      .FBDSEL(6'd0), .IDSEL(6'd0), .ODSEL(6'd0), .PSDA(4'd0), .DUTYDA(4'd0), .FDLY(4'd0)
  );

  classifier_board #(
      `include "classifier_board.vh"
  ) board (
      .clock_i(clock), .locked_i(locked), .uart_rx_i(uart_rx_i), .uart_tx_o(uart_tx_o),
      .flash_select_n_o(flash_select_n_o), .flash_clock_o(flash_clock_o), .flash_data_o(flash_data_o), .flash_data_i(flash_data_i),
      .mic_clock_o(mic_clock_o), .mic_select_o(mic_select_o), .mic_data_i(mic_data_i), .answer_o(answer_o), .strobe_o(strobe_o),
      .button_i(!button_n_i), .led_o(led), .refused_o(refused), .overrun_o(overrun)
  );
endmodule

`default_nettype wire
