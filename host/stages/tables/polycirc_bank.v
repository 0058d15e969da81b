// A block RAM of signed saturating counters. Each clock it reads one, and a clock later it may
// write that one back changed. Nothing may use a counter in the clock after it was changed.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_bank #(
    parameter COUNTER_BITS = 8,
    parameter COUNTERS     = 2,
    parameter ADDRESS_BITS = 1,
    // A file for $readmemh, and a checksum of what it holds.
    parameter FIRST_VALUES = "",
    parameter [31:0] CHECKSUM = 0
) (
    input  wire                    aclk,
    input  wire [ADDRESS_BITS-1:0] address_i,
    // These belong to the address of the clock before.
    output reg  [COUNTER_BITS-1:0] counter_o,
    input  wire                    raise_i,
    input  wire                    lower_i,
    input  wire                    store_i,
    input  wire [COUNTER_BITS-1:0] value_i
);
  localparam [COUNTER_BITS-1:0] HIGHEST = {1'b0, {(COUNTER_BITS - 1) {1'b1}}};
  localparam [COUNTER_BITS-1:0] LOWEST = ~HIGHEST;

  // The attribute spares the logic that would define a read of the address being written.
  (* no_rw_check *) reg [COUNTER_BITS-1:0] counters[0:COUNTERS-1];
  initial begin : load
    if (FIRST_VALUES != "") $readmemh(FIRST_VALUES, counters);
`ifndef SYNTHESIS
    // synthesis translate_off
    // Simulators only warn of a missing file, and then give wrong answers.
    begin : check
      reg [31:0] sum;
      integer i;
      sum = 32'd0;
      for (i = 0; i < COUNTERS; i = i + 1) sum = 31 * sum + {{(32 - COUNTER_BITS) {1'b0}}, counters[i]};
      if (sum !== CHECKSUM) begin
        $fatal(1, "%0s is missing, or is another model's. Run from the design's folder, or name it in polycirc_MEMORY_FOLDER.", FIRST_VALUES);
      end
    end
    // synthesis translate_on
`endif
  end

  reg  [ADDRESS_BITS-1:0] address_q;
  wire [COUNTER_BITS-1:0] step = {{(COUNTER_BITS - 1) {lower_i}}, 1'b1};
  wire write = store_i || (raise_i && counter_o != HIGHEST) || (lower_i && counter_o != LOWEST);

  always @(posedge aclk) begin
    counter_o <= counters[address_i];
    address_q <= address_i;
    if (write) counters[address_q] <= store_i ? value_i : counter_o + step;
  end
endmodule

`default_nettype wire
