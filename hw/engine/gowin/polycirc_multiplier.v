// 16 bits by 16, with no signs, in one clock: a Gowin's MULT18X18.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_multiplier (
    input  wire        aclk,
    input  wire        enable_i,
    input  wire [15:0] a_i,
    input  wire [15:0] b_i,
    output reg  [31:0] product_o
);
  wire [35:0] p;
  always @(posedge aclk) if (enable_i) product_o <= p[31:0];

  MULT18X18 multiplier (
      .A({2'd0, a_i}), .B({2'd0, b_i}), .DOUT(p), .SIA(18'd0), .SIB(18'd0), .ASIGN(1'b0), .BSIGN(1'b0),
      .ASEL(1'b0), .BSEL(1'b0), .CLK(1'b0), .CE(1'b0), .RESET(1'b0)
  );
endmodule

`default_nettype wire
