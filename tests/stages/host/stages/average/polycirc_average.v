// Each channel's mean, which goes out with every 2^SHIFT-th sample.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do

module polycirc_average #(
    parameter CHANNELS = 1,
    parameter SHIFT    = 1
) (
    input  wire                   aclk,
    input  wire                   aresetn,
    input  wire                   restart_i,  // after this sample

    input  wire [16*CHANNELS-1:0] s_axis_tdata,
    input  wire                   s_axis_tvalid,
    output wire                   s_axis_tready,

    output wire [16*CHANNELS-1:0] m_axis_tdata,
    output wire                   m_axis_tvalid,
    input  wire                   m_axis_tready
);
  reg [SHIFT-1:0] count_q;
  assign m_axis_tvalid = s_axis_tvalid && &count_q;
  assign s_axis_tready = m_axis_tready || !(&count_q);
  wire takes = s_axis_tvalid && s_axis_tready;
  wire clears = !aresetn || takes && (restart_i || &count_q);
  always @(posedge aclk) count_q <= clears ? 0 : count_q + (takes ? 1 : 0);

  genvar c;
  generate
    for (c = 0; c < CHANNELS; c = c + 1) begin : channel
      reg  [16+SHIFT-1:0] sum_q;
      wire [16+SHIFT-1:0] sum = sum_q + {{SHIFT{s_axis_tdata[16*c+15]}}, s_axis_tdata[16*c+:16]};
      assign m_axis_tdata[16*c+:16] = sum[SHIFT+:16];
      always @(posedge aclk) sum_q <= clears ? 0 : takes ? sum : sum_q;
    end
  endgenerate
endmodule

`default_nettype wire
