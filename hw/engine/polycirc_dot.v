// The sum of the products of two arrays of 4-bit numbers, eight to a word: a layer's weights, and its
// codes. The memory has one port, so it reads the arrays by turns, and takes two clocks for a word.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_dot #(
    parameter ADDRESS_BITS = 15
) (
    input  wire                    aclk,
    input  wire                    enable_i,     // until it is done
    input  wire                    start_i,      // in the first of those clocks
    input  wire [ADDRESS_BITS-1:0] first_i,
    input  wire [ADDRESS_BITS-1:0] second_i,
    input  wire [            10:0] last_word_i,  // each array has one word more than this

    output reg  [ADDRESS_BITS-1:0] address_o,
    output wire                    read_o,
    input  wire [            31:0] word_i,

    output reg  [            21:0] sum_o,
    output wire                    done_o
);
  // The two addresses trade places in each clock, so they share an incrementer.
  reg [ADDRESS_BITS-1:0] other_address_q;
  // It counts down through an odd number for each first word, an even one for each second, and then
  // -1 while the last word arrives, and -2.
  reg [12:0] reads_q;
  reg [31:0] first_word_q;

  wire working = enable_i && !start_i;
  assign read_o = working && !reads_q[12];
  assign done_o = working && reads_q[12] && !reads_q[0];

  reg [10:0] products;
  integer lane;
  always @* begin
    products = 11'd0;
    for (lane = 0; lane < 32; lane = lane + 4)
      products = products + {7'd0, first_word_q[lane+:4]} * {7'd0, word_i[lane+:4]};
  end

  reg has_pair_q;
  always @(posedge aclk) begin
    has_pair_q <= read_o && !reads_q[0];
    if (has_pair_q) sum_o <= sum_o + {11'd0, products};
    if (working) begin
      {address_o, other_address_q} <= {other_address_q, address_o + 1'b1};
      reads_q <= reads_q - 1'b1;
      if (!reads_q[0]) first_word_q <= word_i;
    end else if (enable_i) begin
      {address_o, other_address_q} <= {first_i, second_i};
      reads_q <= {1'b0, last_word_i, 1'b1};
      sum_o   <= 22'd0;
    end
  end
endmodule

`default_nettype wire
