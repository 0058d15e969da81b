// What a learner's rule remembers: some bytes at the addresses after the counters.
//
// The first reset after power-up loads FIRST_STATE. Later ones keep what was learnt, as they keep the
// counters. A seal tells the two apart, as firmware tells a cold start from a warm one, so no register
// needs a first value. Flip-flops that wake at random spell the seal once in 2^31 starts.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_rule_state #(
    parameter               BYTES         = 12,  // up to 16
    parameter [       31:0] FIRST_ADDRESS = 4,
    parameter [8*BYTES-1:0] FIRST_STATE   = 0,
    // The other bits are always 0, and take no flip-flop.
    parameter [8*BYTES-1:0] MASK          = {BYTES{8'hFF}}
) (
    input  wire               aclk,
    input  wire               aresetn,
    output wire [8*BYTES-1:0] state_o,
    input  wire               learnt_i,
    input  wire [8*BYTES-1:0] next_i,

    // The learner's state port, which it listens in on.
    input  wire               state_ready_i,
    input  wire               state_write_i,
    input  wire [       31:0] state_address_i,
    input  wire [        7:0] state_wdata_i,
    output wire [        7:0] state_rdata_o
);
  reg [8*BYTES-1:0] state_q;
  assign state_o = state_q & MASK;

  wire addressed = state_address_i >= FIRST_ADDRESS && state_address_i < FIRST_ADDRESS + BYTES;
  wire [3:0] place = state_address_i[3:0] - FIRST_ADDRESS[3:0];
  assign state_rdata_o = addressed ? state_o[8*place+:8] : 8'd0;

  // Each lesson inverts it. Were it a constant, synthesis would take it to have been there all along.
  localparam [31:0] SEAL = 32'h6B1D_A4C9;
  reg [31:0] seal_q;

  integer i;
  always @(posedge aclk) begin
    if (aresetn && learnt_i) {seal_q, state_q} <= {~seal_q, next_i};
    for (i = 0; i < BYTES; i = i + 1) begin
      if (aresetn && state_ready_i && state_write_i && addressed && place == i[3:0]) begin
        state_q[8*i+:8] <= state_wdata_i;
      end
    end
    if (!aresetn) begin
      case (seal_q)
        SEAL, ~SEAL: ;
        default: {seal_q, state_q} <= {SEAL, FIRST_STATE};
      endcase
    end
  end
endmodule

`default_nettype wire
