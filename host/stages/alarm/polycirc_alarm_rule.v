// How a learner of one score learns what is normal.
//
// A lesson lowers the counters that its row addresses. Once in 2^FORGETTING_BITS lessons, one entry of
// every table is raised first, each in turn. The threshold is the mean of the highest score in each
// block of lessons.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_alarm_rule #(
    parameter        SCORE_BITS      = 2,
    parameter        FAN_IN          = 2,
    parameter        FORGETTING_BITS = 0,
    parameter        LEVEL_BITS      = 4,  // of the level, below the threshold's
    parameter        ROUNDING        = 0,  // what a peak has in those bits
    parameter [31:0] BLOCK_ROWS      = 1,
    parameter [31:0] SETTLED_LESSONS = 4,
    // The state is twelve bytes, at the addresses after the counters.
    parameter [31:0] FIRST_ADDRESS   = 4,
    parameter [95:0] FIRST_STATE     = 0
) (
    input  wire                  aclk,
    input  wire                  aresetn,
    input  wire [SCORE_BITS-1:0] score_i,
    input  wire                  finished_i,  // the row is done with, in this clock
    input  wire                  learnt_i,
    output reg                   alarm_o,
    output wire                  forgets_o,
    output wire [    FAN_IN-1:0] entry_o,

    // The learner's state port, which it listens in on.
    input  wire                  state_ready_i,
    input  wire                  state_write_i,
    input  wire [          31:0] state_address_i,
    input  wire [           7:0] state_wdata_i,
    output wire [           7:0] state_rdata_o
);
  localparam WIDTH = 16 + LEVEL_BITS;
  localparam HALVES = ROUNDING + 2;  // the peak's, and the one that rounds a mean

  wire [95:0] state;
  wire [WIDTH-1:0] level = state[WIDTH-1:0];
  wire [31:0] lessons = state[63:32];
  wire [15:0] rows = state[79:64], peak = state[95:80];

  assign forgets_o = (lessons & ((32'd1 << FORGETTING_BITS) - 1'b1)) == 32'd0;
  assign entry_o   = lessons[FORGETTING_BITS+:FAN_IN];

  reg [15:0] score;
  always @* begin
    score                 = 16'd0;
    score[SCORE_BITS-1:0] = score_i;
  end

  // A row takes many clocks, so these are ready long before it is finished.
  reg [31:0] next_lessons_q;
  reg [15:0] next_rows_q, next_peak_q;
  reg block_ends_q, settled_q;
  always @(posedge aclk) begin
    next_lessons_q <= (lessons + 1'b1) | {lessons[31], 31'd0};
    next_rows_q    <= rows + 1'b1;
    next_peak_q    <= score > peak ? score : peak;
    // The first blocks double in length, so that there soon is a threshold.
    block_ends_q   <= {16'd0, next_rows_q} >= BLOCK_ROWS || {15'd0, next_rows_q, 1'b0} >= next_lessons_q;
    settled_q      <= next_lessons_q >= SETTLED_LESSONS;
  end

  wire [WIDTH-1:0] peak_level = {next_peak_q, ROUNDING[LEVEL_BITS-1:0]};
  wire [WIDTH+1:0] four_means = {1'b0, level, 1'b0} + {2'd0, level} + {2'd0, next_peak_q, {LEVEL_BITS{1'b0}}} + HALVES[WIDTH+1:0];
  wire unused_rounding = &{1'b0, four_means[1:0]};

  wire [31:0] next_level = {{(32 - WIDTH) {1'b0}}, settled_q ? four_means[WIDTH+1:2] : peak_level};

  always @(posedge aclk) if (finished_i) alarm_o <= score > level[WIDTH-1:LEVEL_BITS];

  polycirc_rule_state #(
      .BYTES(12),
      .FIRST_ADDRESS(FIRST_ADDRESS),
      .FIRST_STATE(FIRST_STATE)
  ) kept (
      .aclk(aclk),
      .aresetn(aresetn),
      .state_o(state),
      .learnt_i(finished_i && learnt_i),
      .next_i(block_ends_q ? {32'd0, next_lessons_q, next_level} : {next_peak_q, next_rows_q, next_lessons_q, state[31:0]}),
      .state_ready_i(state_ready_i),
      .state_write_i(state_write_i),
      .state_address_i(state_address_i),
      .state_wdata_i(state_wdata_i),
      .state_rdata_o(state_rdata_o)
  );
endmodule

`default_nettype wire
