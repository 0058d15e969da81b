// Says whether a classifier's lesson teaches, and moves its limit for unknown rows.
//
// A lesson teaches unless its label leads by the margin. But in a run of one label nothing pushes
// back, so after FREE_TEACHINGS the rule is wary: it teaches only if PATIENCE lessons in a row were
// answered wrongly. Until then the limit falls for each declined lesson, and rises for each other.
//
// Its state is eight bytes of the learner's: {misses, teachings, label, level}.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_class_rule #(
    parameter        CLASS_BITS     = 1,
    parameter        SCORE_BITS     = 2,
    parameter        FREE_TEACHINGS = 8,  // under 16
    parameter        PATIENCE       = 4,  // under 8
    parameter        DECLINES       = 0,
    parameter        LEVEL_BITS     = 1,  // of the level, below the limit's
    parameter        RISE           = 0,
    parameter        FALL           = 0,
    parameter        HIGHEST_SCORE  = 1,
    parameter [31:0] FIRST_ADDRESS  = 4,
    parameter [63:0] FIRST_STATE    = 0
) (
    input  wire                  aclk,
    input  wire                  aresetn,

    input  wire [CLASS_BITS-1:0] label_i,
    input  wire                  leads_i,
    input  wire                  wins_i,
    input  wire [SCORE_BITS-1:0] best_score_i,
    output wire                  teach_o,

    input  wire                  finished_i,  // the row is done with, in this clock
    input  wire                  learnt_i,
    output reg                   declined_o,

    // The learner's state port, which it listens in on.
    input  wire                  state_ready_i,
    input  wire                  state_write_i,
    input  wire [          31:0] state_address_i,
    input  wire [           7:0] state_wdata_i,
    output wire [           7:0] state_rdata_o
);
  localparam WIDTH = SCORE_BITS + LEVEL_BITS;
  localparam [31:0] LEVEL_MASK = DECLINES != 0 ? ~(~32'd0 << WIDTH) : 32'd0;
  localparam [63:0] MASK = {8'h07, 8'h0F, ~(~16'd0 << CLASS_BITS), LEVEL_MASK};

  wire [63:0] state;
  wire unused_label_bits = &{1'b0, state[47:32]};
  wire [31:0] level = state[31:0];
  wire [SCORE_BITS-1:0] least = level[LEVEL_BITS+:SCORE_BITS];
  wire goes_on = state[32+:CLASS_BITS] == label_i;
  wire [7:0] teachings = goes_on ? state[55:48] : 8'd0;
  wire [7:0] misses = goes_on ? state[63:56] : 8'd0;

  wire declined = best_score_i < least;
  wire wary = teachings >= FREE_TEACHINGS;
  wire falls_short = wary ? !wins_i || declined : !leads_i;
  assign teach_o = falls_short && (!wary || misses >= PATIENCE - 1);

  wire may_move = declined ? least != 1 : least < HIGHEST_SCORE[SCORE_BITS-1:0];
  wire [31:0] next_level = wary || !may_move ? level : level + (declined ? -FALL : RISE);
  wire [7:0] next_teachings = teachings + {7'd0, falls_short && !wary};
  wire [7:0] next_misses = !falls_short ? 8'd0 : misses + {7'd0, misses < PATIENCE};

  always @(posedge aclk) if (finished_i) declined_o <= declined;

  polycirc_rule_state #(
      .BYTES(8),
      .FIRST_ADDRESS(FIRST_ADDRESS),
      .FIRST_STATE(FIRST_STATE),
      .MASK(MASK)
  ) kept (
      .aclk(aclk),
      .aresetn(aresetn),
      .state_o(state),
      .learnt_i(finished_i && learnt_i),
      .next_i({next_misses, next_teachings, {(16 - CLASS_BITS) {1'b0}}, label_i, next_level}),
      .state_ready_i(state_ready_i),
      .state_write_i(state_write_i),
      .state_address_i(state_address_i),
      .state_wdata_i(state_wdata_i),
      .state_rdata_o(state_rdata_o)
  );
endmodule

`default_nettype wire
