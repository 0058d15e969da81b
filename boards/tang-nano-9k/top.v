// Tang Nano 9K. The first LED, which is active low, lights while a request is served.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module top (
    input  wire clock_i,
    input  wire uart_rx_i,
    output wire uart_tx_o,
    output wire led_o
);
  wire busy;
  assign led_o = !busy;

  classifier_uart #(.CLOCK_HZ(27_000_000)) uart (
      .aclk(clock_i), .rx_i(uart_rx_i), .tx_o(uart_tx_o), .busy_o(busy)
  );
endmodule

`default_nettype wire
