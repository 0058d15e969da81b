// The encoder for rows that arrive a byte at a time. It stores only the bits that the tables read.
//
// One comparator does all the work, following a program with a step for each bit, in the order in
// which their features arrive. A row takes a clock for each byte, one for each bit, and one more.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_byte_encoder #(
    parameter ROW_BYTES    = 1,
    parameter BITS         = 1,
    // The size of the widest feature: 1, 2 or 4.
    parameter WINDOW_BYTES = 1,
    parameter COUNT_BITS   = $clog2(ROW_BYTES + 1),
    parameter STEP_BITS    = $clog2(BITS + 1)
) (
    input  wire                      aclk,
    input  wire                      aresetn,

    input  wire [               7:0] s_axis_tdata,
    input  wire                      s_axis_tvalid,
    output wire                      s_axis_tready,

    // The result of step 0 is bit 0.
    output reg  [          BITS-1:0] m_axis_tdata,
    output wire                      m_axis_tvalid,
    input  wire                      m_axis_tready,

    // The program: a ROM that answers one clock later. Step BITS has a step_after_i of 0.
    output wire [     STEP_BITS-1:0] step_o,
    input  wire [    COUNT_BITS-1:0] step_after_i,     // the step runs after this many bytes
    input  wire                      step_signed_i,
    input  wire                      step_equal_i,     // tests ==, not >
    input  wire [  WINDOW_BYTES-1:0] step_bytes_i,     // which bytes of the window to compare
    input  wire [8*WINDOW_BYTES-1:0] step_threshold_i  // in those bytes, with zeros below
);
  localparam WINDOW_BITS = 8 * WINDOW_BYTES;
  localparam [COUNT_BITS-1:0] WHOLE_ROW = ROW_BYTES[COUNT_BITS-1:0];

  reg [ COUNT_BITS-1:0] count_q;
  reg [  STEP_BITS-1:0] step_q;
  // The newest byte is at the top, so features of every size have their sign in the same place.
  reg [WINDOW_BITS-1:0] window_q;

  wire comparing = step_after_i == count_q;
  assign s_axis_tready = !comparing && count_q != WHOLE_ROW;
  assign m_axis_tvalid = !comparing && count_q == WHOLE_ROW;
  wire restart = !aresetn || (m_axis_tvalid && m_axis_tready);
  assign step_o = restart ? {STEP_BITS{1'b0}} : comparing ? step_q + 1'b1 : step_q;

  reg [WINDOW_BITS-1:0] feature;
  integer i;
  always @* begin
    for (i = 0; i < WINDOW_BITS; i = i + 1) feature[i] = window_q[i] && step_bytes_i[i/8];
  end

  // With their sign bits inverted, signed numbers compare as unsigned ones do.
  wire [WINDOW_BITS-1:0] sign = {step_signed_i, {(WINDOW_BITS - 1) {1'b0}}};
  wire result = step_equal_i ? feature == step_threshold_i
                             : (feature ^ sign) > (step_threshold_i ^ sign);

  wire [BITS:0] bits_shifted = {result, m_axis_tdata};
  wire [WINDOW_BITS+7:0] window_shifted = {s_axis_tdata, window_q};
  wire unused_shifted_out = &{1'b0, bits_shifted[0], window_shifted[7:0]};

  always @(posedge aclk) begin
    step_q <= step_o;
    if (comparing) m_axis_tdata <= bits_shifted[BITS:1];
    if (s_axis_tvalid && s_axis_tready) begin
      window_q <= window_shifted[WINDOW_BITS+7:8];
      count_q  <= count_q + 1'b1;
    end
    if (restart) count_q <= {COUNT_BITS{1'b0}};
  end
endmodule

`default_nettype wire
