// Adds a probability for each class to a result: the softmax of its scores, in 65,536ths. None is
// zero, and the winner takes what rounding leaves over, so that they add up exactly.
//
// It has one adder to multiply with and one to divide with, and takes the classes in turn. The
// result is not copied: its source holds it until the probabilities have been taken.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_probabilities #(
    parameter             CLASSES    = 2,
    parameter             FIELD_BITS = 16,
    parameter             SCORE_BITS = 2,
    // A class loses SHARPNESS / 2^20 halvings for each vote that it is behind, and all at REACH.
    parameter [     31:0] SHARPNESS  = 1,
    parameter [     31:0] REACH      = 1,
    // Its weight after 0 to 15 sixteenths of a halving.
    parameter [16*32-1:0] OCTAVE     = 0
) (
    input  wire                                aclk,
    input  wire                                aresetn,
    input  wire [  (CLASSES+1)*FIELD_BITS-1:0] s_axis_tdata,
    input  wire                                s_axis_tvalid,
    output wire                                s_axis_tready,
    output reg  [(2*CLASSES+1)*FIELD_BITS-1:0] m_axis_tdata,
    output wire                                m_axis_tvalid,
    input  wire                                m_axis_tready
);
  localparam CLASS_BITS = $clog2(CLASSES), WEIGHT_BITS = 17, TOTAL_BITS = WEIGHT_BITS + CLASS_BITS;
  localparam FACTOR_BITS = SCORE_BITS < WEIGHT_BITS ? WEIGHT_BITS : SCORE_BITS + 1;
  localparam LAST_CLASS = CLASSES - 1, LAST_FACTOR_BIT = FACTOR_BITS - 1;
  localparam [31:0] SPARE = 65536 - CLASSES;

  // Four passes over the classes: to find the winner, to weigh each, to divide, and to round up.
  localparam [3:0] IDLE = 4'd0, RANK = 4'd1;
  localparam [3:0] COMPARE = 4'd2, SHARPEN = 4'd3, ROUND = 4'd4, WEIGH = 4'd5;
  localparam [3:0] FETCH = 4'd6, SCALE = 4'd7, SPLIT = 4'd8, DIVIDE = 4'd9, KEEP = 4'd10;
  localparam [3:0] SETTLE = 4'd11, DONE = 4'd12;

  reg [3:0] state_q;
  reg [4:0] step_q;
  reg [CLASS_BITS-1:0] class_q, best_q;
  reg [SCORE_BITS-1:0] top_q;
  reg [FACTOR_BITS-1:0] factor_q;
  reg far_q;
  reg [31:0] sum_q;  // a product, and then a dividend that the quotient shifts into
  reg [TOTAL_BITS-1:0] total_q, remainder_q;
  reg [15:0] left_q;
  reg [CLASSES*WEIGHT_BITS-1:0] shares_q;  // it turns once in a pass, with the present class lowest

  wire [CLASSES*FIELD_BITS-1:0] scores = s_axis_tdata[FIELD_BITS+:CLASSES*FIELD_BITS];
  wire [SCORE_BITS-1:0] score = scores[class_q*FIELD_BITS+:SCORE_BITS];
  wire [FACTOR_BITS-1:0] behind = {{(FACTOR_BITS - SCORE_BITS) {1'b0}}, top_q - score};
  wire [WEIGHT_BITS-1:0] weight = far_q ? 17'd0 : OCTAVE[sum_q[19:16]*32+:WEIGHT_BITS] >> sum_q[24:20];
  wire [TOTAL_BITS:0] trial = {remainder_q, sum_q[15]} - {1'b0, total_q};
  wire [15:0] share = sum_q[15:0] + 1'b1;
  wire last = class_q == LAST_CLASS[CLASS_BITS-1:0];

  reg [WEIGHT_BITS-1:0] entering;
  always @* begin
    case (state_q)
      WEIGH:   entering = weight;
      KEEP:    entering = {1'b0, share};
      default: entering = {1'b0, shares_q[15:0] + (class_q == best_q ? left_q : 16'd0)};
    endcase
  end

  always @(posedge aclk) begin
    step_q <= 5'd0;
    if (state_q == WEIGH || state_q == KEEP || state_q == SETTLE) begin
      shares_q <= {entering, shares_q[CLASSES*WEIGHT_BITS-1:WEIGHT_BITS]};
    end
    if (state_q == RANK || state_q == WEIGH || state_q == KEEP || state_q == SETTLE) begin
      class_q <= last ? {CLASS_BITS{1'b0}} : class_q + 1'b1;
    end

    case (state_q)
      IDLE: begin
        {class_q, best_q, top_q, total_q, left_q} <= 0;
        if (s_axis_tvalid) state_q <= RANK;
      end
      RANK: begin
        if (score > top_q) {top_q, best_q} <= {score, class_q};
        if (last) state_q <= COMPARE;
      end
      COMPARE: begin
        factor_q <= behind;
        far_q    <= {{(32 - FACTOR_BITS) {1'b0}}, behind} >= REACH;
        sum_q    <= 32'd0;
        state_q  <= SHARPEN;
      end
      SHARPEN, SCALE: begin
        sum_q <= (sum_q << 1) + (!factor_q[FACTOR_BITS-1] ? 32'd0 : state_q == SCALE ? SPARE : SHARPNESS);
        factor_q <= factor_q << 1;
        step_q <= step_q + 1'b1;
        if (step_q == LAST_FACTOR_BIT[4:0]) state_q <= state_q == SCALE ? SPLIT : ROUND;
      end
      ROUND: begin
        sum_q   <= sum_q + 32'hFFFF;
        state_q <= WEIGH;
      end
      WEIGH: begin
        total_q <= total_q + {{CLASS_BITS{1'b0}}, weight};
        state_q <= last ? FETCH : COMPARE;
      end
      FETCH: begin
        factor_q                  <= {FACTOR_BITS{1'b0}};
        factor_q[WEIGHT_BITS-1:0] <= shares_q[WEIGHT_BITS-1:0];
        sum_q                     <= 32'd0;
        state_q                   <= SCALE;
      end
      SPLIT: begin
        remainder_q <= {{(TOTAL_BITS - 16) {1'b0}}, sum_q[31:16]};
        state_q     <= DIVIDE;
      end
      DIVIDE: begin
        remainder_q <= trial[TOTAL_BITS] ? {remainder_q[TOTAL_BITS-2:0], sum_q[15]} : trial[TOTAL_BITS-1:0];
        sum_q <= {sum_q[30:0], !trial[TOTAL_BITS]};
        step_q <= step_q + 1'b1;
        if (step_q == 5'd15) state_q <= KEEP;
      end
      KEEP: begin
        left_q  <= left_q - share;
        state_q <= last ? SETTLE : FETCH;
      end
      SETTLE:  if (last) state_q <= DONE;
      default: if (m_axis_tready) state_q <= IDLE;
    endcase

    if (!aresetn) state_q <= IDLE;
  end

  assign m_axis_tvalid = state_q == DONE;
  assign s_axis_tready = m_axis_tvalid && m_axis_tready;

  integer c;
  always @* begin
    m_axis_tdata = 0;
    m_axis_tdata[(CLASSES+1)*FIELD_BITS-1:0] = s_axis_tdata;
    for (c = 0; c < CLASSES; c = c + 1) begin
      m_axis_tdata[(CLASSES+1+c)*FIELD_BITS+:16] = shares_q[c*WEIGHT_BITS+:16];
    end
  end
endmodule

`default_nettype wire
