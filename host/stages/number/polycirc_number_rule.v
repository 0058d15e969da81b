// How a learner of one score learns a number: the larger the error, the more tables move one step
// toward the target. The score only varies which tables those are.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_number_rule #(
    parameter        SCORE_BITS = 2,
    parameter        LANE_BITS  = 1,
    parameter        SLOT_BITS  = 1,
    parameter        SLOWNESS   = 0,
    parameter [15:0] TABLE_MASK = 1
) (
    input  wire                        aclk,
    input  wire [      SCORE_BITS-1:0] score_i,
    input  wire [                15:0] target_i,
    output wire                        raise_o,
    output wire                        lower_o,
    // The tables of a slot that move. They are right from the clock after the score.
    input  wire [       SLOT_BITS-1:0] slot_i,
    output reg  [(1 << LANE_BITS)-1:0] lanes_o
);
  reg [15:0] score, moving_q, table_number;
  always @* begin
    score                 = 16'd0;
    score[SCORE_BITS-1:0] = score_i;
  end

  assign raise_o = target_i > score;
  assign lower_o = target_i < score;
  always @(posedge aclk) moving_q <= (raise_o ? target_i - score : score - target_i) >> SLOWNESS;

  integer lane;
  always @* begin
    table_number = 16'd0;
    for (lane = 0; lane < 1 << LANE_BITS; lane = lane + 1) begin
      table_number[SLOT_BITS+LANE_BITS-1:0] = {slot_i, lane[LANE_BITS-1:0]};
      lanes_o[lane] = ((table_number ^ score) & TABLE_MASK) < moving_q;
    end
  end
endmodule

`default_nettype wire
