// Changes the class in a result, for a model that may decline a row or that has a threshold between
// its two classes. It is combinational.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_decision #(
    parameter CLASSES     = 2,
    parameter FIELD_BITS  = 16,
    parameter SCORE_BITS  = 2,
    // Unless some class scores this much, the answer is CLASSES.
    parameter LEAST_SCORE = 0,
    // With a threshold, class 1 wins if its score and its head start reach those of class 0.
    parameter THRESHOLD   = 0,
    parameter START_0     = 1,
    parameter START_1     = 0
) (
    input  wire [(CLASSES+1)*FIELD_BITS-1:0] result_i,
    output reg  [(CLASSES+1)*FIELD_BITS-1:0] result_o
);
  wire [SCORE_BITS:0] standing0 = {1'b0, result_i[FIELD_BITS+:SCORE_BITS]} + START_0[SCORE_BITS:0];
  wire [SCORE_BITS:0] standing1 = {1'b0, result_i[2*FIELD_BITS+:SCORE_BITS]} + START_1[SCORE_BITS:0];

  localparam [SCORE_BITS-1:0] TOO_FEW = LEAST_SCORE == 0 ? 0 : LEAST_SCORE[SCORE_BITS-1:0] - 1'b1;
  reg known;
  integer c;
  always @* begin
    known = LEAST_SCORE == 0;
    for (c = 1; c <= CLASSES; c = c + 1) begin
      if (LEAST_SCORE != 0) known = known || result_i[c*FIELD_BITS+:SCORE_BITS] > TOO_FEW;
    end
    result_o = result_i;
    // A learner may have declined the row already, which among two classes is the answer 2.
    if (THRESHOLD != 0 && !result_i[1]) result_o[0] = standing1 >= standing0;
    if (!known) result_o[FIELD_BITS-1:0] = CLASSES[FIELD_BITS-1:0];
  end
endmodule

`default_nettype wire
