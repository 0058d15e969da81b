// Gathers the bytes of a colour pixel, with the first channel lowest. It adds no clock.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_pixels #(
    parameter CHANNELS = 2
) (
    input  wire                  aclk,
    input  wire                  aresetn,
    input  wire [           7:0] s_axis_tdata,
    input  wire                  s_axis_tvalid,
    output wire                  s_axis_tready,
    output wire [8*CHANNELS-1:0] m_axis_tdata,
    output wire                  m_axis_tvalid,
    input  wire                  m_axis_tready
);
  localparam CHANNEL_BITS = $clog2(CHANNELS), LAST = CHANNELS - 1;

  reg [8*LAST-1:0] earlier_q;
  reg [CHANNEL_BITS-1:0] channel_q;
  wire completes = channel_q == LAST[CHANNEL_BITS-1:0];

  assign m_axis_tdata  = {s_axis_tdata, earlier_q};
  assign m_axis_tvalid = s_axis_tvalid && completes;
  assign s_axis_tready = m_axis_tready || !completes;

  always @(posedge aclk) begin
    if (s_axis_tvalid && s_axis_tready) begin
      earlier_q <= m_axis_tdata[8*CHANNELS-1:8];
      channel_q <= completes ? {CHANNEL_BITS{1'b0}} : channel_q + 1'b1;
    end
    // The bytes are reset for the reason that polycirc_delay gives.
    if (!aresetn) {earlier_q, channel_q} <= {(8 * LAST + CHANNEL_BITS) {1'b0}};
  end
endmodule

`default_nettype wire
