// Clocks a MEMS microphone at a model's rate, and turns what it says into that model's samples. Its
// channel pin is to be tied low, so that its data is steady when its clock rises.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_microphone #(
    parameter CLOCK_HZ = 12_000_000,
    parameter PDM      = 0            // or else I2S
) (
    input  wire        aclk,
    input  wire        enable_i,
    input  wire [15:0] rate_i,        // in hertz
    input  wire [ 1:0] octaves_i,     // a PDM sample is 64 bits, times 2 to this power
    input  wire [ 3:0] shift_i,       // a code is 24 bits shifted right by so many, and saturated

    output reg         clock_o,
    output wire        select_o,      // I2S's word select
    input  wire        data_i,

    output wire [15:0] code_o,
    output reg         valid_o        // for one clock
);
  // ---- The clock ----

  // Its edges fall on ours, as the steps of a line fall on pixels, so its mean rate is exact.
  localparam PHASE_BITS = $clog2(CLOCK_HZ) + 1;
  localparam [31:0] TURN = CLOCK_HZ;

  wire [1:0] octaves = PDM ? octaves_i : 2'd0;
  reg [PHASE_BITS-1:0] edges_per_second_q, phase_q;
  wire toggles = !phase_q[PHASE_BITS-1];
  wire rises = toggles && !clock_o;

  reg [7:0] bit_q;  // of the sample
  wire ends = rises && bit_q == ~(8'hC0 << octaves);
  assign select_o = !PDM && bit_q[5];

  always @(posedge aclk) begin
    edges_per_second_q <= {{PHASE_BITS - 23{1'b0}}, rate_i, 7'd0} << octaves;
    phase_q <= phase_q + edges_per_second_q - (toggles ? TURN[PHASE_BITS-1:0] : {PHASE_BITS{1'b0}});
    if (toggles) clock_o <= !clock_o;
    if (toggles && clock_o) bit_q <= (bit_q + 1'b1) & ~(8'hC0 << octaves);
    if (!enable_i) {phase_q, clock_o, bit_q} <= {-TURN[PHASE_BITS-1:0], 1'b0, 8'd0};
  end

  // ---- The samples ----

  wire [23:0] sample;
  generate
    if (PDM) begin : pdm
      polycirc_decimator decimator (
          .aclk(aclk), .clear_i(!enable_i), .octaves_i(octaves),
          .bit_i(data_i), .step_i(rises), .dump_i(ends), .sample_o(sample)
      );
    end else begin : i2s
      // The left channel's top bit comes one clock after the select has fallen.
      reg [23:0] bits_q;
      always @(posedge aclk) if (rises && bit_q <= 8'd24) bits_q <= {bits_q[22:0], data_i};
      assign sample = bits_q;
    end
  endgenerate

  /* verilator lint_off UNUSED */  // the top only fills the shift with the sign
  wire [38:0] shifted = {{15{sample[23]}}, sample} >> shift_i;
  /* verilator lint_on UNUSED */
  assign code_o = shifted[23:15] == {9{sample[23]}} ? shifted[15:0] : {sample[23], {15{!sample[23]}}};

  // A microphone takes up to 2^18 of its clocks to wake, so the first 4,096 samples are dropped.
  reg [12:0] dropped_q;
  always @(posedge aclk) begin
    valid_o <= ends && dropped_q[12];
    if (ends && !dropped_q[12]) dropped_q <= dropped_q + 1'b1;
    if (!enable_i) {valid_o, dropped_q} <= 14'd0;
  end
endmodule

`default_nettype wire
