// Keeps the id of each row that is inside a core, and gives it out with that row's result.
//
// A row's id is that of the transfer which completes it: transfer FIRST of a recording, and every
// NEXT after that. With a FIRST of 0, a row is a whole recording.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_ids #(
    parameter ID_BITS    = 8,
    parameter FIRST      = 1,
    parameter NEXT       = 1,
    // It has room for 2^PLACE_BITS rows.
    parameter PLACE_BITS = 1
) (
    input  wire               aclk,
    input  wire               aresetn,

    input  wire               entering_i,  // a transfer goes into the core
    input  wire               last_i,      // and it ends a recording
    input  wire [ID_BITS-1:0] id_i,
    output wire               room_o,

    input  wire               leaving_i,   // a result comes out
    output wire [ID_BITS-1:0] id_o
);
  localparam COUNT_BITS = $clog2(FIRST + NEXT + 2);

  reg [   ID_BITS-1:0] ids_q[0:(1<<PLACE_BITS)-1];
  // With one more bit than a place needs, to tell full from empty.
  reg [  PLACE_BITS:0] newest_q, oldest_q;
  reg [COUNT_BITS-1:0] due_in_q;

  wire completes = FIRST == 0 ? last_i : due_in_q == 1;
  assign room_o = newest_q != {!oldest_q[PLACE_BITS], oldest_q[PLACE_BITS-1:0]};
  assign id_o   = ids_q[oldest_q[PLACE_BITS-1:0]];

  always @(posedge aclk) begin
    if (entering_i) begin
      due_in_q <= last_i ? FIRST[COUNT_BITS-1:0] : completes ? NEXT[COUNT_BITS-1:0] : due_in_q - 1'b1;
    end
    if (entering_i && completes) begin
      ids_q[newest_q[PLACE_BITS-1:0]] <= id_i;
      newest_q <= newest_q + 1'b1;
    end
    if (leaving_i) oldest_q <= oldest_q + 1'b1;
    if (!aresetn) begin
      {newest_q, oldest_q} <= {(2 * PLACE_BITS + 2) {1'b0}};
      due_in_q <= FIRST[COUNT_BITS-1:0];
    end
  end
endmodule

`default_nettype wire
