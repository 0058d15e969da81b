// Adds up each class's votes over an image, and then seeks the winner, a class in each clock. The
// lower class keeps a tie. The totals are the result's scores, and stay until the next image's
// first vote, so that pixel alone waits for the result to be taken.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_totals #(
    parameter CLASSES    = 2,
    parameter CLASS_BITS = 1,
    parameter COUNT_BITS = 1,
    parameter SCORE_BITS = 1,
    parameter DELAY      = 2   // clocks from taking a pixel to adding its counts
) (
    input  wire aclk,
    input  wire aresetn,

    // The pixel on offer is the first at which any table votes, or is the image's last.
    input  wire first_i,
    input  wire last_i,
    input  wire s_axis_tvalid,
    output wire s_axis_tready,
    input  wire [CLASSES*COUNT_BITS-1:0] counts_i,  // zeros, in a clock with no votes

    output wire [CLASSES*SCORE_BITS-1:0] scores_o,
    output reg  [        CLASS_BITS-1:0] winner_o,
    output reg  m_axis_tvalid,
    input  wire m_axis_tready
);
  localparam LAST_CLASS = CLASSES - 1;

  // These follow the two pixels down the pipeline.
  reg [DELAY-2:0] first_q;
  reg [DELAY-1:0] last_q;
  reg busy_q, seeking_q;
  reg [CLASS_BITS-1:0] class_q;
  reg [SCORE_BITS-1:0] best_q;

  assign s_axis_tready = !(first_i && busy_q);
  wire taken = s_axis_tvalid && s_axis_tready;
  wire [DELAY-1:0] firsts = {first_q, taken && first_i};
  wire [DELAY:0] lasts = {last_q, taken && last_i};

  wire [SCORE_BITS-1:0] totals[0:CLASSES-1];
  genvar c;
  generate
    for (c = 0; c < CLASSES; c = c + 1) begin : each
      reg [SCORE_BITS-1:0] total_q, count;
      always @* begin
        count = {SCORE_BITS{1'b0}};
        count[COUNT_BITS-1:0] = counts_i[c*COUNT_BITS+:COUNT_BITS];
      end
      always @(posedge aclk) total_q <= firsts[DELAY-1] ? {SCORE_BITS{1'b0}} : total_q + count;
      assign totals[c] = total_q;
      assign scores_o[c*SCORE_BITS+:SCORE_BITS] = total_q;
    end
  endgenerate

  wire [SCORE_BITS-1:0] score = totals[class_q];
  wire found = seeking_q && class_q == LAST_CLASS[CLASS_BITS-1:0];

  always @(posedge aclk) begin
    if (lasts[DELAY]) {winner_o, best_q} <= {(CLASS_BITS + SCORE_BITS) {1'b0}};
    else if (seeking_q && score > best_q) {winner_o, best_q} <= {class_q, score};
    class_q <= seeking_q && !found ? class_q + 1'b1 : {CLASS_BITS{1'b0}};

    first_q <= firsts[DELAY-2:0];
    last_q <= lasts[DELAY-1:0];
    seeking_q <= lasts[DELAY] || seeking_q && !found;
    m_axis_tvalid <= found || m_axis_tvalid && !m_axis_tready;
    busy_q <= lasts[0] || busy_q && !(m_axis_tvalid && m_axis_tready);
    if (!aresetn) {first_q, last_q, seeking_q, m_axis_tvalid, busy_q} <= {(2 * DELAY + 2) {1'b0}};
  end
endmodule

`default_nettype wire
