// 16 bits by 16, with no signs, in one clock: a Xilinx's DSP48E1, with only its product's register.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_multiplier (
    input  wire        aclk,
    input  wire        enable_i,
    input  wire [15:0] a_i,
    input  wire [15:0] b_i,
    output wire [31:0] product_o
);
  wire [47:0] p;
  assign product_o = p[31:0];

  DSP48E1 #(
      .AREG(0), .ACASCREG(0), .BREG(0), .BCASCREG(0), .CREG(0), .DREG(0), .ADREG(0), .MREG(0), .PREG(1),
      .INMODEREG(0), .OPMODEREG(0), .ALUMODEREG(0), .CARRYINREG(0), .CARRYINSELREG(0)
  ) multiplier (
      .CLK(aclk), .CEP(enable_i), .RSTP(1'b0), .A({14'd0, a_i}), .B({2'd0, b_i}), .C(48'd0), .D(25'd0), .P(p),
      .INMODE(5'd0), .OPMODE(7'b0000101), .ALUMODE(4'd0), .CARRYINSEL(3'd0), .CARRYIN(1'b0)
  );
endmodule

`default_nettype wire
