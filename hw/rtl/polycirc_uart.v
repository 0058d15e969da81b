// polycirc_uart_reset, for a board that has no reset to give it. It resets itself at power-up, which
// takes one register with a first value. Where registers can have none, use that module instead.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_uart #(
    parameter CLOCK_HZ = 12_000_000,
    parameter BAUD     = 1_000_000
) (
    input  wire aclk,
    input  wire rx_i,
    output wire tx_o,
    output wire busy_o  // high while it serves a request
);
  // Long enough for an iCE40's block RAM, which misreads in the first 3 us after configuration.
  reg [8:0] startup_q = 9'd0;
  wire aresetn = startup_q[8];
  always @(posedge aclk) if (!aresetn) startup_q <= startup_q + 1'b1;

  polycirc_uart_reset #(.CLOCK_HZ(CLOCK_HZ), .BAUD(BAUD)) uart (
      .aclk(aclk), .aresetn(aresetn), .rx_i(rx_i), .tx_o(tx_o), .busy_o(busy_o)
  );
endmodule

`default_nettype wire
