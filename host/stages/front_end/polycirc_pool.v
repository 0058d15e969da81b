// One measure: it pools a filter's responses at samples FIRST, FIRST + STEP ... LAST of a window.
//
// Windows that overlap are pooled side by side. Register k belongs to the window that began k hops
// ago, so as each hop starts, every register takes over from the one before it.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_pool #(
    // 0 sum, 1 sum of absolute values, 2 highest, 3 lowest, 4 count of above_i, 5 its changes
    parameter KIND          = 0,
    parameter RESPONSE_BITS = 2,
    // Enough for the result, with its sign. For kinds 0 to 3, at least RESPONSE_BITS.
    parameter BITS          = 2,
    parameter FIRST         = 0,
    parameter LAST          = 0,
    // A power of two.
    parameter STEP          = 1,
    parameter WINDOW        = 1,
    parameter HOP           = 1,
    parameter PHASE_BITS    = 1
) (
    input  wire                     aclk,
    // Only for the reason that the delays have one.
    input  wire                     aresetn,
    input  wire                     pool_i,
    input  wire [   PHASE_BITS-1:0] phase_i,
    input  wire [RESPONSE_BITS-1:0] response_i,
    input  wire                     above_i,
    // A window is complete. At other times the code is 0, so that the logic after it keeps still.
    input  wire                     valid_i,
    output wire [             31:0] code_o
);
  localparam YOUNGEST = FIRST / HOP, OLDEST = (WINDOW - 1) / HOP;
  // With their sign bits inverted, signed numbers compare as unsigned ones do.
  localparam [BITS-1:0] SIGN = {1'b1, {(BITS - 1) {1'b0}}};

  wire [RESPONSE_BITS+BITS-1:0] response = {{BITS{response_i[RESPONSE_BITS-1]}}, response_i};
  wire negate = KIND == 1 && response_i[RESPONSE_BITS-1];
  // A negation's last one goes in as the adder's carry, as does a count's step.
  wire [BITS-1:0] term = KIND >= 4 ? {BITS{1'b0}} : response[BITS-1:0] ^ {BITS{negate}};

  // For each window: the last response's side of the cut, and the code so far.
  wire [BITS:0] states[YOUNGEST:OLDEST];

  genvar age;
  generate
    for (age = YOUNGEST; age <= OLDEST; age = age + 1) begin : window
      // The phases at which it pools, in this hop.
      localparam FROM = FIRST - age * HOP, TO = LAST - age * HOP, GAP = STEP - 1;
      reg [BITS:0] state_q;
      assign states[age] = state_q;

      wire [BITS:0] held;
      if (age == YOUNGEST) begin : own
        assign held = state_q;
      end else begin : handed_on
        assign held = phase_i == 0 ? states[age-1] : state_q;
      end

      wire starts = age == YOUNGEST && phase_i == FROM[PHASE_BITS-1:0];
      /* verilator lint_off CMPCONST */
      /* verilator lint_off UNSIGNED */  // the constants before each comparison rule those cases out
      wire begun = FROM <= 0 || phase_i >= FROM[PHASE_BITS-1:0];
      wire ended = TO < 0 || (TO < HOP - 1 && phase_i > TO[PHASE_BITS-1:0]);
      /* verilator lint_on UNSIGNED */
      /* verilator lint_on CMPCONST */
      wire pools = begun && !ended && (({{(32 - PHASE_BITS) {1'b0}}, phase_i} ^ FROM) & GAP) == 0;
      wire [BITS-1:0] code = held[BITS-1:0];
      wire carry = KIND == 4 ? above_i : KIND == 5 ? !starts && above_i != held[BITS] : negate;
      wire [BITS-1:0] sum = (starts ? {BITS{1'b0}} : code) + term + {{(BITS - 1) {1'b0}}, carry};
      wire displaces = starts || ((term ^ SIGN) > (code ^ SIGN)) == (KIND == 2);
      wire [BITS-1:0] pooled = KIND != 2 && KIND != 3 ? sum : displaces ? term : code;

      always @(posedge aclk) begin
        if (!aresetn) state_q <= {(BITS + 1) {1'b0}};
        else if (pool_i) state_q <= pools ? {above_i, pooled} : held;
      end
    end
  endgenerate

  wire [BITS-1:0] finished = valid_i ? states[OLDEST][BITS-1:0] : {BITS{1'b0}};
  wire [BITS+31:0] result = {{32{finished[BITS-1]}}, finished};
  assign code_o = result[31:0];
  wire unused_bits = &{1'b0, response[RESPONSE_BITS+BITS-1:BITS], result[BITS+31:32]};
endmodule

`default_nettype wire
