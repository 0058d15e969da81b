// 16 bits by 16, with no signs, in one clock: an iCE40 UltraPlus's SB_MAC16, with its product's register.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_multiplier (
    input  wire        aclk,
    input  wire        enable_i,
    input  wire [15:0] a_i,
    input  wire [15:0] b_i,
    output wire [31:0] product_o
);
  SB_MAC16 #(.PIPELINE_16x16_MULT_REG2(1'b1), .TOPOUTPUT_SELECT(2'd3), .BOTOUTPUT_SELECT(2'd3)) multiplier (
      .CLK(aclk), .CE(enable_i), .A(a_i), .B(b_i), .C(16'd0), .D(16'd0), .O(product_o),
      .AHOLD(1'b0), .BHOLD(1'b0), .CHOLD(1'b0), .DHOLD(1'b0), .IRSTTOP(1'b0), .IRSTBOT(1'b0),
      .ORSTTOP(1'b0), .ORSTBOT(1'b0), .OLOADTOP(1'b0), .OLOADBOT(1'b0),
      .ADDSUBTOP(1'b0), .ADDSUBBOT(1'b0), .OHOLDTOP(1'b0), .OHOLDBOT(1'b0)
  );
endmodule

`default_nettype wire
