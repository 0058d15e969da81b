// 16 bits by 16, with no signs, in one clock. Most tools map this to one of the chip's multipliers.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_multiplier (
    input  wire        aclk,
    input  wire        enable_i,
    input  wire [15:0] a_i,
    input  wire [15:0] b_i,
    output reg  [31:0] product_o
);
  always @(posedge aclk) if (enable_i) product_o <= {16'd0, a_i} * {16'd0, b_i};
endmodule

`default_nettype wire
