// Turns a PDM microphone's bits into samples of 24 bits: a CIC filter of the fourth order, and then
// three taps that lift what that lets droop. The sums wrap, which the differences undo. Each stage
// reads the register before it, so there is only one adder between any two.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_decimator (
    input  wire        aclk,
    input  wire        clear_i,
    input  wire [ 1:0] octaves_i,  // it is dumped after 64, 128 or 256 steps
    input  wire        bit_i,
    input  wire        step_i,
    input  wire        dump_i,
    output wire [23:0] sample_o
);
  // The filter gains 2^24, 2^28 or 2^32, and a bit's weight makes each of those up to 2^32.
  wire [33:0] weight = 34'd256 >> {octaves_i, 2'b00};

  reg [33:0] sum1_q, sum2_q, sum3_q, sum4_q;
  always @(posedge aclk) begin
    if (step_i) begin
      sum1_q <= sum1_q + (bit_i ? weight : -weight);
      sum2_q <= sum2_q + sum1_q;
      sum3_q <= sum3_q + sum2_q;
      sum4_q <= sum4_q + sum3_q;
    end
    if (clear_i) {sum1_q, sum2_q, sum3_q, sum4_q} <= 136'd0;
  end

  // The low bits are below any microphone's noise, and are dropped before the differences.
  reg [27:0] before1_q, before2_q, before3_q, before4_q;
  reg [26:0] middle_q, oldest_q, lifted_q;
  /* verilator lint_off UNUSED */  // bits of fraction
  reg [27:0] change1_q, change2_q, change3_q, change4_q;
  wire [26:0] newest = {{2{change4_q[27]}}, change4_q[27:3]};
  wire [26:0] bend = middle_q + middle_q - newest - oldest_q;
  /* verilator lint_on UNUSED */

  always @(posedge aclk) begin
    if (dump_i) begin
      {before1_q, change1_q} <= {sum4_q[33:6], sum4_q[33:6] - before1_q};
      {before2_q, change2_q} <= {change1_q, change1_q - before2_q};
      {before3_q, change3_q} <= {change2_q, change2_q - before3_q};
      {before4_q, change4_q} <= {change3_q, change3_q - before4_q};
      {oldest_q, middle_q}   <= {middle_q, newest};
      lifted_q <= middle_q + {{2{bend[26]}}, bend[26:2]};
    end
    if (clear_i) begin
      {before1_q, before2_q, before3_q, before4_q} <= 112'd0;
      {change1_q, change2_q, change3_q, change4_q} <= 112'd0;
      {middle_q, oldest_q, lifted_q} <= 81'd0;
    end
  end

  assign sample_o = lifted_q[26:23] == {4{lifted_q[26]}} ? lifted_q[23:0] : {lifted_q[26], {23{!lifted_q[26]}}};
endmodule

`default_nettype wire
