// The last DEPTH values that were shifted in, with the newest at the bottom.
//
// It needs no reset. Without one, Yosys would make Xilinx shift registers of it, and up to release
// 0.67 those ignore their enable (YosysHQ/yosys#6058).
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_delay #(
    parameter BITS  = 1,
    parameter DEPTH = 1
) (
    input  wire                  aclk,
    input  wire                  aresetn,
    input  wire                  shift_i,
    input  wire [      BITS-1:0] value_i,
    output reg  [DEPTH*BITS-1:0] values_o
);
  wire [(DEPTH+1)*BITS-1:0] shifted = {values_o, value_i};
  wire unused_oldest = &{1'b0, shifted[DEPTH*BITS+:BITS]};
  always @(posedge aclk) begin
    if (!aresetn) values_o <= {DEPTH{{BITS{1'b0}}}};
    else if (shift_i) values_o <= shifted[DEPTH*BITS-1:0];
  end
endmodule

`default_nettype wire
